"""What we keep of each aside. Its messages are in DSH's own log."""

from msgspec import Struct
from msgspec.structs import astuple

from dsh_reins.errors import Refused
from dsh_reins.store import Schema, Store

SCHEMA = Schema(
    "aside",
    (
        "CREATE TABLE asides (id TEXT PRIMARY KEY, parent TEXT NOT NULL, turn INTEGER NOT NULL, title TEXT NOT NULL,"
        " created REAL NOT NULL, archived INTEGER NOT NULL, quote TEXT NOT NULL, node TEXT NOT NULL,"
        " occurrence INTEGER NOT NULL)",
    ),
)


class Aside(Struct, frozen=True):
    id: str
    parent: str
    turn: int
    """The last of the parent's turns that it inherited; 0 if there was none."""
    title: str
    created: float
    archived: bool = False
    quote: str = ""
    """The asked-about text, redacted."""
    node: str = ""
    """The page's key for the message that holds the quote."""
    occurrence: int = 0
    """How often the quote appears earlier in that message."""


class Records:
    def __init__(self, store: Store) -> None:
        self._store = store

    def find(self, aside: str) -> Aside | None:
        return next(iter(self._where("id = ?", aside)), None)

    def before_any_turn(self) -> list[Aside]:
        """Those that inherited nothing, oldest first."""
        return self._where("turn = 0")

    def get(self, aside: str) -> Aside:
        if found := self.find(aside):
            return found
        raise Refused("aside.unknown", aside=aside)

    def put(self, aside: Aside) -> None:
        with self._store.write(SCHEMA) as db:
            db.execute("REPLACE INTO asides VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", astuple(aside))

    def drop(self, aside: str) -> None:
        with self._store.write(SCHEMA) as db:
            db.execute("DELETE FROM asides WHERE id = ?", (aside,))

    def _where(self, condition: str, *values: str) -> list[Aside]:
        rows = self._store.read(SCHEMA, f"SELECT * FROM asides WHERE {condition} ORDER BY created", values)
        return [
            Aside(session, parent, turn, title, created, bool(archived), *mark)
            for session, parent, turn, title, created, archived, *mark in rows
        ]
