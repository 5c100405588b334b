"""Which turns are running, in any process, and what an agent has yet to be told."""

import os
import time
from collections.abc import Collection, Sequence

from dsh_reins.checkpoints import states
from dsh_reins.checkpoints.folders import Folders
from dsh_reins.checkpoints.tables import SCHEMA


class Turns:
    def __init__(self, folders: Folders) -> None:
        self._store, self._owners = folders.store, folders.owners
        self._running: dict[str, int] = {}
        """This process's own, which stay true even if the store cannot be written."""

    def begin(self, session: str, turn: int, root: str, request: str) -> None:
        self._running[session], owner = turn, self._owners.me()
        with self._store.write(SCHEMA) as db:
            db.execute(
                "INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET owner = excluded.owner",
                (session, turn, os.fsencode(root), time.time(), owner, request),
            )
            db.execute("UPDATE folders SET used = ? WHERE root = ?", (time.time(), os.fsencode(root)))

    def end(self, session: str) -> None:
        """Quick. `record_end` tells the other processes."""
        self._running.pop(session, None)

    def record_end(self, session: str, turn: int) -> None:
        with self._store.write(SCHEMA) as db:
            db.execute("UPDATE turns SET owner = '' WHERE session = ? AND turn <= ?", (session, turn))

    def latest(self, session: str) -> int:
        """A subagent may go on working after the turn that started it."""
        if turn := self._running.get(session):
            return turn
        rows = self._store.read(SCHEMA, "SELECT max(turn) FROM turns WHERE session = ?", (session,))
        return sum(turn or 0 for (turn,) in rows)

    def requests(self, session: str) -> dict[int, str]:
        return dict(self._store.read(SCHEMA, "SELECT turn, request FROM turns WHERE session = ?", (session,)))

    def running_in(self, roots: Collection[str], sessions: Sequence[str]) -> str | None:
        """A session that is one of these or works in one of those folders, and is in a turn."""
        sql = "SELECT session, turn, root, owner FROM turns WHERE owner != ''"
        for session, turn, root, owner in self._store.read(SCHEMA, sql):
            lives = self._running.get(session) == turn if self._owners.is_me(owner) else self._owners.lives(owner)
            if lives and (session in sessions or any(_overlap(os.fsdecode(root), each) for each in roots)):
                return str(session)
        return None

    def add_news(self, chain: str, text: str) -> None:
        with self._store.write(SCHEMA) as db:
            db.execute("INSERT INTO news VALUES (NULL, ?, ?, ?)", (chain, time.time(), text))

    def news(self, chain: str) -> list[tuple[int, str]]:
        return self._store.read(SCHEMA, "SELECT id, text FROM news WHERE chain = ? ORDER BY id", (chain,))

    def told(self, chain: str, through: int) -> None:
        with self._store.write(SCHEMA) as db:
            db.execute("DELETE FROM news WHERE chain = ? AND id <= ?", (chain, through))


def _overlap(one: str, other: str) -> bool:
    return states.relative(one, other) is not None or states.relative(other, one) is not None
