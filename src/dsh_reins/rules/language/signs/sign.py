"""One sign in both languages, since people mix the two within a sentence."""

import re
from functools import cached_property, lru_cache
from typing import cast

import pcre2  # type: ignore[import-untyped]

_REMEMBERED = 8
"""Several steps ask one sign about one clause."""


class Sign:
    """Compiled on first use, and without Chinese for a text that has none."""

    def __init__(self, english: str, chinese: str) -> None:
        self._sources = english, chinese
        self.search = lru_cache(_REMEMBERED)(self._search)

    def __or__(self, other: "Sign") -> "Sign":
        """To ask costs more than to search, so it pays to rule out several at once."""
        return Sign(*map("|".join, zip(self._sources, other._sources, strict=True)))

    def match(self, text: str) -> re.Match[str] | None:
        found = self.search(text)
        return found if found and not found.start() else None

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return self.search(text) and self.pattern_for(text).fullmatch(text)

    def without(self, text: str) -> str:
        return self.pattern_for(text).sub(" ", text)

    def pattern_for(self, text: str) -> re.Pattern[str]:
        return self._english if text.isascii() else self._both

    def _search(self, text: str) -> re.Match[str] | None:
        return self.pattern_for(text).search(text)

    @cached_property
    def _english(self) -> re.Pattern[str]:
        return _compiled(self._sources[0])

    @cached_property
    def _both(self) -> re.Pattern[str]:
        return _compiled("|".join(self._sources))


def _compiled(source: str) -> re.Pattern[str]:
    """`re` takes ten times as long to compile these. With ASCII, a word ends where Chinese begins."""
    try:
        pattern = pcre2.compile(source, pcre2.ASCII)
    except pcre2.LibraryError:  # A hardened system lets no process make machine code.
        pattern = pcre2.compile(source, pcre2.ASCII, jit=False)
    return cast("re.Pattern[str]", pattern)
