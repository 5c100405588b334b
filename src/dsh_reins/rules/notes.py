"""What we store for a chain: the user's edits, the places that the model pass quoted, and a spare of each rule."""

from collections.abc import Iterable
from typing import NamedTuple

from dsh_reins.store import Schema, Store

SCHEMA = Schema(
    "rules",
    (
        "CREATE TABLE rule_notes (id INTEGER PRIMARY KEY AUTOINCREMENT, chain TEXT NOT NULL, kind TEXT NOT NULL,"
        " message TEXT NOT NULL, start INTEGER NOT NULL, stop INTEGER NOT NULL, text TEXT NOT NULL)",
        "CREATE INDEX rule_notes_chain ON rule_notes (chain)",
    ),
)
_INSERT = "INSERT INTO rule_notes (chain, kind, message, start, stop, text) VALUES (?, ?, ?, ?, ?, ?)"
BY_USER = ("added", "edited", "dropped")


class Note(NamedTuple):
    kind: str
    """By the user: `added`, `edited` or `dropped`. By the model pass: `quoted`, `lifted` (`text` is the id of the
    message that lifts it) or `read` (the last message that it has read). And `kept`: a rule's redacted words, for
    the day that its session's log is gone; `message` is then that session. And `forked`: the notes that a fork
    inherits have been copied."""
    message: str = ""
    start: int = 0
    stop: int = 0
    text: str = ""
    id: int = 0


class Notes:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, chain: str) -> list[Note]:
        sql = "SELECT kind, message, start, stop, text, id FROM rule_notes WHERE chain = ? ORDER BY id"
        return [Note(*row) for row in self._store.read(SCHEMA, sql, (chain,))]

    def change(self, chain: str, add: Iterable[Note] = (), remove: Iterable[Note] = ()) -> None:
        with self._store.write(SCHEMA) as db:
            db.executemany("DELETE FROM rule_notes WHERE id = ?", [(note.id,) for note in remove])
            db.executemany(_INSERT, [(chain, *note[:5]) for note in add])

    def inherit(self, chain: str, notes: Iterable[Note]) -> None:
        """Once, even if two processes try."""
        with self._store.write(SCHEMA) as db:
            if not db.execute("SELECT 1 FROM rule_notes WHERE chain = ? AND kind = 'forked'", (chain,)).fetchone():
                db.executemany(_INSERT, [(chain, *note[:5]) for note in (*notes, Note("forked"))])

    def reword(self, note: Note, text: str) -> None:
        with self._store.write(SCHEMA) as db:
            db.execute("UPDATE rule_notes SET text = ? WHERE id = ?", (text, note.id))
