"""Changes that happened to a path although a rule protects it. The user and the agent both hear of each."""

import os
import threading
import time
from collections.abc import Callable, Sequence

from cachetools import LRUCache

from dsh_reins.attention import Action, Item
from dsh_reins.call_steps import Amendment, Cleared, Preparation
from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.host import Link, publish, tell
from dsh_reins.locale import Text
from dsh_reins.redact import redact
from dsh_reins.rules.enforcing import broken_by, guards_paths
from dsh_reins.rules.rule import Book
from dsh_reins.store import Schema, Store

SCHEMA = Schema(
    "rule_breaches",
    (
        "CREATE TABLE rule_breaches (id INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT NOT NULL, time REAL NOT NULL,"
        " rule TEXT NOT NULL, paths TEXT NOT NULL, more INTEGER NOT NULL, UNIQUE (session, rule, paths))",
    ),
)
PATHS_SHOWN = 3
_LISTED = 50


class Breaches:
    def __init__(self, store: Store, link: Link, changed_by: Callable[[Call], Sequence[str]]) -> None:
        self._store, self._link, self._changed_by = store, link, changed_by
        self._approved: LRUCache[int, frozenset[str]] = LRUCache(256)
        """For each call under way, the files that it named when it was approved."""
        self._lock = threading.Lock()

    def watch(self, cleared: Cleared, book: Book) -> Preparation:
        if not guards_paths(book):
            return Preparation()
        named = (effect.target for effect in cleared.effects if effect.kind in ("write", "delete") and cleared.approved)
        with self._lock:
            self._approved[cleared.call.ticket] = frozenset(map(os.path.normpath, named))
        return Preparation(wants="ending")

    def report(self, call: Call, book: Book) -> Amendment:
        with self._lock:
            approved = self._approved.pop(call.ticket, frozenset())
        changed = [path for path in self._changed_by(call) if os.path.normpath(path) not in approved]
        notes = []
        for rule, paths in broken_by(book, changed, call.workspace):
            shown = ", ".join(path.removeprefix(os.path.join(call.workspace, "")) for path in paths[:PATHS_SHOWN])
            row = (redact(rule.text), redact(shown), max(0, len(paths) - PATHS_SHOWN))
            tell(self._link, _text(*row))
            notes.append(
                f"That call changed {shown}, against this standing rule: {rule.text}\n"
                "The user has been told. Make no further change there, and mention it in your reply."
            )
            with self._store.write(SCHEMA) as db:
                db.execute(
                    "REPLACE INTO rule_breaches VALUES (NULL, ?, ?, ?, ?, ?)", (call.top_session, time.time(), *row)
                )
            publish(self._link, "attention")
        return Amendment(tuple(notes))

    def attention(self) -> list[Item]:
        sql = "SELECT id, session, time, rule, paths, more FROM rule_breaches ORDER BY id DESC LIMIT ?"
        return [
            Item(
                id=f"rules-{number}",
                kind="changes",
                session=session,
                time=when,
                text=_text(*row),
                actions=(Action(Text("rules.dismiss"), "rules.dismiss", {"id": number}),),
            )
            for number, session, when, *row in self._store.read(SCHEMA, sql, (_LISTED,))
        ]

    def dismiss(self, number: int) -> None:
        with self._store.write(SCHEMA) as db:
            db.execute("DELETE FROM rule_breaches WHERE id = ?", (number,))
        publish(self._link, "attention")


def _text(rule: str, paths: str, more: int) -> Text:
    return Text("rules.breach", rule=rule, paths=Text("rules.more_paths", paths=paths, count=more) if more else paths)
