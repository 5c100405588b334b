"""A standing rule, as the other capabilities and the screens see it. A rule only ever restricts."""

from typing import Literal

from msgspec import Struct

from dsh_reins.rules.bans import Ban

MAX_RULE = 1000
Scope = Literal["always", "period", "task"]
"""How long a rule holds: for good, until the user says go, or for the task in hand."""


class Finding(Struct, frozen=True):
    """A rule's place in one message."""

    start: int
    stop: int
    scope: Scope = "always"
    bans: tuple[Ban, ...] = ()
    by: Literal["local", "model"] = "local"

    def overlaps(self, start: int, stop: int) -> bool:
        return start < self.stop and self.start < stop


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
    """None for a rule that the user added by hand, or that comes from a file."""
    by: Literal["local", "model", "user", "file"]
    scope: Scope
    bans: tuple[Ban, ...]
    """The calls that it takes off the local allow list. With none, it is advisory."""
    file: str = ""
    """The instruction file, such as AGENTS.md, that states it."""


class Ended(Struct, frozen=True):
    rule: Rule
    by: Source | None
    """The message that ended it; None where the user dropped it by hand."""


class Book(Struct, frozen=True):
    standing: list[Rule]
    ended: list[Ended]
    from_files: list[Rule] = []
    """The bans in instruction files. DSH gives the agent those files itself."""

    @property
    def enforced(self) -> list[Rule]:
        return self.standing + self.from_files

    @property
    def dropped(self) -> list[Rule]:
        """Those that the user dropped by hand, and has not stated again."""
        held = {rule.text for rule in self.standing}
        return [ended.rule for ended in self.ended if ended.by is None and ended.rule.text not in held]

    @property
    def edited(self) -> bool:
        return bool(self.dropped) or any(rule.by == "user" for rule in self.standing)


def gist(text: str) -> str:
    """Equal for two wordings that differ only in case, spacing or the full stop."""
    return " ".join(text.casefold().split()).rstrip(".。!！")
