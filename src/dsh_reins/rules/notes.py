"""What we store for a chain: the user's edits, the places that the model pass quoted, and a copy of each rule."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import msgspec
from msgspec import Struct

from dsh_reins.errors import Refused
from dsh_reins.files import private_dir, write_atomic
from dsh_reins.rules.bans import Ban
from dsh_reins.rules.rule import Scope
from dsh_reins.store import Schema, Store

SCHEMA = Schema(
    "rules",
    (
        "CREATE TABLE rule_notes (id INTEGER PRIMARY KEY AUTOINCREMENT, chain TEXT NOT NULL, kind TEXT NOT NULL,"
        " message TEXT NOT NULL, start INTEGER NOT NULL, stop INTEGER NOT NULL, text TEXT NOT NULL)",
        "CREATE INDEX rule_notes_chain ON rule_notes (chain)",
        "ALTER TABLE rule_notes ADD COLUMN details TEXT NOT NULL DEFAULT ''",
    ),
)
_INSERT = "INSERT INTO rule_notes (chain, kind, message, start, stop, text, details) VALUES (?, ?, ?, ?, ?, ?, ?)"
_SELECT = "SELECT kind, message, start, stop, text, id, details FROM rule_notes WHERE chain = ? ORDER BY id"
BY_USER = ("added", "edited", "dropped")


class Note(NamedTuple):
    """One fact about a chain's rules. `message`, `start` and `stop` say which of the user's words it is about.

    | `kind` | Meaning |
    | added, edited, dropped | The user's change. `text` is their wording, redacted. |
    | quoted | The model lists these words as a rule. |
    | wrong | The model says that they are none. |
    | lifted | The model says that the message whose id is `text` ends the rule. |
    | judged | The model has read the message. |
    | kept | A rule's redacted words, for the day that the log of session `message` is gone. |
    | forked | The notes that a fork inherits have been copied. |
    """

    kind: str
    message: str = ""
    start: int = 0
    stop: int = 0
    text: str = ""
    id: int = 0
    details: str = ""


class Details(Struct, frozen=True, omit_defaults=True):
    bans: tuple[Ban, ...] = ()
    scope: Scope = "always"
    sealed: str = ""
    """The user's exact wording, where it holds a secret."""

    @staticmethod
    def of(note: Note) -> "Details":
        return msgspec.json.decode(note.details or "{}", type=Details)

    def stored(self) -> str:
        return msgspec.json.encode(self).decode()


class _Copy(Struct):
    notes: list[Note]
    version: int = 1


class Notes:
    """DSH's logs do not hold these, so each chain's are also in a file of their own, which outlives the state file."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._copies = store.path.with_name("rules")

    def of(self, chain: str) -> list[Note]:
        notes = [Note(*row) for row in self._store.read(SCHEMA, _SELECT, (chain,))]
        if notes == (_read(self._copy(chain), notes) or []):
            return notes
        with self._writing(chain) as db:
            return [Note(*row) for row in db.execute(_SELECT, (chain,))]

    def change(self, chain: str, add: Iterable[Note] = (), remove: Iterable[Note] = ()) -> None:
        with self._writing(chain) as db:
            db.executemany("DELETE FROM rule_notes WHERE id = ? AND chain = ?", [(note.id, chain) for note in remove])
            db.executemany(_INSERT, [(chain, *note[:5], note.details) for note in add])

    def inherit(self, chain: str, notes: Iterable[Note]) -> None:
        """Once, even if two processes try."""
        with self._writing(chain) as db:
            if not db.execute("SELECT 1 FROM rule_notes WHERE chain = ? AND kind = 'forked'", (chain,)).fetchone():
                db.executemany(_INSERT, [(chain, *note[:5], note.details) for note in (*notes, Note("forked"))])

    def put(self, chain: str, note: Note) -> None:
        """In place of the note with its id, if it has one."""
        if not note.id:
            return self.change(chain, [note])
        with self._writing(chain) as db:
            sql = "UPDATE rule_notes SET kind = ?, text = ?, details = ? WHERE id = ? AND chain = ?"
            db.execute(sql, (note.kind, note.text, note.details, note.id, chain))
        return None

    @contextmanager
    def _writing(self, chain: str) -> Iterator[sqlite3.Connection]:
        """Takes in the copy first if the state file is behind it, and renews the copy afterwards."""
        copy = self._copy(chain)
        with self._store.write(SCHEMA) as db:
            stored = [Note(*row) for row in db.execute(_SELECT, (chain,))]
            if (copied := _read(copy, stored)) is not None and copied != stored:
                db.execute("DELETE FROM rule_notes WHERE chain = ?", (chain,))
                db.executemany(_INSERT, [(chain, *note[:5], note.details) for note in copied])
            yield db
            private_dir(self._copies)
            write_atomic(copy, msgspec.json.encode(_Copy([Note(*row) for row in db.execute(_SELECT, (chain,))])))

    def _copy(self, chain: str) -> Path:
        return self._copies / f"{quote(chain, safe='')}.json"


def _read(copy: Path, stored: list[Note]) -> list[Note] | None:
    try:
        return msgspec.json.decode(copy.read_bytes(), type=_Copy).notes if copy.exists() else None
    except msgspec.DecodeError as error:
        if stored:
            return None
        raise Refused("rules.bad_copy", path=copy, error=error) from error
