"""The record of decisions, written behind the verdict. What the user was shown is kept as shown, redacted."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Literal

import msgspec
from msgspec import Struct, field

from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.host import Link, publish, tell
from dsh_reins.dsh.host.model import Cost
from dsh_reins.errors import Problem
from dsh_reins.locale import Text
from dsh_reins.redact import excerpt, redact
from dsh_reins.review.audit import unchecked
from dsh_reins.review.audit.logged_calls import in_full
from dsh_reins.review.policy.settings import Rule
from dsh_reins.review.settings import ReviewerSettings
from dsh_reins.store import Schema, Store

SCHEMA = Schema(
    "audit",
    (
        "CREATE TABLE audit (id INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT NOT NULL, allowed INTEGER NOT NULL,"
        " decider TEXT NOT NULL, rule TEXT NOT NULL, requests INTEGER NOT NULL, prompt_bytes INTEGER NOT NULL,"
        " detail BLOB NOT NULL)",
        "CREATE INDEX audit_session ON audit (session)",
        "ALTER TABLE audit ADD COLUMN tokens INTEGER NOT NULL DEFAULT 0",
    ),
)
_WAITING = 1000
_GIVE_WAY_SECONDS = 0.002

Decider = Literal["rules", "guard", "model", "user", "nobody"]
Undecided = Literal["unanswered", "unavailable", "stopped", "unchecked", "unprepared"]
"""Why nobody decided: the question timed out, could not be put, or ended with the turn; the worker was down; or a
step such as the checkpoint could not make the call safe."""
MOST_ROWS = 1000
"""In one listing."""

Only = Literal["all", "reviewed", "refused"]
Words = dict[str, str]
_LOCAL = ("rules", "guard")
_FILTERS = {
    "all": "1",
    "reviewed": f"decider NOT IN {_LOCAL}",
    "refused": "NOT allowed",
    "notable": f"(decider NOT IN {_LOCAL} OR NOT allowed)",
}


class Outcome(Struct, frozen=True):
    allowed: bool
    by: Decider
    notes: tuple[Text, ...] = ()
    """What happened after the local rules had spoken."""
    undecided: Undecided = "unanswered"
    holds_once: bool = False
    """It was approved after the question was missed, so its code is reviewed again next time."""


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
    notes: list[Words]
    arguments: str | None
    """None for a call that was allowed at once, or never checked: DSH's own log has its arguments."""
    undecided: Undecided = "unanswered"
    widened_to: str = ""
    """The sandbox mode with which it was allowed to run."""
    kind: tuple[Rule, ...] = ()
    """The rules that were offered for calls like it."""
    is_connection: bool = False
    """What was decided is not the call, but a host or a local service that it tried to reach."""


class Entry(Struct, frozen=True):
    id: int
    session: str
    allowed: bool
    by: Decider
    rule: str
    requests: int
    tokens: int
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
    tokens: int
    reviewed_for: list[RuleCount]

    def describe(self) -> Text:
        counts = {"calls": self.calls, "allowed": self.allowed, "refused": self.refused}
        return Text("review.totals", **counts, made=self.model_calls, saved=self.model_calls_saved, tokens=self.tokens)


class Decided(Struct, frozen=True):
    call: Call
    rule: str
    reason: Text
    outcome: Outcome
    began: float
    ended: float
    cost: Cost = field(default_factory=Cost)
    kind: tuple[Rule, ...] = ()
    connection: str = ""
    """What the call tried to reach, if that is what was decided."""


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
            for refused in unchecked.take(self._store.path.with_name(unchecked.FOLDER)):
                self._unwritten.append(_row(_never_checked(refused), with_arguments=False))
            while self._decided:
                self._unwritten.append(_row(self._decided.popleft(), bool(settings and settings.audit_arguments)))
            if self._unwritten:
                self._write(settings.audit_entries if settings else None)

    def entries(self, sessions: Sequence[str] | None, only: Only | Literal["notable"], limit: int) -> list[Entry]:
        """The newest first. `sessions` are top-level ones; None for all."""
        where = f"{_among(sessions)} AND {_FILTERS[only]} ORDER BY id DESC LIMIT ?"
        return self._select(where, (*(sessions or ()), limit))

    def entry(self, number: int) -> Entry | None:
        return next(iter(self._select("id = ?", (number,))), None)

    def stats(self, sessions: Sequence[str] | None) -> Stats:
        self.flush()
        sql = (
            "SELECT allowed, decider, rule, count(*), sum(requests), sum(requests = 0), sum(prompt_bytes), sum(tokens)"
            f" FROM audit WHERE {_among(sessions)} GROUP BY 1, 2, 3"
        )
        by = dict.fromkeys(("rules", "guard", "model", "user", "nobody"), 0)
        rules: dict[str, int] = {}
        allowed = requests = saved = size = tokens = 0
        for passed, decider, rule, calls, asked, unasked, sent, spent in self._store.read(SCHEMA, sql, sessions or ()):
            by[decider] += calls
            tokens += spent
            allowed, requests, saved, size = allowed + passed * calls, requests + asked, saved + unasked, size + sent
            if decider not in _LOCAL:
                rules[rule] = rules.get(rule, 0) + calls
        ranked = [RuleCount(*pair) for pair in sorted(rules.items(), key=lambda pair: -pair[1])]
        total = sum(by.values())
        return Stats(total, allowed, total - allowed, by, requests, saved, size, tokens, ranked)

    def refusals(self, sessions: Sequence[str]) -> dict[str, int]:
        self.flush()
        sql = f"SELECT session, count(*) FROM audit WHERE {_among(sessions)} AND NOT allowed GROUP BY 1"
        return dict(self._store.read(SCHEMA, sql, sessions))

    def _select(self, where: str, values: Sequence[object]) -> list[Entry]:
        self.flush()
        sql = f"SELECT id, session, allowed, decider, rule, requests, tokens, detail FROM audit WHERE {where}"
        return [
            Entry(number, session, bool(allowed), by, rule, requests, tokens, msgspec.json.decode(detail, type=Detail))
            for number, session, allowed, by, rule, requests, tokens, detail in self._store.read(SCHEMA, sql, values)
        ]

    def _write_soon(self) -> None:
        time.sleep(_GIVE_WAY_SECONDS)  # Until the verdict has been sent.
        self.flush()

    def _write(self, keep: int | None) -> None:
        try:
            with self._store.write(SCHEMA) as db:
                db.executemany("INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", self._unwritten)
                if keep:
                    db.execute("DELETE FROM audit WHERE id <= (SELECT max(id) FROM audit) - ?", (keep,))
        except Problem as problem:
            self.fault = problem
            tell(self._link, Text("review.narrowed", problem=problem.text), "fail")
        else:
            self.fault = None
            self._unwritten.clear()
            publish(self._link, "review")


def _never_checked(refused: unchecked.Unchecked) -> Decided:
    outcome = Outcome(False, "nobody", undecided="unchecked")
    return Decided(refused.call, "unchecked", stored(refused.why), outcome, refused.time, refused.time)


def stored(words: Words) -> Text:
    return Text("base.stored", **words)


def _among(sessions: Sequence[str] | None) -> str:
    return "1" if sessions is None else f"session IN ({', '.join('?' * len(sessions))})"


def _row(decided: Decided, with_arguments: bool) -> tuple[object, ...]:
    call, outcome, cost = decided.call, decided.outcome, decided.cost
    is_routine = outcome.allowed and outcome.by in _LOCAL and not decided.connection
    is_left_to_the_log = outcome.undecided == "unchecked" or (is_routine and not with_arguments)
    detail = Detail(
        time=decided.began * 1000,
        milliseconds=round((decided.ended - decided.began) * 1000, 2),
        caller=call.session,
        call_id=call.call_id,
        tool=excerpt(call.tool, 120),
        cwd=call.cwd,
        workspace=call.workspace,
        sandbox=call.sandbox,
        reason=decided.reason.both(),
        notes=[note.both() for note in outcome.notes],
        arguments=None if is_left_to_the_log else decided.connection or in_full(call.tool, call.arguments),
        undecided=outcome.undecided,
        is_connection=bool(decided.connection),
        widened_to=call.escalation if outcome.allowed and not decided.connection else "",
        kind=tuple(decided.kind) if not any(map(holds_secret, decided.kind)) else (),
    )
    head = (call.top_session, outcome.allowed, outcome.by, decided.rule)
    return (*head, cost.requests, cost.prompt_bytes, msgspec.json.encode(detail), cost.tokens)


def holds_secret(rule: Rule) -> bool:
    """Such a rule is never offered: it would be shown and stored."""
    return redact(rule.command) != rule.command
