"""What we remember about plugins: baselines, each plugin's last check, and what was set aside."""

import time
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from dsh_reins.locale import Text
from dsh_reins.store import Schema, Store

T = TypeVar("T")

SCHEMA = Schema(
    "plugins",
    (
        "CREATE TABLE plugin_cache (key TEXT PRIMARY KEY, time REAL, value BLOB)",
        "CREATE TABLE plugin_checks (profile TEXT, name TEXT, value BLOB, PRIMARY KEY (profile, name))",
        "CREATE TABLE plugin_aside (id INTEGER PRIMARY KEY AUTOINCREMENT, profile TEXT, value BLOB)",
        "CREATE TABLE plugin_runs (profile TEXT PRIMARY KEY, value BLOB)",
    ),
)
_CACHED = 64


class StoredText(Struct, frozen=True):
    """A message as it was worded at the time."""

    en: str
    zh: str

    @classmethod
    def of(cls, text: Text) -> "StoredText":
        return cls(**text.both())

    @property
    def text(self) -> Text:
        return Text("base.stored", en=self.en, zh=self.zh)


class LastCheck(Struct, frozen=True):
    time: float
    version: str
    dsh: str
    verdict: Literal["pass", "fail", "partial"]
    stage: str | None
    cause: StoredText | None
    not_run: tuple[str, ...]
    files: str = ""
    """The stamp of the code that was tried. Without one, the version must do."""
    beside: str = ""
    """The key of the rest of the profile, and of the runtime."""
    overruled: bool = False
    """The user let it in although it had not passed."""


class SetAside(Struct, frozen=True):
    name: str
    time: float
    cause: StoredText
    file: str | None = None
    """For a row, the patch file in which it now stands as a comment."""
    position: int = 0
    """For a bundle, where it stood in the list."""
    id: int = 0


class Run(Struct, frozen=True):
    """The last start of a profile that completed a turn."""

    time: float
    versions: dict[str, str]
    idle: dict[str, str]
    """The plugins with a row that was not running, and that row."""


class Records:
    def __init__(self, store: Store) -> None:
        self._store = store

    def recall(self, key: str, kind: type[T]) -> T | None:
        for (value,) in self._store.read(SCHEMA, "SELECT value FROM plugin_cache WHERE key = ?", (key,)):
            try:
                return msgspec.json.decode(value, type=kind)
            except msgspec.DecodeError:
                break
        return None

    def remember(self, key: str, value: object) -> None:
        newest = "SELECT key FROM plugin_cache ORDER BY time DESC LIMIT ?"
        with self._store.write(SCHEMA) as db:
            db.execute("REPLACE INTO plugin_cache VALUES (?, ?, ?)", (key, time.time(), msgspec.json.encode(value)))
            db.execute(f"DELETE FROM plugin_cache WHERE key NOT IN ({newest})", (_CACHED,))

    def checks(self, profile: str) -> dict[str, LastCheck]:
        rows = self._store.read(SCHEMA, "SELECT name, value FROM plugin_checks WHERE profile = ?", (profile,))
        return {name: msgspec.json.decode(value, type=LastCheck) for name, value in rows}

    def checked(self, profile: str, name: str, check: LastCheck | None) -> None:
        with self._store.write(SCHEMA) as db:
            db.execute("DELETE FROM plugin_checks WHERE profile = ? AND name = ?", (profile, name))
            if check:
                db.execute("INSERT INTO plugin_checks VALUES (?, ?, ?)", (profile, name, msgspec.json.encode(check)))

    def aside(self, profile: str) -> list[SetAside]:
        rows = self._store.read(SCHEMA, "SELECT id, value FROM plugin_aside WHERE profile = ? ORDER BY id", (profile,))
        return [msgspec.structs.replace(msgspec.json.decode(value, type=SetAside), id=id) for id, value in rows]

    def set_aside(self, profile: str, entry: SetAside) -> int:
        with self._store.write(SCHEMA) as db:
            values = (profile, msgspec.json.encode(entry))
            return db.execute("INSERT INTO plugin_aside (profile, value) VALUES (?, ?)", values).lastrowid or 0

    def forget_aside(self, id: int) -> None:
        with self._store.write(SCHEMA) as db:
            db.execute("DELETE FROM plugin_aside WHERE id = ?", (id,))

    def last_run(self, profile: str) -> Run | None:
        rows = self._store.read(SCHEMA, "SELECT value FROM plugin_runs WHERE profile = ?", (profile,))
        return msgspec.json.decode(rows[0][0], type=Run) if rows else None

    def ran(self, profile: str, run: Run) -> None:
        with self._store.write(SCHEMA) as db:
            db.execute("REPLACE INTO plugin_runs VALUES (?, ?)", (profile, msgspec.json.encode(run)))
