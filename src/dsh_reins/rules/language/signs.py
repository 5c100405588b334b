"""Both languages' signs as one set of patterns, since people mix the two within a sentence."""

import re

from dsh_reins.rules.language.chinese import CHINESE
from dsh_reins.rules.language.cues import Cues
from dsh_reins.rules.language.english import ENGLISH

# With ASCII, a word ends where Chinese begins.
SIGNS: Cues[re.Pattern[str]] = Cues(*(re.compile(f"{a}|{b}", re.ASCII) for a, b in zip(ENGLISH, CHINESE, strict=True)))
