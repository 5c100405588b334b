"""Our regular expressions mean the same on every Python that we support."""

import re
from pathlib import Path

import dsh_reins

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")


def test_no_group_is_repeated_possessively():
    """Before 3.11.5, as on Debian 12, such a group keeps what its last, failed round consumed.

    The shell parser then drops words. Put the repeat in an atomic group instead: `(?>(?:…)*)`.
    """
    lines = (
        (path.name, line)
        for path in Path(dsh_reins.__path__[0]).rglob("*.py")
        for line in path.read_text(encoding="utf-8").splitlines()
    )
    assert [found for found in lines if POSSESSIVE_GROUP.search(found[1])] == []
    assert POSSESSIVE_GROUP.search("(?:a|b)*+")
