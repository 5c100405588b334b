"""The rules of a conversation, worked out message by message from what both passes say of each."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from dsh_reins.rules.bans import bans_in
from dsh_reins.rules.lifting import Lifts, lifts_in
from dsh_reins.rules.local_pass import rules_in, scope_of
from dsh_reins.rules.rule import Finding, gist
from dsh_reins.user_words import may_bear_on_rules

MAX_COMPARED = 200
"""The local pass compares a message with the latest this many rules. Older ones stand until the user drops them."""


class Reading(Struct, frozen=True):
    """What the local pass makes of one message."""

    text: str
    rules: list[Finding]
    lifts: Lifts
    may_bear_on_rules: bool


class Quote(NamedTuple):
    turn: int
    """The position of its message among the user's."""
    finding: Finding
    words: str


def read(message: str) -> Reading:
    return Reading(message, rules_in(message), lifts_in(message), may_bear_on_rules(message))


class Ledger:
    def __init__(self) -> None:
        self.turns = 0
        self.ended: list[tuple[Quote, int]] = []
        """Each rule that no longer holds, with the turn that ended it."""
        self._standing: dict[str, Quote] = {}

    @property
    def standing(self) -> list[Quote]:
        return list(self._standing.values())

    def add(self, reading: Reading, findings: Iterable[Finding]) -> None:
        """Take in the next message, with its rules. A rule that is said again is quoted from the later message."""
        if reading.lifts != Lifts():
            latest = self.standing[-MAX_COMPARED:]
            withdrawn = reading.lifts.withdrawn([quote.words for quote in latest])
            ends = reading.lifts.ends
            self.end(quote for quote in latest if quote.words in withdrawn or ends(quote.finding, quote.words))
        for finding in findings:
            words = reading.text[finding.start : finding.stop]
            self._standing.pop(gist(words), None)
            self._standing[gist(words)] = Quote(self.turns, finding, words)
        self.turns += 1

    def end(self, quotes: Iterable[Quote]) -> None:
        """The next message ends these."""
        for quote in quotes:
            del self._standing[gist(quote.words)]
            self.ended.append((quote, self.turns))


def merged(text: str, findings: Sequence[Finding]) -> list[Finding]:
    """Findings that overlap are one rule, with all their words and bans, so that no quote can lose its "never"."""
    rules: list[Finding] = []
    for new in sorted(findings, key=lambda finding: finding.start):
        if not rules or not rules[-1].overlaps(new.start, new.stop):
            rules.append(new)
            continue
        old = rules[-1]
        stop = max(old.stop, new.stop)
        bans = tuple(dict.fromkeys((*old.bans, *new.bans, *bans_in(text[old.start : stop]))))
        scope = scope_of(text[old.start : stop], new.scope if new.by == "model" else old.scope)
        rules[-1] = Finding(old.start, stop, scope, bans, old.by if old.by == new.by else "local")
    return rules


def extract(messages: Sequence[str]) -> list[str]:
    """The local pass alone: the rules that stand after the last message."""
    ledger = Ledger()
    for reading in map(read, messages):
        ledger.add(reading, reading.rules)
    return [quote.words for quote in ledger.standing]
