"""Which sessions belong together: the generations of a handoff chain, and the asides of a session.

A state file that has no record of this is filled from DSH's logs first, so that losing it loses no chain's rules.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from dsh_reins.dsh import events, logs
from dsh_reins.dsh.home import Home
from dsh_reins.errors import Refused
from dsh_reins.store import Schema, Store

SCHEMA = Schema(
    "lineage",
    (
        "CREATE TABLE generations (session TEXT PRIMARY KEY, chain TEXT NOT NULL, generation INTEGER NOT NULL,"
        " UNIQUE (chain, generation))",
        "CREATE TABLE aside_parents (session TEXT PRIMARY KEY, parent TEXT NOT NULL)",
        "CREATE INDEX aside_parents_parent ON aside_parents (parent)",
        # Counts up each time that the work goes to a session of the chain, by a handoff or by a restore.
        "ALTER TABLE generations ADD COLUMN entered INTEGER NOT NULL DEFAULT 0",
    ),
)
ASIDE_PARENT = "reins-asides"
"""What an aside's log names as its parent. It also stands in for a real parent that the logs do not show."""


class Lineage:
    def __init__(self, store: Store, home: Home) -> None:
        self._store = store
        self._home = home
        self._empty_in_epoch: int | None = None
        self._confirmed: dict[str, int] = {}

    def chain(self, session: str) -> list[str]:
        """Every generation of the session's chain, oldest first. A session that never handed off is its own chain."""
        sql = "SELECT session FROM generations WHERE chain = ? ORDER BY generation"
        return self._column(sql, self.origin(session)) or [session]

    def chains(self) -> list[list[str]]:
        firsts = self._column("SELECT session FROM generations WHERE generation = 1 ORDER BY rowid")
        return [self.chain(first) for first in firsts]

    def origin(self, session: str) -> str:
        """The first generation's id: the key for whatever a handoff must keep."""
        return next(iter(self._column("SELECT chain FROM generations WHERE session = ?", session)), session)

    def current(self, session: str) -> str:
        """The session of the chain that the work is in: the last one, unless the user went back to an earlier one."""
        sql = "SELECT session FROM generations WHERE chain = ? ORDER BY entered DESC, generation DESC LIMIT 1"
        return next(iter(self._column(sql, self.origin(session))), session)

    def make_current(self, session: str) -> None:
        latest = "SELECT max(entered) FROM generations AS other WHERE other.chain = generations.chain"
        self._rebuild_if_lost()
        with self._store.write(SCHEMA) as db:
            db.execute(f"UPDATE generations SET entered = ({latest}) + 1 WHERE session = ?", (session,))

    def generation(self, session: str) -> int:
        return self.chain(session).index(session) + 1

    def add_generation(self, source: str, target: str) -> None:
        """Record that `target` continues `source`. A source has one successor: a second is refused."""
        self._rebuild_if_lost()
        with self._store.write(SCHEMA) as db:
            db.execute("INSERT OR IGNORE INTO generations VALUES (?, ?, 1, 0)", (source, source))
            db.execute(
                "INSERT INTO generations SELECT ?, chain, generation + 1, 0 FROM generations WHERE session = ?",
                (target, source),
            )
            self.make_current(target)

    def drop_generation(self, target: str) -> None:
        """Undo `add_generation`."""
        chain = self.chain(target)
        gone = chain if len(chain) == 2 else [target]
        with self._store.write(SCHEMA) as db:
            db.executemany("DELETE FROM generations WHERE session = ?", [(session,) for session in gone])

    def confirm(self, session: str) -> None:
        """For a session that is at work. An older copy of the state file would not know what it was handed off from."""
        with suppress(Refused):  # Review reports an unusable state file or log, and allows less.
            self._store.has(SCHEMA)  # Notices a file that has been replaced.
            if self._confirmed.get(session) == self._store.epoch:
                return
            log = logs.find(self._home, session)
            if log and _handed_off_from(logs.header(log)) and self.origin(session) == session:
                self._rejoin(session)
            self._confirmed[session] = self._store.epoch

    def _rejoin(self, session: str) -> None:
        sources = _sources(_headers(self._home))
        missing = [session]
        while (source := sources[missing[-1]]) in sources and source not in missing and self.origin(source) == source:
            missing.append(source)
        with self._store.write(SCHEMA):
            for target in reversed(missing):
                if self.origin(target) == target:
                    self.add_generation(self.chain(sources[target])[-1], target)
        self._store.note_loss()

    def aside_parent(self, session: str) -> str | None:
        """The session that this aside was opened from; None for any other session."""
        return next(iter(self._column("SELECT parent FROM aside_parents WHERE session = ?", session)), None)

    def asides(self, session: str) -> list[str]:
        """The asides of every generation of the session's chain."""
        sql = "SELECT session FROM aside_parents WHERE parent = ? ORDER BY rowid"
        return [aside for parent in self.chain(session) for aside in self._column(sql, parent)]

    def add_aside(self, parent: str, aside: str) -> None:
        self._rebuild_if_lost()
        with self._store.write(SCHEMA) as db:
            db.execute("INSERT INTO aside_parents VALUES (?, ?)", (aside, parent))

    def drop_aside(self, aside: str) -> None:
        self._rebuild_if_lost()
        with self._store.write(SCHEMA) as db:
            db.execute("DELETE FROM aside_parents WHERE session = ?", (aside,))

    def _column(self, sql: str, *values: str) -> list[str]:
        while True:
            epoch = self._store.epoch
            if self._empty_in_epoch != epoch:
                self._rebuild_if_lost()
            rows = self._store.read(SCHEMA, sql, values)
            if self._store.epoch == epoch:
                return [row[0] for row in rows]

    def _rebuild_if_lost(self) -> None:
        if self._store.has(SCHEMA) or self._empty_in_epoch == self._store.epoch:
            return
        epoch = self._store.epoch
        headers = dict(sorted(_headers(self._home), key=lambda found: found[1].created_at))
        asides = list(_aside_parents(headers))
        sources = _sources(headers.items())
        if not asides and not sources:
            self._empty_in_epoch = epoch
            if self._store.path.exists():  # With empty tables there, no later process reads the logs again.
                with suppress(Refused), self._store.write(SCHEMA):
                    pass
            return
        with self._store.write(SCHEMA) as db:
            db.executemany("INSERT OR IGNORE INTO generations VALUES (?, ?, ?, 0)", _generations(sources))
            db.executemany("INSERT OR IGNORE INTO aside_parents VALUES (?, ?)", asides)
        self._store.note_loss()


def _headers(home: Home) -> Iterator[tuple[Path, logs.Header]]:
    for log in logs.all_logs(home):
        with suppress(Refused):  # DSH cannot open that session either.
            yield log, logs.header(log)


def _sources(headers: Iterable[tuple[Path, logs.Header]]) -> dict[str, str]:
    return {header.id: source for _, header in headers if (source := _handed_off_from(header))}


def _handed_off_from(header: logs.Header) -> str | None:
    """DSH's forks have a parent too, but they are seeded."""
    return header.parent_session if not header.is_seeded and header.origin is None else None


def _aside_parents(headers: dict[Path, logs.Header]) -> Iterator[tuple[str, str]]:
    """Each aside with its parent. `headers` is oldest first.

    An aside's log does not name its parent, but begins with a copy of the parent's messages. So the parent is the
    older session that shares the most with it. Of several that share as many, the later ones are forks of the first.
    """
    first_id = cache(lambda log: next(_message_ids(log), None))
    older: list[Path] = []
    for log, header in headers.items():
        if header.parent_session != ASIDE_PARENT:
            older.append(log)
            continue
        copied = set(_message_ids(log))
        alike = (other for other in older if headers[other].cwd == header.cwd and first_id(other) in copied)
        shared = {other: len(copied.intersection(_message_ids(other))) for other in alike}
        yield header.id, headers[max(shared, key=shared.__getitem__)].id if shared else ASIDE_PARENT


def _message_ids(log: Path) -> Iterator[str]:
    """As far as the log can be read."""
    with suppress(Refused):
        yield from (message.id for _, message in logs.read(log, events.UserMessage) if message.id)


def _generations(sources: dict[str, str]) -> Iterator[tuple[str, str, int]]:
    """`sources` maps each handoff's target to its source, oldest first. A branch goes to the end of its chain."""
    chains: dict[str, list[str]] = {}
    for target in sources:
        first, passed = target, set()
        while first in sources and first not in passed:
            passed.add(first)
            first = sources[first]
        chains.setdefault(first, [first]).append(target)
    for first, chain in chains.items():
        yield from ((session, first, number) for number, session in enumerate(chain, 1))
