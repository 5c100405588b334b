"""Questions to the user: those that wait, those that were missed, and approvals given afterwards."""

import os
import time
from typing import Literal

import msgspec
import psutil
from msgspec import Struct

from dsh_reins.attention import Action, Item
from dsh_reins.errors import Refused
from dsh_reins.lineage import Lineage
from dsh_reins.locale import Text
from dsh_reins.redact import excerpt
from dsh_reins.review.audit.record import Words, stored
from dsh_reins.store import Schema, Store

SCHEMA = Schema(
    "approvals",
    (
        "CREATE TABLE approvals (id INTEGER PRIMARY KEY AUTOINCREMENT, chain TEXT NOT NULL, fingerprint TEXT NOT NULL,"
        " state TEXT NOT NULL, until REAL NOT NULL, worker INTEGER NOT NULL, question BLOB NOT NULL,"
        " UNIQUE (chain, fingerprint))",
    ),
)
GIVEN_SECONDS = 86_400
"""An approval that the agent has not used by then lapses."""
_KEPT_SECONDS = 30 * 86_400
_ITEM_CHARS = 300

State = Literal["waiting", "missed", "given", "dismissed"]


class Question(Struct, frozen=True):
    """As it was shown, redacted."""

    session: str
    time: float
    tool: str
    action: str
    reason: Words


class Approval(Struct, frozen=True):
    id: int
    state: State
    question: Question

    def item(self) -> Item:
        asked = self.question
        words = {"action": excerpt(asked.action or asked.tool, _ITEM_CHARS), "reason": stored(asked.reason)}
        actions = (
            Action(Text("review.give"), "review.approve", {"id": self.id}, f"review approve {self.id}"),
            Action(Text("review.dismiss"), "review.dismiss", {"id": self.id}, f"review dismiss {self.id}"),
        )
        waits = self.state == "waiting"
        return Item(
            id=f"review-{self.state}-{self.id}-{asked.time}",
            kind="question" if waits else "refused",
            session=asked.session,
            time=asked.time,
            text=Text(f"review.item_{self.state}", **words),
            actions=() if waits else actions,
        )


class Approvals:
    def __init__(self, store: Store, lineage: Lineage) -> None:
        self._store = store
        self._lineage = lineage

    def ask(self, fingerprint: str, question: Question, seconds: float) -> Approval:
        """It counts as missed once the time is up or this process has ended, so nothing need mark it.

        Asked again, a question keeps its number: the user may have just read it.
        """
        now = time.time()
        row = (self._lineage.origin(question.session), fingerprint, now + seconds, os.getpid())
        with self._store.write(SCHEMA) as db:
            db.execute("DELETE FROM approvals WHERE until < ?", (now - _KEPT_SECONDS,))
            sql = (
                "REPLACE INTO approvals VALUES ((SELECT id FROM approvals WHERE chain = ? AND fingerprint = ?),"
                " ?, ?, 'waiting', ?, ?, ?)"
            )
            number = db.execute(sql, (*row[:2], *row, msgspec.json.encode(question))).lastrowid
        return Approval(number or 0, "waiting", question)

    def settle(self, session: str, fingerprint: str) -> None:
        """The call has been decided, so no question about it is open."""
        if self.state_of(session, fingerprint):
            with self._store.write(SCHEMA) as db:
                sql = "DELETE FROM approvals WHERE chain = ? AND fingerprint = ?"
                db.execute(sql, (self._lineage.origin(session), fingerprint))

    def take(self, session: str, fingerprint: str) -> bool:
        """Use up the approval of this very call, if it has one."""
        if self.state_of(session, fingerprint) != "given":
            return False
        with self._store.write(SCHEMA) as db:
            sql = "DELETE FROM approvals WHERE chain = ? AND fingerprint = ? AND state = 'given'"
            return db.execute(sql, (self._lineage.origin(session), fingerprint)).rowcount == 1

    def state_of(self, session: str, fingerprint: str) -> State | None:
        found = self._select("chain = ? AND fingerprint = ?", self._lineage.origin(session), fingerprint)
        return found[0].state if found else None

    def mark(self, number: int, state: State) -> Approval:
        until = time.time() + (GIVEN_SECONDS if state == "given" else 0)
        with self._store.write(SCHEMA) as db:
            db.execute("UPDATE approvals SET state = ?, until = ? WHERE id = ?", (state, until, number))
        return self.numbered(number)

    def numbered(self, number: int) -> Approval:
        if not (found := self._select("id = ?", number)):
            raise Refused("review.no_question", number=number)
        return found[0]

    def listed(self, session: str | None) -> list[Approval]:
        """Of one session's chain, or of all. The oldest first."""
        return self._select("1") if session is None else self._select("chain = ?", self._lineage.origin(session))

    def _select(self, where: str, *values: object) -> list[Approval]:
        sql = f"SELECT id, state, until, worker, question FROM approvals WHERE {where} ORDER BY id"
        return [
            Approval(number, _state_now(state, until, worker), msgspec.json.decode(question, type=Question))
            for number, state, until, worker, question in self._store.read(SCHEMA, sql, values)
        ]


def _state_now(state: State, until: float, worker: int) -> State:
    lapsed = state in ("waiting", "given") and until < time.time()
    return "missed" if lapsed or (state == "waiting" and not psutil.pid_exists(worker)) else state
