"""The bans in AGENTS.md and its like, as DSH gives those files to the agent."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache

from dsh_reins.rules.local_pass import rules_in
from dsh_reins.rules.notes import Note
from dsh_reins.rules.rule import Rule
from dsh_reins.rules.transcripts import Instructions

_ID = "file:"
_SECTION = re.compile(
    r"^(?:(?:Additional |Updated )?[Ii]nstructions from|Instructions removed): ([^\n]{1,500})$", re.MULTILINE
)


def bans_in_files(given: Sequence[Instructions]) -> list[Rule]:
    """Each file as the agent was last given it. Only what maps to calls: the agent reads the rest for itself."""
    files: dict[str, str] = {}
    for instructions in given:
        if instructions.whole:
            files.clear()
        _, *sections = _SECTION.split(instructions.text)
        files.update(zip(sections[::2], sections[1::2], strict=True))
    return list({rule.id: rule for file, content in files.items() for rule in _bans(file, content)}.values())


def is_about_a_file(note: Note) -> bool:
    return note.message.startswith(_ID)


@lru_cache(maxsize=64)
def _bans(file: str, content: str) -> list[Rule]:
    quotes = ((content[found.start : found.stop], found.bans) for found in rules_in(content) if found.bans)
    return [
        Rule(f"{_ID}{zlib.crc32(text.encode())}", text, None, "file", "always", bans, file) for text, bans in quotes
    ]
