"""The record of decisions. It is written behind the verdict, and holds no arguments unless the user asks for them."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.host import Link, publish, tell
from dsh_reins.errors import Problem
from dsh_reins.locale import Text
from dsh_reins.redact import excerpt
from dsh_reins.review.audit.logged_calls import summary
from dsh_reins.review.model.reviewer import Cost
from dsh_reins.review.policy.assessment import Assessment
from dsh_reins.review.settings import ReviewerSettings
from dsh_reins.store import Schema, Store

SCHEMA = Schema(
    "audit",
    (
        "CREATE TABLE audit (id INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT NOT NULL, allowed INTEGER NOT NULL,"
        " decider TEXT NOT NULL, rule TEXT NOT NULL, requests INTEGER NOT NULL, prompt_bytes INTEGER NOT NULL,"
        " detail BLOB NOT NULL)",
        "CREATE INDEX audit_session ON audit (session)",
    ),
)
ARGUMENT_CHARS = 2000
_WAITING = 1000
_GIVE_WAY_SECONDS = 0.002

Decider = Literal["rules", "guard", "model", "user", "nobody"]
MOST_ROWS = 1000
"""In one listing."""

Only = Literal["all", "reviewed", "refused"]
Words = dict[str, str]
_LOCAL = ("rules", "guard")
_FILTERS = {"all": "1", "reviewed": f"decider NOT IN {_LOCAL}", "refused": "NOT allowed"}


class Outcome(Struct, frozen=True):
    allowed: bool
    by: Decider
    notes: tuple[Text, ...] = ()
    """What happened after the local rules had spoken."""


class Detail(Struct, frozen=True):
    time: float
    """When the check began, in milliseconds since the epoch."""
    milliseconds: float
    caller: str
    """The session that made the call: for a subagent, its own."""
    call_id: str
    tool: str
    cwd: str
    workspace: str
    sandbox: str
    reason: Words
    """With `…` for whatever it quoted from the call."""
    notes: list[Words]
    arguments: str | None


class Entry(Struct, frozen=True):
    id: int
    session: str
    allowed: bool
    by: Decider
    rule: str
    requests: int
    detail: Detail

    @property
    def local(self) -> bool:
        return self.by in _LOCAL


class RuleCount(Struct, frozen=True):
    rule: str
    calls: int


class Stats(Struct, frozen=True):
    calls: int
    allowed: int
    refused: int
    by: dict[str, int]
    model_calls: int
    model_calls_saved: int
    """The calls settled with no model, each of which costs a review-everything gate one request."""
    prompt_bytes: int
    reviewed_for: list[RuleCount]

    def describe(self) -> Text:
        counts = {"calls": self.calls, "allowed": self.allowed, "refused": self.refused}
        return Text("review.totals", **counts, made=self.model_calls, saved=self.model_calls_saved)


class Decided(Struct, frozen=True):
    call: Call
    found: Assessment
    outcome: Outcome
    cost: Cost
    began: float
    ended: float


class Audit:
    def __init__(self, store: Store, link: Link, settings: Callable[[], ReviewerSettings]) -> None:
        """Give it a Store of its own: verdicts must not queue behind its writes."""
        self._store = store
        self._link = link
        self._settings = settings
        self._decided: deque[Decided] = deque()
        self._unwritten: deque[tuple[object, ...]] = deque(maxlen=_WAITING)
        self._writing = threading.Lock()
        self._due = False
        self.fault: Problem | None = None
        """Why the last write failed. Its entries wait for the next."""

    def record(self, decided: Decided) -> None:
        self._decided.append(decided)
        if not self._due:
            self._due = True
            self._link.spawn(self._write_soon)

    def flush(self) -> None:
        with self._writing:
            self._due = False
            try:
                settings = self._settings()
            except Problem:  # The gate reports it. Until it is mended, nothing is pruned on a guess.
                settings = None
            while self._decided:
                self._unwritten.append(_row(self._decided.popleft(), bool(settings and settings.audit_arguments)))
            if self._unwritten:
                self._write(settings.audit_entries if settings else None)

    def entries(self, sessions: Sequence[str] | None, only: Only, limit: int) -> list[Entry]:
        """The newest first. `sessions` are top-level ones; None for all."""
        where = f"{_among(sessions)} AND {_FILTERS[only]} ORDER BY id DESC LIMIT ?"
        return self._select(where, (*(sessions or ()), limit))

    def entry(self, number: int) -> Entry | None:
        return next(iter(self._select("id = ?", (number,))), None)

    def stats(self, sessions: Sequence[str] | None) -> Stats:
        self.flush()
        sql = (
            "SELECT allowed, decider, rule, count(*), sum(requests), sum(requests = 0), sum(prompt_bytes)"
            f" FROM audit WHERE {_among(sessions)} GROUP BY 1, 2, 3"
        )
        by = dict.fromkeys(("rules", "guard", "model", "user", "nobody"), 0)
        rules: dict[str, int] = {}
        allowed = requests = saved = size = 0
        for passed, decider, rule, calls, asked, unasked, sent in self._store.read(SCHEMA, sql, sessions or ()):
            by[decider] += calls
            allowed, requests, saved, size = allowed + passed * calls, requests + asked, saved + unasked, size + sent
            if decider not in _LOCAL:
                rules[rule] = rules.get(rule, 0) + calls
        ranked = [RuleCount(*pair) for pair in sorted(rules.items(), key=lambda pair: -pair[1])]
        total = sum(by.values())
        return Stats(total, allowed, total - allowed, by, requests, saved, size, ranked)

    def _select(self, where: str, values: Sequence[object]) -> list[Entry]:
        self.flush()
        sql = f"SELECT id, session, allowed, decider, rule, requests, detail FROM audit WHERE {where}"
        return [
            Entry(number, session, bool(allowed), by, rule, requests, msgspec.json.decode(detail, type=Detail))
            for number, session, allowed, by, rule, requests, detail in self._store.read(SCHEMA, sql, values)
        ]

    def _write_soon(self) -> None:
        time.sleep(_GIVE_WAY_SECONDS)  # Until the verdict has been sent.
        self.flush()

    def _write(self, keep: int | None) -> None:
        try:
            with self._store.write(SCHEMA) as db:
                db.executemany("INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", self._unwritten)
                if keep:
                    db.execute("DELETE FROM audit WHERE id <= (SELECT max(id) FROM audit) - ?", (keep,))
        except Problem as problem:
            self.fault = problem
            tell(self._link, Text("review.narrowed", problem=problem.text), "fail")
        else:
            self.fault = None
            self._unwritten.clear()
            publish(self._link, "review")


def _among(sessions: Sequence[str] | None) -> str:
    return "1" if sessions is None else f"session IN ({', '.join('?' * len(sessions))})"


def _row(decided: Decided, with_arguments: bool) -> tuple[object, ...]:
    call, outcome, cost = decided.call, decided.outcome, decided.cost
    detail = Detail(
        time=decided.began * 1000,
        milliseconds=round((decided.ended - decided.began) * 1000, 2),
        caller=call.session,
        call_id=call.call_id,
        tool=excerpt(call.tool, 120),
        cwd=call.cwd,
        workspace=call.workspace,
        sandbox=call.sandbox,
        reason=_blanked(decided.found.reason).both(),
        notes=[note.both() for note in outcome.notes],
        arguments=summary(call.arguments, ARGUMENT_CHARS) if with_arguments else None,
    )
    head = (call.top_session, outcome.allowed, outcome.by, decided.found.rule)
    return (*head, cost.requests, cost.prompt_bytes, msgspec.json.encode(detail))


def _blanked(text: Text) -> Text:
    """The local rules quote the call in their parameters. The gate's own messages never do."""
    if text.key.startswith("review."):
        return text

    def blank(value: object) -> object:
        return _blanked(value) if isinstance(value, Text) else value if isinstance(value, int | float) else "…"

    return Text(text.key, **{name: blank(value) for name, value in text.params.items()})
