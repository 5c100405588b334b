"""Both languages' signs as one set, since people mix the two within a sentence."""

import re
from functools import cached_property

from dsh_reins.rules.language.signs.chinese import CHINESE
from dsh_reins.rules.language.signs.chinese_endings import CHINESE_ENDINGS
from dsh_reins.rules.language.signs.cues import Cues, Endings
from dsh_reins.rules.language.signs.english import ENGLISH
from dsh_reins.rules.language.signs.english_endings import ENGLISH_ENDINGS


class Sign:
    """Compiled on first use, and without Chinese for a text that has none: compiling costs more than reading."""

    def __init__(self, english: str, chinese: str) -> None:
        self._sources = english, chinese

    def search(self, text: str) -> re.Match[str] | None:
        return self.pattern_for(text).search(text)

    def match(self, text: str) -> re.Match[str] | None:
        return self.pattern_for(text).match(text)

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return self.pattern_for(text).fullmatch(text)

    def without(self, text: str) -> str:
        return self.pattern_for(text).sub(" ", text)

    def pattern_for(self, text: str) -> re.Pattern[str]:
        return self._english if text.isascii() else self._both

    @cached_property
    def _english(self) -> re.Pattern[str]:
        return re.compile(self._sources[0], re.ASCII)

    @cached_property
    def _both(self) -> re.Pattern[str]:
        return re.compile("|".join(self._sources), re.ASCII)  # With ASCII, a word ends where Chinese begins.


SIGNS: Cues[Sign] = Cues(*map(Sign, ENGLISH, CHINESE))
ENDINGS: Endings[Sign] = Endings(*map(Sign, ENGLISH_ENDINGS, CHINESE_ENDINGS))
