"""The rules of a conversation, worked out message by message."""

from collections.abc import Iterable, Sequence
from itertools import islice

from msgspec import Struct

from dsh_reins.rules.bans import bans_in
from dsh_reins.rules.language import revision
from dsh_reins.rules.language.evidence import AMPLE, ENOUGH
from dsh_reins.rules.language.message import Reading, Remark
from dsh_reins.rules.language.revision import Earlier, Gist
from dsh_reins.rules.language.scope import Scope
from dsh_reins.rules.language.sentence import Found

MAX_COMPARED = 200
"""A message is compared with the latest this many rules. Older ones stand until the user drops them."""


class Quote(Struct, frozen=True):
    turn: int
    """The position of its message among the user's."""
    start: int
    end: int
    scope: Scope = "always"
    by_model: bool = False

    def words(self, message: str) -> str:
        """With its full stop, where it runs to the end of its sentence."""
        return message[self.start : self.end + message.startswith((".", "。", "!", "！"), self.end)]

    def overlaps(self, turn: int, start: int, end: int) -> bool:
        return turn == self.turn and start < self.end and self.start < end


class Ledger:
    def __init__(self) -> None:
        self.turns = 0
        self.ended: list[tuple[Quote, int]] = []
        """Each rule that no longer holds, with the turn that ended it."""
        self._standing: dict[Quote, Earlier] = {}
        self._limits: list[Quote] = []
        self._unproven: list[Quote] = []
        self._fresh: int | None = None

    @property
    def standing(self) -> list[Quote]:
        return list(self._standing)

    def add(self, reading: Reading, proposed: Iterable[Found] = ()) -> None:
        """Take in the next message. `proposed` is what the model pass quoted from it."""
        self._end_limits(reading)
        rules = [found for found in reading.rules if found.weight >= ENOUGH or self._is_needed(found, reading)]
        quotes = [Quote(self.turns, found.start, found.end, found.scope) for found in rules]
        self._unproven = [quote for quote, found in zip(quotes, rules, strict=True) if _is_weak(found, reading)]
        for found in proposed:
            if not any(quote.overlaps(self.turns, found.start, found.end) for quote in quotes):
                quotes.append(Quote(self.turns, found.start, found.end, found.scope, by_model=True))
        if quotes or self._standing:
            self._take(quotes, reading)
        self._fresh = None if reading.ends_on_order else self.turns
        self.turns += 1

    def end(self, quotes: Iterable[Quote], turn: int) -> None:
        for quote in quotes:
            if self._standing.pop(quote, None):
                self.ended.append((quote, turn))

    def _take(self, quotes: list[Quote], reading: Reading) -> None:
        """The message's rules and remarks, in the order in which they are said."""
        remarks = [remark for remark in reading.remarks if not (quotes and remark.kind == "change")]
        steps: list[tuple[int, int, Remark | Quote]] = [(remark.clause.start, 0, remark) for remark in remarks]
        steps += [(quote.end - 1, 1, quote) for quote in quotes]
        spent, before = -1, self._recent() if remarks else {}
        for _, _, step in sorted(steps, key=lambda step: step[:2]):
            if isinstance(step, Quote):
                if not step.start <= spent < step.end:
                    self._state(step, reading)
            elif step.kind == "change":
                self._amend(step, reading, before)
            elif self._lift(step, reading.text, before):
                spent = step.clause.start

    def _end_limits(self, reading: Reading) -> None:
        if self._unproven and (reading.reports or reading.moves_on):
            self.end(self._unproven, self.turns)
        if self._limits:
            over = {"task": reading.finishes or not reading.resumes, "period": reading.finishes or reading.reports}
            self.end([quote for quote in self._limits if over[quote.scope]], self.turns)
            self._limits = [quote for quote in self._limits[-MAX_COMPARED:] if not over[quote.scope]]

    def _recent(self) -> dict[Quote, Earlier]:
        if len(self._standing) <= MAX_COMPARED:
            return self._standing.copy()
        return dict(reversed(list(islice(reversed(self._standing.items()), MAX_COMPARED))))

    def _is_needed(self, found: Found, reading: Reading) -> bool:
        """Despite weak evidence: a ban on a call costs only a review, and a correction inherits its standing."""
        words = reading.text[found.start : found.end]
        if bans_in(words):
            return True
        earlier = list(self._recent().values())
        return bool(earlier and revision.replaced(Gist.of(words), reading, earlier, self.turns))

    def _state(self, quote: Quote, reading: Reading) -> None:
        gist = Gist.of(reading.text[quote.start : quote.end])
        if quote.scope == "always":  # "Use npm this once" is an exception, and replaces nothing.
            recent = self._recent()
            quotes, earlier = list(recent), list(recent.values())
            self.end([quotes[i] for i in revision.replaced(gist, reading, earlier, self.turns)], self.turns)
        else:
            self._limits.append(quote)
        self._standing[quote] = Earlier(gist, self.turns)

    def _lift(self, remark: Remark, text: str, before: dict[Quote, Earlier]) -> bool:
        """Two remarks about one rule must both find it, or the second would end its neighbour."""
        known = before | self._recent()
        quotes, earlier = list(known), list(known.values())
        fresh = self.turns if earlier and earlier[-1].turn == self.turns else self._fresh
        gone = revision.lifted(remark, text[remark.clause.start : remark.clause.end], earlier, fresh)
        self.end([quotes[i] for i in gone], self.turns)
        return bool(gone)

    def _amend(self, remark: Remark, reading: Reading, before: dict[Quote, Earlier]) -> None:
        """`before` still has a rule that this message has lifted: "we dropped flake8, it's ruff now"."""
        quotes, earlier = list(before), list(before.values())
        start, end = remark.clause.start, remark.clause.end
        gist = Gist.of(reading.text[start:end])
        if gone := revision.amended(gist, reading, earlier, self.turns):
            self.end([quotes[i] for i in gone], self.turns)
            self._standing[Quote(self.turns, start, end)] = Earlier(gist, self.turns)


def _is_weak(found: Found, reading: Reading) -> bool:
    return not found.proven or (found.weight < AMPLE and not bans_in(reading.text[found.start : found.end]))


def extract(messages: Sequence[str]) -> list[str]:
    """The local pass alone: the rules that stand after the last message."""
    ledger = Ledger()
    for text in messages:
        ledger.add(Reading(text))
    return [quote.words(messages[quote.turn]) for quote in ledger.standing]
