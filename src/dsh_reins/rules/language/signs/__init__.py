"""The signs by which a message is judged, each in both languages."""

from dsh_reins.rules.language.signs.chinese import CHINESE
from dsh_reins.rules.language.signs.chinese_endings import CHINESE_ENDINGS
from dsh_reins.rules.language.signs.cues import Cues, Endings, Evidence
from dsh_reins.rules.language.signs.english import ENGLISH
from dsh_reins.rules.language.signs.english_endings import ENGLISH_ENDINGS
from dsh_reins.rules.language.signs.evidence import CHINESE_EVIDENCE, ENGLISH_EVIDENCE
from dsh_reins.rules.language.signs.sign import Sign

__all__ = ["ENDINGS", "EVIDENCE", "SIGNS", "Sign"]

SIGNS: Cues[Sign] = Cues(*map(Sign, ENGLISH, CHINESE))
ENDINGS: Endings[Sign] = Endings(*map(Sign, ENGLISH_ENDINGS, CHINESE_ENDINGS))
EVIDENCE: Evidence[Sign] = Evidence(*map(Sign, ENGLISH_EVIDENCE, CHINESE_EVIDENCE))
