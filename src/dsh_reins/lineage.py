"""Which sessions belong together: the generations of a handoff chain, and the asides of a session."""

from dsh_reins.store import Schema, Store

SCHEMA = Schema(
    "lineage",
    (
        "CREATE TABLE generations (session TEXT PRIMARY KEY, chain TEXT NOT NULL, generation INTEGER NOT NULL,"
        " UNIQUE (chain, generation))",
        "CREATE TABLE aside_parents (session TEXT PRIMARY KEY, parent TEXT NOT NULL)",
        "CREATE INDEX aside_parents_parent ON aside_parents (parent)",
    ),
)


class Lineage:
    def __init__(self, store: Store) -> None:
        self._store = store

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

    def generation(self, session: str) -> int:
        return self.chain(session).index(session) + 1

    def add_generation(self, source: str, target: str) -> None:
        """Record that `target` continues `source`. A source has one successor: a second is refused."""
        with self._store.write(SCHEMA) as db:
            db.execute("INSERT OR IGNORE INTO generations VALUES (?, ?, 1)", (source, source))
            db.execute(
                "INSERT INTO generations SELECT ?, chain, generation + 1 FROM generations WHERE session = ?",
                (target, source),
            )

    def drop_generation(self, target: str) -> None:
        """Undo `add_generation`."""
        chain = self.chain(target)
        gone = chain if len(chain) == 2 else [target]
        with self._store.write(SCHEMA) as db:
            db.executemany("DELETE FROM generations WHERE session = ?", [(session,) for session in gone])

    def aside_parent(self, session: str) -> str | None:
        """The session that this aside was opened from; None for any other session."""
        return next(iter(self._column("SELECT parent FROM aside_parents WHERE session = ?", session)), None)

    def asides(self, session: str) -> list[str]:
        """The asides of every generation of the session's chain."""
        sql = "SELECT session FROM aside_parents WHERE parent = ? ORDER BY rowid"
        return [aside for parent in self.chain(session) for aside in self._column(sql, parent)]

    def add_aside(self, parent: str, aside: str) -> None:
        with self._store.write(SCHEMA) as db:
            db.execute("INSERT INTO aside_parents VALUES (?, ?)", (aside, parent))

    def drop_aside(self, aside: str) -> None:
        with self._store.write(SCHEMA) as db:
            db.execute("DELETE FROM aside_parents WHERE session = ?", (aside,))

    def _column(self, sql: str, *values: str) -> list[str]:
        return [row[0] for row in self._store.read(SCHEMA, sql, values)]
