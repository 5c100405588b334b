"""What the bash and PowerShell readers share."""

import re
from collections.abc import Callable
from typing import TypeVar

from dsh_reins.review.shell import heredocs
from dsh_reins.review.trace import MAX_COMMANDS, Trace
from dsh_reins.review.values import MAYBE, UNKNOWN, NotUnderstood, TooLarge

MAX_DEPTH = 40
MAX_COMMAND = 256 << 10
MAX_WITH_DATA = 8 << 20

Tree = TypeVar("Tree")


class Cursor:
    """A position in a command's text, and how deeply it is nested."""

    def __init__(self, text: str, depth: int = 0) -> None:
        self.text, self.at, self.depth = text, 0, depth
        self._commands = 0

    def fault(self) -> NotUnderstood:
        start = self.text.rfind("\n", 0, self.at) + 1
        return NotUnderstood(self.text[start:].partition("\n")[0] or self.text.partition("\n")[0])

    def count(self) -> None:
        self._commands += 1
        if self._commands > 2 * MAX_COMMANDS:  # Compound commands count here, and not when they are walked.
            raise TooLarge

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooLarge


def trees(trace: Trace, shell: str, text: str, parse: Callable[[str], Tree], between: re.Pattern[str]) -> list[Tree]:
    """The parsed text. If it does not parse, it needs review, and the hard guard still sees each piece that does."""
    if len(text) > MAX_COMMAND:
        if len(text) > MAX_WITH_DATA or heredocs.costs_more(text, MAX_COMMAND):
            raise TooLarge
        trace.flag("large", "")
    if UNKNOWN in text or MAYBE in text:
        trace.flag("unseen-code", shell)
    try:
        return [parse(text)]
    except NotUnderstood as fault:
        trace.flag("not-understood", str(fault))
    salvaged = []
    for piece in between.split(heredocs.without_data(text)):
        trace.spend()
        for attempt in (piece, re.sub(r"""["']|--%""", "", piece)):
            try:
                salvaged.append(parse(attempt))
                break
            except NotUnderstood:
                continue
    return salvaged
