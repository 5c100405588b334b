"""The content of checkpoints and plugin snapshots: each piece is stored once, compressed, and sealed with libsodium.

Files can hold secrets that no pattern would find, and must come back exactly, so everything is sealed and nothing is
redacted. The key lies beside DSH's own credentials, outside the folder of our state.

A piece stays while any holder holds it. So a holder needs only its own lock to let go of what it no longer needs.
"""

import hmac
import os
import shutil
import sqlite3
import time
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock
import zstandard
from nacl.bindings import crypto_secretbox_easy
from nacl.exceptions import CryptoError
from nacl.secret import SecretBox

from dsh_reins.errors import Refused
from dsh_reins.files import private_dir, write_atomic
from dsh_reins.store import Schema, Store

KEY_FILE = "reins-snapshots.key"
NAME_BYTES = 32
BATCH_BYTES = 4 << 20
"""What one transaction should store, so that it is short and takes little memory."""
SCHEMA = Schema(
    "vault",
    (
        "CREATE TABLE pieces (id INTEGER PRIMARY KEY, name BLOB NOT NULL UNIQUE, sealed BLOB NOT NULL)",
        "CREATE TABLE holds (holder TEXT, piece INTEGER, PRIMARY KEY (holder, piece)) WITHOUT ROWID",
        "CREATE INDEX holds_piece ON holds (piece)",
    ),
)

_HALF = SecretBox.KEY_SIZE
"""One half of the key file seals content, and the other names it."""
_ID_DIGITS = 12
_NAMES_A_QUERY = 500
_LEVEL = -1
"""A call may be waiting, so speed counts for more than size."""


class Key:
    def __init__(self, secret: bytes) -> None:
        self._sealing = secret[:_HALF]
        self._naming = hmac.new(secret[_HALF:], digestmod="sha256")
        self.id = self.name_of(b"").hex()[:_ID_DIGITS]

    def seal(self, data: bytes) -> bytes:
        """As `SecretBox.encrypt`, whose wrapping of the result takes as long as sealing a small file."""
        nonce = os.urandom(SecretBox.NONCE_SIZE)
        return nonce + crypto_secretbox_easy(data, nonce, self._sealing)

    def unseal(self, sealed: bytes) -> bytes | None:
        """None for what is damaged, or sealed with another key."""
        with suppress(CryptoError):
            return SecretBox(self._sealing).decrypt(sealed)
        return None

    def name_of(self, data: bytes) -> bytes:
        """A plain hash would let a short password be guessed from the name."""
        naming = self._naming.copy()
        naming.update(data)
        return naming.digest()


class Vault:
    def __init__(self, home: Path) -> None:
        self.folder = home / "reins" / "content"
        self.key_file = home / KEY_FILE
        self.store = Store(
            self.folder / "content.db", pragmas=("page_size = 16384", "auto_vacuum = FULL"), damaged="store.content"
        )
        """A holder may keep its own tables here, to change them in one transaction with the content."""
        self._key: tuple[object, Key] | None = None

    def private(self, name: str) -> Path:
        """A place in the vault's folder, which is made if need be."""
        private_dir(self.folder.parent)
        return private_dir(self.folder) / name

    def key(self) -> Key:
        """A key that is lost is replaced: only what it sealed goes with it."""
        with suppress(FileNotFoundError):
            if self._key and self._key[0] == self._key_stamp():
                return self._key[1]
        with filelock.FileLock(self.private("key.lock")):
            if self.key_file.exists() and self.key_file.stat().st_size != 2 * _HALF:
                self.key_file.rename(self.key_file.with_name(f"{KEY_FILE}.damaged-{time.time_ns()}"))
            if not self.key_file.exists():
                write_atomic(self.key_file, os.urandom(2 * _HALF))
            self._key = self._key_stamp(), Key(self.key_file.read_bytes())
        return self._key[1]

    def _key_stamp(self) -> object:
        found = self.key_file.stat()
        return found.st_ino, found.st_size, found.st_mtime_ns

    def get(self, key: Key, name: bytes) -> bytes:
        rows = self.store.read(SCHEMA, "SELECT id, sealed FROM pieces WHERE name = ?", (name,))
        for piece, sealed in rows:
            if compressed := key.unseal(sealed):
                return zstandard.decompress(compressed)
            with self.store.write(SCHEMA) as db:  # Whoever next has that content then stores it afresh.
                db.execute("DELETE FROM holds WHERE piece = ?", (piece,))
                db.execute("DELETE FROM pieces WHERE id = ?", (piece,))
        raise Refused("store.piece", path=self.store.path)

    def held_by(self, holder: str) -> set[bytes]:
        sql = "SELECT name FROM holds JOIN pieces ON id = piece WHERE holder = ?"
        return {name for (name,) in self.store.read(SCHEMA, sql, (holder,))}

    def holders(self) -> list[str]:
        return [holder for (holder,) in self.store.read(SCHEMA, "SELECT DISTINCT holder FROM holds")]

    def keep_only(self, holder: str, needed: Container[bytes]) -> None:
        """Call it under the lock that the holder stores under."""
        sql = "SELECT id, name, length(sealed) FROM holds JOIN pieces ON id = piece WHERE holder = ? AND piece > ?"
        last = 0
        while rows := self.store.read(SCHEMA, f"{sql} ORDER BY piece LIMIT {_NAMES_A_QUERY}", (holder, last)):
            spare, size = [], 0
            for last, name, length in rows:
                if name not in needed:
                    spare.append(last)
                    size += length
                if size > BATCH_BYTES:
                    break
            if spare:
                self._let_go(holder, spare)

    def _let_go(self, holder: str, pieces: list[int]) -> None:
        unheld = "DELETE FROM pieces WHERE id = ? AND NOT EXISTS (SELECT 1 FROM holds WHERE piece = id)"
        with self.store.write(SCHEMA) as db:
            db.executemany("DELETE FROM holds WHERE holder = ? AND piece = ?", [(holder, piece) for piece in pieces])
            db.executemany(unheld, [(piece,) for piece in pieces])

    def size(self) -> int:
        """In bytes."""
        rows = self.store.read(SCHEMA, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        return sum(size for (size,) in rows)

    def adopt(self, holder: str, folder: Path) -> None:
        """Take over a folder with one sealed piece in each file. It needs no key, and a kill loses nothing."""
        for path in folder.glob("[0-9a-f]" * 2 * NAME_BYTES):
            with self.store.write(SCHEMA) as db:
                _insert(db, holder, {bytes.fromhex(path.name): path.read_bytes()}, [])
        self.store.read(SCHEMA, "PRAGMA wal_checkpoint(FULL)")  # On the disk, before the only other copy goes.
        shutil.rmtree(folder)


class Intake:
    """Pieces on their way into the vault."""

    def __init__(self, vault: Vault, key: Key, holder: str) -> None:
        self._store, self._key, self._holder = vault.store, key, holder
        self._compress = zstandard.ZstdCompressor(_LEVEL).compress
        self._waiting: dict[bytes, bytes] = {}
        self.size = 0
        """Of those that wait."""

    def add(self, data: bytes) -> bytes:
        name = self._key.name_of(data)
        self._waiting[name] = data
        self.size += len(data)
        return name

    @contextmanager
    def stored(self) -> Iterator[sqlite3.Connection]:
        """The transaction that stores them. They are sealed before it begins, so that others need not wait."""
        waiting, self._waiting, self.size = self._waiting, {}, 0
        sealed = {name: self._seal(waiting[name]) for name in self._missing(list(waiting))}
        known = [name for name in waiting if name not in sealed]
        with self._store.write(SCHEMA) as db:
            sealed |= {name: self._seal(waiting[name]) for name in self._missing(known)}  # Dropped since.
            _insert(db, self._holder, sealed, known)
            yield db

    def flush(self) -> None:
        with self.stored():
            pass

    def _seal(self, data: bytes) -> bytes:
        return self._key.seal(self._compress(data))

    def _missing(self, names: list[bytes]) -> list[bytes]:
        known = set()
        for start in range(0, len(names), _NAMES_A_QUERY):
            some = names[start : start + _NAMES_A_QUERY]
            sql = f"SELECT name FROM pieces WHERE name IN ({','.join('?' * len(some))})"
            known.update(self._store.read(SCHEMA, sql, some))
        return [name for name in names if (name,) not in known]


def _insert(db: sqlite3.Connection, holder: str, new: Mapping[bytes, bytes], known: Sequence[bytes]) -> None:
    """Finding each piece by its name is slow, so the new ones are held by their ids."""
    [last] = db.execute("SELECT coalesce(max(id), 0) FROM pieces").fetchone()
    added = db.executemany("INSERT OR IGNORE INTO pieces (name, sealed) VALUES (?, ?)", new.items()).rowcount
    db.execute("INSERT OR IGNORE INTO holds SELECT ?, id FROM pieces WHERE id > ?", (holder, last))
    by_name = known if added == len(new) else (*known, *new)  # Another holder may just have stored the same.
    hold = "INSERT OR IGNORE INTO holds SELECT ?, id FROM pieces WHERE name = ?"
    db.executemany(hold, [(holder, name) for name in by_name])
