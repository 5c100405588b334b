"""A standing rule, as the other capabilities and the screens see it."""

from typing import Literal

from msgspec import Struct

from dsh_reins.rules.bans import Ban
from dsh_reins.rules.language.scope import Scope


class Source(Struct, frozen=True):
    """The message that a rule quotes."""

    session: str
    generation: int
    number: int
    """Its place among the user's messages in the whole chain, from 1."""
    seq: int
    time: float


class Rule(Struct, frozen=True):
    id: str
    text: str
    """The user's own words. Redact them before they are shown."""
    source: Source | None
    """None for a rule that the user added by hand."""
    by: Literal["local", "model", "user"]
    scope: Scope
    bans: tuple[Ban, ...]
    """The calls that it takes off the local allow list. With none, it is advisory."""


class Ended(Struct, frozen=True):
    rule: Rule
    by: Source | None
    """The message that ended it; None where the user dropped it by hand."""


class Book(Struct, frozen=True):
    standing: list[Rule]
    ended: list[Ended]

    @property
    def dropped(self) -> list[Rule]:
        """Those that the user dropped by hand, and has not stated again."""
        held = {rule.text for rule in self.standing}
        return [ended.rule for ended in self.ended if ended.by is None and ended.rule.text not in held]

    @property
    def edited(self) -> bool:
        return bool(self.dropped) or any(rule.by == "user" for rule in self.standing)
