"""What each path of one kept folder held when it was last seen. Every process on the home shares it."""

import sqlite3
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct, structs

from dsh_reins.checkpoints import states
from dsh_reins.checkpoints.states import State, join, split
from dsh_reins.checkpoints.tables import SCHEMA
from dsh_reins.store import Store

Note = Literal["gap", "linked", "packages", "patch"] | None
"""A `gap` is left out and cannot be rebuilt. A `linked` file has other names, through which it can change unseen.
`packages` are left out, but a `patch` among them is kept."""

Row = tuple[int | None, bytes]
"""A stamp, unless the path must be read again, and an encoded State."""

_PAGE = 2000


class Kept(Struct, frozen=True):
    """A row of `folders`."""

    id: int
    root: bytes
    key: str
    used: float
    pruned: float
    whole: int
    crowded: int
    entries: int
    size: int

    @property
    def holder(self) -> str:
        return f"folder/{self.id}"


def kept_folders(store: Store, where: str = "1", values: Sequence[object] = ()) -> list[Kept]:
    return [Kept(*row) for row in store.read(SCHEMA, f"SELECT * FROM folders WHERE {where} ORDER BY used", values)]


class Index:
    def __init__(self, store: Store, folder: int) -> None:
        self._store, self._folder = store, folder

    def row(self, path: bytes) -> Row | None:
        sql = "SELECT stamp, state FROM files WHERE folder = ? AND parent = ? AND name = ?"
        return next(iter(self._store.read(SCHEMA, sql, (self._folder, *split(path)))), None)

    def state(self, path: bytes) -> State | None:
        row = self.row(path)
        return states.decode(row[1]) if row else None

    def children(self, path: bytes) -> dict[bytes, Row]:
        sql = "SELECT name, stamp, state FROM files WHERE folder = ? AND parent = ?"
        rows = self._store.read(SCHEMA, sql, (self._folder, path))
        return {name: (stamp, state) for name, stamp, state in rows if name}

    def below(self, path: bytes) -> Iterator[tuple[bytes, State]]:
        """Everything in a folder, at any depth, a page at a time."""
        ranges = [(path, path + b"\0"), (path + b"/", path + b"0")] if path else [(b"", b"\xff" * 256)]
        sql = (
            "SELECT parent, name, state FROM files WHERE folder = ? AND (parent, name) > (?, ?) AND parent < ?"
            f" ORDER BY parent, name LIMIT {_PAGE}"
        )
        for parent, end in ranges:
            name = b""
            while rows := self._store.read(SCHEMA, sql, (self._folder, parent, name, end)):
                for parent, name, encoded in rows:
                    if state := states.decode(encoded):
                        yield join(parent, name), state

    def noted(self, note: Note, limit: int = -1) -> list[bytes]:
        sql = "SELECT parent, name FROM files INDEXED BY files_noted WHERE folder = ? AND note = ? LIMIT ?"
        return [join(*row) for row in self._store.read(SCHEMA, sql, (self._folder, note, limit))]

    def put(self, db: sqlite3.Connection, rows: Sequence[tuple[bytes, bytes, int | None, Note, bytes]]) -> None:
        db.executemany(f"REPLACE INTO files VALUES ({self._folder}, ?, ?, ?, ?, ?)", rows)

    def drop(self, db: sqlite3.Connection, paths: Sequence[bytes]) -> None:
        db.executemany(
            f"DELETE FROM files WHERE folder = {self._folder} AND parent = ? AND name = ?", map(split, paths)
        )

    def disown(self, db: sqlite3.Connection, path: bytes, state: State) -> None:
        """Record that no agent made it."""
        sql = f"UPDATE files SET state = ? WHERE folder = {self._folder} AND parent = ? AND name = ?"
        db.execute(sql, (states.encode(structs.replace(state, maker="")), *split(path)))
