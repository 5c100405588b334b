"""The process that each call began with. It is on disk, for a later worker and for `reins ports`."""

import time
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import astuple

from dsh_reins.ports.system import Processes, System
from dsh_reins.store import Schema, Store

SCHEMA = Schema(
    "ports",
    (
        "CREATE TABLE port_roots (pid INTEGER, marker TEXT, shared INTEGER, asked REAL, spawned REAL, ended REAL,"
        " boot TEXT, PRIMARY KEY (pid, asked)) WITHOUT ROWID",
    ),
)
MOST_KEPT = 4096
_SETTLING = 10
"""Seconds for which an ended root is kept in any case: a sweep can miss a process that is just forking."""


class Root(Struct, frozen=True):
    """Times are seconds since the epoch."""

    pid: int
    marker: str
    shared: bool
    """Not a shell's command but a helper, such as the runtime of `run_code`, which may serve later calls too."""
    asked: float
    spawned: float
    """The process began between `asked` and this."""
    ended: float | None = None


class Roots:
    def __init__(self, store: Store, system: System) -> None:
        self._store = store
        self._system = system

    def record(self, roots: Iterable[Root]) -> None:
        with self._store.write(SCHEMA) as db:
            rows = [(*astuple(root), self._system.boot) for root in roots]
            db.executemany("REPLACE INTO port_roots VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def by_pid(self) -> dict[int, list[Root]]:
        """Newest first."""
        found: dict[int, list[Root]] = {}
        sql = "SELECT pid, marker, shared, asked, spawned, ended FROM port_roots WHERE boot = ? ORDER BY asked DESC"
        for row in self._store.read(SCHEMA, sql, (self._system.boot,)):
            found.setdefault(row[0], []).append(Root(*row))
        return found

    def sweep(self) -> None:
        """Forget each root that has left no process behind."""
        before = time.time() - _SETTLING
        processes = Processes(self._system)
        alive = self._system.pids()
        used = {*alive, *(process.leader for pid in alive if (process := processes[pid]))}
        rows = self._store.read(SCHEMA, "SELECT pid, asked, ended, boot FROM port_roots ORDER BY asked DESC")
        needed = [
            (pid, asked)
            for pid, asked, ended, boot in rows
            if boot == self._system.boot and (pid in used or (ended or asked) > before)
        ]
        if gone := {row[:2] for row in rows} - set(needed[:MOST_KEPT]):
            with self._store.write(SCHEMA) as db:
                db.executemany("DELETE FROM port_roots WHERE pid = ? AND asked = ?", gone)
