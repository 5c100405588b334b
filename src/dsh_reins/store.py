"""Our state: one SQLite file, shared by every worker and command on a home."""

import errno
import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock
from msgspec import Struct, structs

from dsh_reins.attention import Action, Item
from dsh_reins.errors import Refused
from dsh_reins.files import private_dir
from dsh_reins.health import Check
from dsh_reins.locale import Text
from dsh_reins.store_loss import Loss, LossRecord

BUSY_SECONDS = 5.0
_locked_files: set[str] = set()
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_in_use(path: str | Path) -> bool:
    """Whether this is a file of one of our databases, which nothing else in this process may open.

    On POSIX, closing any descriptor of a file drops all the process's locks on it. Another process would then take
    itself for the last user, and delete the journal that we still write to.
    """
    return os.path.realpath(path) in _locked_files


class Schema(Struct, frozen=True):
    """One capability's tables. `steps` is append-only: each is one SQL statement, and their count is the version."""

    area: str
    steps: tuple[str, ...]


class _Damaged(sqlite3.DatabaseError):
    """SQLite's own check of the file found a fault."""


class Store:
    """Safe to share between threads. Any SQLite fault becomes Refused, and a file with content is never replaced.

    Each use first checks that the file is still the one that was opened, so several Stores may share it.
    """

    def __init__(self, path: Path, *, pragmas: Sequence[str] = (), damaged: str = "store.damaged") -> None:
        """`pragmas` shape a new file. `damaged` is the message that says what to do about a damaged one."""
        self.path, self._name = path, str(path)
        self._pragmas, self._damaged = pragmas, damaged
        _locked_files.update(os.path.realpath(path) + suffix for suffix in ("", "-wal", "-shm"))
        self.losses = LossRecord(path.parent)
        self.epoch = 0
        """Goes up whenever the open file turns out to be gone, and with it whatever was known of its content."""
        self._inode = self._journal_inode = 0
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._current: set[str] = set()

    def read(self, schema: Schema, sql: str, values: Sequence[object] = ()) -> list[Any]:
        """Rows as tuples. Creates and migrates nothing where this capability has stored nothing."""
        with self._guarded():
            if not self._has(schema):
                return []
            return self._open().execute(sql, values).fetchall()

    def has(self, schema: Schema) -> bool:
        """Whether this capability's tables exist."""
        with self._guarded():
            return self._has(schema)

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
            if not self._is_writable():
                raise PermissionError
            if self._inode_now():
                with closing(sqlite3.connect(self.path, timeout=BUSY_SECONDS)) as connection:
                    if (found := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                        raise _Damaged(found)
        except (sqlite3.Error, OSError) as error:
            problem = self._explained(error)
            return [Check("state", Text("base.part_store"), "fail", problem.reason, problem.hint)]
        if lost := self.loss():
            return [Check("state", Text("base.part_store"), "warn", lost.reason, lost.hint)]
        return [Check("state", Text("base.part_store"), "ok", Text("base.plain", text=self.path))]

    def loss(self) -> Refused | None:
        """What to tell the user, if the file was lost in the last week."""
        loss = self.losses.read()
        if loss and not self._inode_now():
            loss = Loss(time=time.time())
        if not loss or not loss.is_recent:
            return None
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(loss.time))
        return Refused("store.lost", path=self.path, when=when, copies=self.path.with_name("rules"))

    def untold_loss(self) -> Refused | None:
        """As `loss`, but once for each loss, across processes and restarts."""
        with self._guarded():
            if not self.loss():
                return None
            self._open()
            loss = self.losses.read()
            if not loss or loss.told:
                return None
            self.losses.write(structs.replace(loss, told=True))
            return self.loss()

    def note_loss(self) -> None:
        """For a caller who knows better: the record of losses can be lost along with the file."""
        with self._guarded():
            if not self.loss():
                self.losses.write(Loss(time=time.time()))

    def attention(self) -> list[Item]:
        """A loss lifts the limits set in chat, so it waits for a user who was away when it was announced."""
        loss, record = self.loss(), self.losses.read()
        if not loss or not record or (record.dismissed and self._inode_now()):
            return []
        dismiss = Action(Text("store.dismiss"), "reins.dismiss_loss")
        return [Item(id=f"store-{record.time}", kind="error", time=record.time, text=loss.text, actions=(dismiss,))]

    def dismiss_loss(self) -> None:
        with self._guarded():
            self._open()
            self.losses.write(structs.replace(self.losses.read() or Loss(), dismissed=True))

    def close(self) -> None:
        with self._lock:
            with suppress(OSError):
                self._let_go_if_gone()
            self._disconnect()

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
        self._current.clear()

    def _has(self, schema: Schema) -> bool:
        if schema.area not in self._current:
            if not (self._connection or self._inode_now()) or self._version(schema) == 0:
                return False
            self._migrate(schema)
        return True

    def _inode_now(self) -> int:
        """Zero for a file that is missing or empty."""
        try:
            found = os.stat(self._name)
        except FileNotFoundError:
            return 0
        return (found.st_ino or 1) if found.st_size else 0

    def _let_go_if_gone(self) -> None:
        if not self._connection or self._connection.in_transaction or self._inode_now() == self._inode:
            return
        with self._opening():
            if not self._inode_now():
                with suppress(OSError):  # Closing would copy the journal's pages into an emptied file.
                    self.path.unlink()
            with suppress(sqlite3.Error):  # A file that was moved aside gets its latest changes.
                self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            if self._inode_now() and _inode(self._journals()[0]) == self._journal_inode:
                _remove(self._journals())  # Another file has taken its place, and must not share these.
                with suppress(OSError):
                    self.losses.write(Loss(time=time.time()))
            self._disconnect()
        self.epoch += 1

    def _opening(self) -> filelock.BaseFileLock:
        """Held while a connection is made, when a new file is still empty and would look lost."""
        return filelock.FileLock(private_dir(self.path.parent) / "state.lock", timeout=BUSY_SECONDS * 2)

    def _is_writable(self) -> bool:
        paths = (self.path.parent, self.path, *self._journals())
        return all(os.access(path, os.W_OK) for path in paths if path.exists())

    def _journals(self) -> list[Path]:
        return [self.path.with_name(self.path.name + suffix) for suffix in ("-wal", "-shm")]

    def _explained(self, error: Exception) -> Refused:
        forbidden = isinstance(error, PermissionError) or getattr(error, "errno", 0) == errno.EROFS
        if forbidden or not self._is_writable():
            return Refused("store.read_only", folder=self.path.parent, name=self.path.name)
        if isinstance(error, _Damaged) or getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
            return Refused(self._damaged, path=self.path, error=error)
        return Refused("store.unusable", path=self.path, error=error)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                self._let_go_if_gone()
                yield
            except (sqlite3.Error, OSError) as error:
                raise self._explained(error) from error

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
            with self._opening():
                if is_new := not self._inode_now():
                    self._start_afresh()
                self._connection = _connect(self.path, self._pragmas if is_new else ())
                self._inode, self._journal_inode = self._inode_now(), _inode(self._journals()[0])
                if not self.losses.read():
                    with suppress(OSError):  # A full disk must not stop us from reading.
                        self.losses.write(Loss())
        return self._connection

    def _start_afresh(self) -> None:
        """Another connection may still have the lost file's journals open, so the new file must not share them."""
        if self.losses.read():
            self.losses.write(Loss(time=time.time()))
        _remove([self.path, *self._journals()])
        self.path.touch(mode=0o600)

    def _version(self, schema: Schema) -> int:
        row = self._open().execute("SELECT version FROM formats WHERE area = ?", (schema.area,)).fetchone()
        version: int = row[0] if row else 0
        if version > len(schema.steps):
            raise Refused("store.newer", path=self.path, area=schema.area, found=version, known=len(schema.steps))
        return version

    def _migrate(self, schema: Schema) -> None:
        if self._version(schema) < len(schema.steps):
            with self._transaction() as connection:
                for step in schema.steps[self._version(schema) :]:
                    connection.execute(step)
                connection.execute("REPLACE INTO formats VALUES (?, ?)", (schema.area, len(schema.steps)))
        if not self._open().in_transaction:  # An enclosing transaction may yet roll the tables back.
            self._current.add(schema.area)


def _inode(path: Path) -> int:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return 0


def _remove(paths: Sequence[Path]) -> None:
    for path in paths:
        with suppress(FileNotFoundError, PermissionError):  # Windows keeps a file that is open.
            path.unlink()


def _connect(path: Path, pragmas: Sequence[str]) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        for pragma in (*pragmas, "journal_mode = WAL", "synchronous = NORMAL"):
            connection.execute(f"PRAGMA {pragma}")
        connection.execute("CREATE TABLE IF NOT EXISTS formats (area TEXT PRIMARY KEY, version INTEGER)")
    except sqlite3.Error:
        connection.close()
        raise
    return connection
