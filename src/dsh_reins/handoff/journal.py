"""The record of each move, written ahead of its steps, and each session's last known pressure."""

import time
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from dsh_reins.dsh.host.handoff import KeptGoal, Owed
from dsh_reins.handoff.touched import Touched
from dsh_reins.lineage import Lineage
from dsh_reins.store import Schema, Store

SCHEMA = Schema(
    "handoff",
    (
        "CREATE TABLE handoffs (target TEXT PRIMARY KEY, source TEXT NOT NULL, state TEXT NOT NULL, record BLOB)",
        "CREATE UNIQUE INDEX handoffs_one_successor ON handoffs (source) WHERE state != 'restored'",
        "CREATE TABLE pressure (session TEXT PRIMARY KEY, title TEXT, tokens INTEGER, threshold INTEGER, time REAL)",
        "CREATE TABLE invitations (session TEXT PRIMARY KEY)",
    ),
)
_PRESSURES_KEPT = 100

Stage = Literal["begun", "moved", "retired", "restored"]
"""`moved`: the target has everything, and the source waits to be archived."""


class Move(Struct, frozen=True, kw_only=True):
    """Holds no prompt's text but the redacted `request` and `goal`: the rest is found by id in DSH's log."""

    source: str
    target: str
    state: Stage = "begun"
    time: float
    """Milliseconds since the epoch."""
    worker: int
    """The process that began it."""
    by: str
    title: str
    tokens: int
    step: int
    """The step that the source was about to take; zero if it was idle."""
    owed: Owed
    kept_goal: KeptGoal | None = None
    goal: str = ""
    request: str = ""
    touched: Touched = Touched()


class Pressure(Struct, frozen=True):
    session: str
    title: str
    tokens: int
    threshold: int


class Journal:
    def __init__(self, store: Store, lineage: Lineage) -> None:
        self._store = store
        self._lineage = lineage

    def begin(self, move: Move) -> None:
        """The target joins the chain first, so that it has the user's rules from its first step.

        It goes after the chain's last session, which is not its source if that was restored.
        """
        with self._store.write(SCHEMA) as db:
            row = (move.target, move.source, move.state, msgspec.json.encode(move))
            db.execute("INSERT INTO handoffs VALUES (?, ?, ?, ?)", row)
            self._lineage.add_generation(self._lineage.chain(move.source)[-1], move.target)

    def update(self, move: Move, **changes: object) -> Move:
        move = replace(move, **changes)
        with self._store.write(SCHEMA) as db:
            row = (move.state, msgspec.json.encode(move), move.target)
            db.execute("UPDATE handoffs SET state = ?, record = ? WHERE target = ?", row)
        return move

    def restore(self, move: Move) -> None:
        with self._store.write(SCHEMA):
            self.update(move, state="restored")
            self._lineage.make_current(move.source)

    def settle_restores(self) -> None:
        """The first release recorded a restore only here, and left the chain's last session as its current one."""
        for move in self._moves("state = 'restored'"):
            if move.target == self._lineage.chain(move.target)[-1] == self._lineage.current(move.target):
                self._lineage.make_current(move.source)

    def undo(self, move: Move) -> None:
        with self._store.write(SCHEMA) as db:
            db.execute("DELETE FROM handoffs WHERE target = ?", (move.target,))
            self._lineage.drop_generation(move.target)

    def leaving(self, source: str) -> Move | None:
        return next(iter(self._moves("source = ? AND state != 'restored'", source)), None)

    def arriving(self, target: str) -> Move | None:
        return next(iter(self._moves("target = ?", target)), None)

    def was_restored(self, source: str) -> bool:
        return bool(self._moves("source = ? AND state = 'restored'", source))

    def unsettled(self) -> list[Move]:
        return self._moves("state IN ('begun', 'moved')")

    def goes_on_in(self, session: str) -> str:
        """Where this session's own handoffs lead. For one that a restore left behind, that is itself."""
        while (move := self.leaving(session)) and move.state != "begun":
            session = move.target
        return session

    def invite(self, session: str) -> bool:
        """True the first time only."""
        with self._store.write(SCHEMA) as db:
            return db.execute("INSERT OR IGNORE INTO invitations VALUES (?)", (session,)).rowcount == 1

    def note_pressure(self, pressure: Pressure) -> None:
        with self._store.write(SCHEMA) as db:
            db.execute(
                "REPLACE INTO pressure VALUES (?, ?, ?, ?, ?)", (*msgspec.structs.astuple(pressure), time.time())
            )
            kept = "SELECT session FROM pressure ORDER BY time DESC LIMIT ?"
            db.execute(f"DELETE FROM pressure WHERE session NOT IN ({kept})", (_PRESSURES_KEPT,))

    def pressures(self) -> list[Pressure]:
        """The latest first."""
        sql = "SELECT session, title, tokens, threshold FROM pressure ORDER BY time DESC"
        return [Pressure(*row) for row in self._store.read(SCHEMA, sql)]

    def _moves(self, where: str, *values: str) -> list[Move]:
        rows = self._store.read(SCHEMA, f"SELECT record FROM handoffs WHERE {where} ORDER BY rowid", values)
        return [msgspec.json.decode(row[0], type=Move) for row in rows]
