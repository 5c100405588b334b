"""Finding the heredocs and here-strings of a command without parsing it. It is an estimate, and proves nothing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_OPENER = re.compile(r"""(?<!<)<<-?[ \t]*(['"\\]?)(\w{1,80})['"]?|@(['"])(?=\r?\n)""")
_FEEDS_A_SHELL = re.compile(r"(?i)\b(?:\w{0,6}sh|powershell|eval|source|iex|invoke-expression)\b")
# What it costs to read one body, and one expansion in it, in characters of commands.
_BODY_CHARS = 64
_EXPANSION_CHARS = 4


class Body(NamedTuple):
    opener: re.Match[str]
    start: int
    end: int
    """Past the delimiter."""
    expands: bool


def _bodies(text: str) -> Iterator[Body]:
    at = 0
    while (opener := _OPENER.search(text, at)) and (start := text.find("\n", opener.end())) >= 0:
        closer = rf"\n\t*{opener[2]}(?=\n|\Z)" if opener[2] else rf"\n{opener[3]}@"
        if not (end := re.compile(closer).search(text, start)):
            return
        yield Body(opener, start, at := end.end(), not opener[1] if opener[2] else opener[3] == '"')


def costs_more(text: str, limit: int) -> bool:
    """Whether it takes longer to parse than so many characters of commands. A body costs only what it expands."""
    at = 0
    for _, start, end, expands in _bodies(text):
        marks = sum(text.count(mark, start, end) for mark in "$`\\") if expands else 0
        limit, at = limit - (start - at) - _BODY_CHARS - marks * _EXPANSION_CHARS, end
        if limit < 0:
            return True
    return len(text) - at > limit


def without_data(text: str) -> str:
    """The text without the bodies that nothing seems to run."""
    kept: list[str] = []
    at = 0
    for opener, start, end, expands in _bodies(text):
        line = text[max(text.rfind("\n", at, opener.start()), at) : start] + text[end : end + 80].partition("\n")[0]
        if not _FEEDS_A_SHELL.search(line) and not (expands and re.search(r"\$\(|`", text[start:end])):
            kept += (text[at : opener.start()], text[opener.end() : start])
            at = end
    return "".join((*kept, text[at:]))
