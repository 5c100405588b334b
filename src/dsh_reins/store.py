"""Our state: one SQLite file, shared by every worker and command on a home."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from msgspec import Struct

from dsh_reins.errors import Refused
from dsh_reins.files import private_dir
from dsh_reins.health import Check
from dsh_reins.locale import Text

BUSY_SECONDS = 5.0


class Schema(Struct, frozen=True):
    """One capability's tables. `steps` is append-only: each is one SQL statement, and their count is the version."""

    area: str
    steps: tuple[str, ...]


class Store:
    """Safe to share between threads. Any SQLite fault becomes Refused, and the file is never replaced."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._current: set[str] = set()

    def read(self, schema: Schema, sql: str, values: Sequence[object] = ()) -> list[Any]:
        """Rows as tuples. Creates and migrates nothing where this capability has stored nothing."""
        with self._guarded():
            if schema.area not in self._current:
                if not self.path.exists() or self._version(schema) == 0:
                    return []
                self._migrate(schema)
            return self._open().execute(sql, values).fetchall()

    @contextmanager
    def write(self, schema: Schema) -> Iterator[sqlite3.Connection]:
        """One transaction. Verdicts wait for it, so do nothing slow inside."""
        with self._guarded():
            if schema.area not in self._current:
                self._migrate(schema)
            with self._transaction() as connection:
                yield connection

    def health(self) -> list[Check]:
        """On a connection of its own: the check reads the whole file, and no verdict may wait for that."""
        try:
            if self.path.exists():
                with closing(sqlite3.connect(self.path, timeout=BUSY_SECONDS)) as connection:
                    if (found := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                        raise sqlite3.DatabaseError(found)
        except (sqlite3.Error, OSError) as error:
            problem = Refused("base.store", path=self.path, error=error)
            return [Check("state", Text("base.part_store"), "fail", problem.reason, problem.hint)]
        return [Check("state", Text("base.part_store"), "ok", Text("base.plain", text=self.path))]

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None
            self._current.clear()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError) as error:
                raise Refused("base.store", path=self.path, error=error) from error

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        connection = self._open()
        if connection.in_transaction:
            yield connection
            return
        connection.execute("BEGIN IMMEDIATE")
        with connection:
            yield connection

    def _open(self) -> sqlite3.Connection:
        if self._connection is None:
            private_dir(self.path.parent)
            if not self.path.exists():
                self.path.touch(mode=0o600)
            connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            try:
                _use_wal(connection)
                connection.execute("PRAGMA synchronous = NORMAL")
                connection.execute("CREATE TABLE IF NOT EXISTS formats (area TEXT PRIMARY KEY, version INTEGER)")
            except sqlite3.Error:
                connection.close()
                raise
            self._connection = connection
        return self._connection

    def _version(self, schema: Schema) -> int:
        row = self._open().execute("SELECT version FROM formats WHERE area = ?", (schema.area,)).fetchone()
        version: int = row[0] if row else 0
        if version > len(schema.steps):
            raise Refused("base.store_newer", path=self.path, area=schema.area, found=version, known=len(schema.steps))
        return version

    def _migrate(self, schema: Schema) -> None:
        if self._version(schema) < len(schema.steps):
            with self._transaction() as connection:
                for step in schema.steps[self._version(schema) :]:
                    connection.execute(step)
                connection.execute("REPLACE INTO formats VALUES (?, ?)", (schema.area, len(schema.steps)))
        if not self._open().in_transaction:  # An enclosing transaction may yet roll the tables back.
            self._current.add(schema.area)


def _use_wal(connection: sqlite3.Connection) -> None:
    """When two connections switch a new file at once, SQLite refuses one without waiting."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.005)
