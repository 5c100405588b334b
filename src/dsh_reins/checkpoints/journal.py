"""The record of steps and of what each one changed."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal, get_args
from weakref import WeakValueDictionary

import msgspec
from msgspec import Struct

from dsh_reins.checkpoints import states
from dsh_reins.checkpoints.states import State
from dsh_reins.checkpoints.tables import SCHEMA
from dsh_reins.store import Store

Phase = Literal["running", "job", "closing", "done"]
"""A `job` is a call that has returned and goes on in the background. A `closing` call has ended, but not all that it
changed has been seen yet."""
Blame = Literal["call", "parallel", "job", "unknown", "outside"]
"""Who made a change: the step; the step or a call of the same session beside it; the step's background job; the step
or someone else; or no agent."""

_BLAMES = {blame: blame for blame in get_args(Blame)}
"""So that many changes share one string."""
_PAGE = 2000


class About(Struct, frozen=True, omit_defaults=True, weakref=True):
    kind: Literal["call", "undo", "redo", "outside"]
    owner: str = ""
    """The process that runs it."""
    chain: str = ""
    caller: str = ""
    """The subagent's session, for a subagent's call."""
    turn: int = 0
    call: str = ""
    outer_call: str = ""
    """The `run_code` call that it was made in."""
    tool: str = ""
    action: str = ""
    """Its command or its path, redacted."""
    named: frozenset[bytes] = frozenset()
    """The paths that it says it changes."""
    deletes_widely: bool = False
    """It says that it deletes more than `named` can list."""
    only_named: bool = False
    """No other change counts as its own: it makes none, or the rest of the folder was not seen before it began."""
    mostly_waits: bool = False
    """It sleeps, and its other programs write only what it names. Any other change is probably someone else's."""
    uncovered: bool = False
    """It ran without a whole checkpoint."""
    finished: bool = False
    """For an undo: it was not killed."""
    beyond: tuple[tuple[str, str], ...] = ()
    """What it did that no undo takes back: each a kind and a target."""


class Step(Struct, frozen=True):
    """A call, an undo, or a time between calls, in one kept folder."""

    id: int
    folder: int
    session: str
    """The top-level one."""
    began: float
    ended: float
    phase: Phase
    about: About


class Change(Struct, frozen=True, gc=False):
    id: int
    step: int
    path: bytes
    before: State | None
    after: State | None
    blame: Blame
    lost: int
    """It took away the user's only copy."""
    undo: int
    """The step that last took it back."""

    @property
    def was_kept(self) -> bool:
        return not (self.before and self.before.left_out)


_decode = msgspec.msgpack.Decoder(About).decode
_begun = WeakValueDictionary[bytes, About]()
"""An undo names every path that it changes, which is too much to hold twice."""


def _about(encoded: bytes) -> About:
    return _begun.get(encoded) or _decode(encoded)


_recent_about = lru_cache(maxsize=8)(_about)


def _change(row: Sequence[Any]) -> Change:
    id, step, path, before, after, blame, lost, undo = row
    return Change(id, step, path, states.decode(before), states.decode(after), _BLAMES[blame], lost, undo)


def _step(row: Sequence[Any]) -> Step:
    id, folder, session, began, ended, phase, about = row
    return Step(id, folder, session, began, ended, phase, _about(about))


class Journal:
    def __init__(self, store: Store) -> None:
        self._store = store

    def steps(self, where: str, values: Sequence[object] = ()) -> list[Step]:
        rows = self._store.read(SCHEMA, f"SELECT * FROM steps WHERE {where}", values)
        return list(map(_step, rows))

    def open_in(self, folder: int) -> list[Step]:
        """Oldest first."""
        return sorted(self.steps("folder = ? AND phase != 'done'", (folder,)), key=lambda step: step.id)

    def of_sessions(self, sessions: Sequence[str]) -> list[Step]:
        """Oldest first."""
        return self.steps(f"session IN ({','.join('?' * len(sessions))}) ORDER BY id", sessions)

    def begin(self, folder: int, session: str, about: About, phase: Phase = "running") -> int:
        now, encoded = time.time(), msgspec.msgpack.encode(about)
        _begun[encoded] = about
        with self._store.write(SCHEMA) as db:
            values = (folder, session, now, now, phase, encoded)
            return db.execute("INSERT INTO steps VALUES (NULL, ?, ?, ?, ?, ?, ?)", values).lastrowid or 0

    def move_on(self, step: int, phase: Phase, ended: float | None = None) -> None:
        with self._store.write(SCHEMA) as db:
            db.execute("UPDATE steps SET phase = ?, ended = coalesce(?, ended) WHERE id = ?", (phase, ended, step))

    def finish_undo(self, step: int, about: About) -> None:
        with self._store.write(SCHEMA) as db:
            values = (time.time(), msgspec.msgpack.encode(about), step)
            db.execute("UPDATE steps SET phase = 'done', ended = ?, about = ? WHERE id = ?", values)

    def change(self, id: int) -> Change | None:
        rows = self._store.read(SCHEMA, "SELECT step FROM changes WHERE id = ?", (id,))
        return next(self.changes(rows[0][0], f"id = {id:d}"), None) if rows else None

    def add(self, db: sqlite3.Connection, changes: Sequence[tuple[int, bytes, bytes, bytes, Blame]]) -> None:
        db.executemany("INSERT INTO changes (step, path, before, after, blame) VALUES (?, ?, ?, ?, ?)", changes)

    def changes(self, step: int, where: str = "1") -> Iterator[Change]:
        """Oldest first, a page at a time."""
        sql = f"SELECT * FROM changes WHERE step = ? AND id > ? AND {where} ORDER BY id LIMIT {_PAGE}"
        last = 0
        while True:
            rows = self._store.read(SCHEMA, sql, (step, last))
            yield from map(_change, rows)
            if len(rows) < _PAGE:
                return
            last = rows[-1][0]

    def changes_since(self, folder: int, change: int) -> Iterator[tuple[Step, Change]]:
        """Everyone's, step by step."""
        where = "folder = ? AND id IN (SELECT step FROM changes WHERE id > ?) ORDER BY id"
        for step in self.steps(where, (folder, change)):
            yield from ((step, each) for each in self.changes(step.id, f"id > {change:d}"))

    def latest_to(self, folder: int, path: bytes) -> Iterator[tuple[About, Change]]:
        """The changes to one path, newest first."""
        sql = (
            "SELECT changes.*, about FROM changes INDEXED BY changes_path JOIN steps ON steps.id = step"
            f" WHERE path = ? AND folder = ? ORDER BY changes.id DESC LIMIT {_PAGE}"
        )
        for *row, about in self._store.read(SCHEMA, sql, (path, folder)):
            yield _recent_about(about), _change(row)

    def mark(self, column: Literal["lost", "undo", "step"], value: int, changes: Iterable[int]) -> None:
        with self._store.write(SCHEMA) as db:
            db.executemany(f"UPDATE changes SET {column} = ? WHERE id = ?", ((value, id) for id in changes))
