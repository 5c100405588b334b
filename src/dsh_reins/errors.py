"""Expected failures. Each has a code, a reason and, where one exists, a next step."""

from typing import ClassVar

from dsh_reins.locale import Text, has


class Problem(Exception):
    """The code is a locale key. The entry `<code>.hint`, if there is one, is the next step."""

    exit_status: ClassVar[int] = 1

    def __init__(self, code: str, /, **params: object) -> None:
        super().__init__(code)
        self.code = code
        self.reason = Text(code, **params)
        self.hint = Text(f"{code}.hint", **params) if has(f"{code}.hint") else None

    @property
    def text(self) -> Text:
        return Text("base.with_hint", reason=self.reason, hint=self.hint) if self.hint else self.reason

    def __str__(self) -> str:
        return self.text.render("en")


class Refused(Problem):
    """The request made sense, and we will not or cannot do it."""


class BadInput(Problem):
    """The request, or a file that it names, is malformed."""

    exit_status = 2


class Cancelled(Exception):
    """Whoever asked for this work no longer wants it. Not a Problem, so that fallbacks do not swallow it."""
