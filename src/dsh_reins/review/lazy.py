"""Patterns that compile when first used. A command needs few of them, and compiling all would slow each start."""

import re
from typing import cast


class _Uncompiled:
    def __init__(self, text: str, flags: int) -> None:
        self._source = text, flags

    def __getattr__(self, name: str) -> object:
        found = getattr(re.compile(*self._source), name)
        setattr(self, name, found)  # From now on it is found without us.
        return found


def regex(text: str, flags: int = 0) -> re.Pattern[str]:
    """Use its methods; the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Uncompiled(text, flags))
