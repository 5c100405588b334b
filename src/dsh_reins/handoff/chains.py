"""Read-only views of past handoffs, for the terminal, the browser and the health rows."""

import time

import psutil
from msgspec import Struct

from dsh_reins.dsh import logs
from dsh_reins.dsh.home import Home
from dsh_reins.errors import BadInput, Refused
from dsh_reins.handoff.ancestry import Ancestry
from dsh_reins.handoff.journal import Journal, Move
from dsh_reins.handoff.transcript import brief_in
from dsh_reins.health import Check
from dsh_reins.lineage import Lineage
from dsh_reins.locale import Text
from dsh_reins.redact import redact

_LONGEST_MOVE_MS = 900_000
_PRESSURE_ROWS = 3


class Generation(Struct, frozen=True):
    session: str
    generation: int
    state: str
    """One session of a chain is `current` or, if the user went back to it, `restored`. The others are `retired`,
    `waiting` (for their subagents, before they are archived), `left` (behind by a restore) or `unfinished`."""
    title: str
    source: str | None = None
    time: float | None = None
    by: str | None = None
    """What asked for the handoff that made it: `pressure`, `agent` or `user`."""
    tokens: int | None = None
    """The source's context at that time."""


class Unfinished(Struct, frozen=True):
    source: str
    target: str
    time: float
    reason: Text


class Chains(Struct, frozen=True):
    home: Home
    lineage: Lineage
    journal: Journal

    @property
    def ancestry(self) -> Ancestry:
        return Ancestry(self.home, self.lineage)

    def all(self) -> list[list[Generation]]:
        return [self.of(chain[0]) for chain in self.lineage.chains()]

    def of(self, session: str) -> list[Generation]:
        """A branch comes after the generations that lay behind its original."""
        chain = self.lineage.chain(session)
        head = self.lineage.current(session)
        if (arrival := self.journal.arriving(head)) and arrival.state == "begun":
            head = arrival.source
        members = [*self.ancestry.earlier(chain[0]), *chain]
        return [self._generation(member, number, head) for number, member in enumerate(members, 1)]

    def brief(self, session: str) -> tuple[str, str]:
        """The session that was given the brief, and its text. A first generation has only the one that it sent."""
        members = [row.session for row in self.of(session)]
        if len(members) == 1:
            raise Refused("handoff.no_brief", session=session)
        target = members[1] if session == members[0] else session
        if not (log := logs.find(self.home, target)):
            raise BadInput("base.no_session", session=target, home=self.home.path)
        return target, redact(brief_in(log).text)

    def unfinished(self) -> list[Unfinished]:
        """Leaves out a move that a live worker is still making."""
        abandoned = (move for move in self.journal.unsettled() if move.state == "begun" and not _is_under_way(move))
        return [Unfinished(move.source, move.target, move.time, Text("handoff.unfinished")) for move in abandoned]

    def health(self, *, automatic: bool) -> list[Check]:
        title = Text("handoff.title")
        rows = [Check("handoff", title, "ok", Text("handoff.health_on" if automatic else "handoff.off"))]
        for move in self.unfinished():
            detail = Text("handoff.health_unfinished", source=move.source)
            rows.append(Check("handoff-unfinished", title, "warn", detail, Text("handoff.health_remedy")))
        pressures = {row.session: row for row in self.journal.pressures()}
        latest: dict[str, str] = {}
        for row in pressures.values():
            latest.setdefault(self.journal.goes_on_in(row.session), row.title)
            if len(latest) == _PRESSURE_ROWS:
                break
        for session, name in latest.items():
            which = {"title": name or session, "generation": self.ancestry.generation(session)}
            if known := pressures.get(session):
                share = known.tokens / known.threshold
                detail = Text("handoff.health_pressure", tokens=known.tokens, share=share, **which)
            else:
                detail = Text("handoff.health_fresh", **which)
            rows.append(Check("pressure", Text("handoff.title_pressure"), "ok", detail))
        return rows

    def _generation(self, session: str, number: int, head: str) -> Generation:
        arrival, departure = self.journal.arriving(session), self.journal.leaving(session)
        if arrival and arrival.state == "begun":
            state = "unfinished"
        elif departure and departure.state != "begun":
            state = "retired" if departure.state == "retired" else "waiting"
        elif session != head:
            state = "left"
        else:
            state = "restored" if self.journal.was_restored(session) else "current"
        if not arrival:
            chain = self.lineage.chain(session)
            first = self.journal.arriving(chain[1]) if len(chain) > 1 else None
            return Generation(session, number, state, first.title if first else "")
        title = (departure or arrival).title
        return Generation(session, number, state, title, arrival.source, arrival.time, arrival.by, arrival.tokens)


def _is_under_way(move: Move) -> bool:
    return time.time() * 1000 - move.time < _LONGEST_MOVE_MS and psutil.pid_exists(move.worker)
