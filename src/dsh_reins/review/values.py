"""Text that is only partly known before a command runs.

A value is a plain string in which Unicode noncharacters stand for the parts that we cannot see. Wildcards stay as
they are, and `**` stands for any number of folders.
"""

import re
from functools import cache

UNKNOWN = "\ufdd0"
"""Any text at all: it may be empty, an option, or a path that leads anywhere."""
SOME = "\ufdd1"
"""One harmless word, such as a number, a hash or a fresh temporary name."""
MAYBE = "\ufdd2"
"""Marks a value that may be absent altogether, such as a line of a listing."""
OPAQUE = UNKNOWN + SOME
"""Unknown, but not empty."""
LOOSE = UNKNOWN + MAYBE
"""Unknown and unquoted, so any number of arguments."""

_MARKS = re.compile(f"[{UNKNOWN}{SOME}{MAYBE}]+")
EVERY_FILE = "/**/*"
"""How `find` and `Get-ChildItem -Recurse` list a folder. Unlike a shell's `*`, it takes in dot files."""


class NotUnderstood(Exception):
    """A reader met text that it has no rule for."""


class TooLarge(Exception):
    """A limit on size, nesting or work was passed."""


def shown(value: str) -> str:
    return value if value.isascii() else _MARKS.sub("…", value.replace(MAYBE, ""))


def unmarked(text: str) -> str:
    """Text from outside, in which a mark of ours can only mean the worst."""
    return text if text.isascii() else _MARKS.sub(UNKNOWN, text)


@cache
def words(text: str) -> frozenset[str]:
    """For text in our own source."""
    return frozenset(text.split())
