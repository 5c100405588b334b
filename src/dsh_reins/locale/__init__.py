"""English and Chinese messages.

The key `ports.stopped` is entry `stopped` of `TEXTS` in `locale/ports.py`: a pair of `str.format` templates.
"""

import os
import sys
from functools import cache
from importlib import import_module
from typing import Literal, final

from dsh_reins.printed_commands import with_home
from dsh_reins.redact import printable, redact

Language = Literal["en", "zh"]
Table = dict[str, tuple[str, str]]

_WINDOWS_CHINESE = 0x04  # LANG_CHINESE, in the low ten bits of a language id.


def system_language() -> Language:
    """The language of the user's locale."""
    for name in ("LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(name):
            return "zh" if value.lower().startswith("zh") else "en"
    if sys.platform == "win32":
        import ctypes

        if ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0x3FF == _WINDOWS_CHINESE:
            return "zh"
    return "en"


@cache
def table(area: str) -> Table:
    texts: Table = import_module(f"{__name__}.{area}").TEXTS
    return texts


def has(key: str) -> bool:
    area, _, name = key.partition(".")
    return name in table(area)


@final
class Text:
    """A message whose language is chosen when it is shown. Its parameters are redacted then, and may be Texts."""

    __slots__ = ("key", "params")

    def __init__(self, key: str, /, **params: object) -> None:
        self.key = key
        self.params = params

    def render(self, language: Language) -> str:
        area, _, name = self.key.partition(".")
        template = with_home(table(area)[name][language == "zh"])
        return template.format_map({key: _fill(value, language) for key, value in self.params.items()})

    def both(self) -> dict[str, str]:
        """The form in which a Text crosses the bridge, for the browser to pick from."""
        # A direction override would garble a question to the user.
        return {"en": printable(self.render("en")), "zh": printable(self.render("zh"))}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Text) and (self.key, self.params) == (other.key, other.params)

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"Text({self.key!r}, **{self.params!r})"


def _fill(value: object, language: Language) -> object:
    if isinstance(value, Text):
        return value.render(language)
    if isinstance(value, int | float):
        return value
    return redact(str(value))


def tr(key: str, /, **params: object) -> str:
    """A message in the terminal's language."""
    return Text(key, **params).render(system_language())
