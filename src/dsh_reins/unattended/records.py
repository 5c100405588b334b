"""What is stored of runs, and of the matters that they leave for the user."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import msgspec
import psutil
from msgspec import Struct

from dsh_reins.attention import Kind
from dsh_reins.dsh.host.unattended import Question
from dsh_reins.locale import Text
from dsh_reins.store import Schema, Store

SCHEMA = Schema(
    "unattended",
    (
        "CREATE TABLE runs (chain TEXT PRIMARY KEY, touched REAL NOT NULL, active INTEGER NOT NULL, run BLOB NOT NULL)",
        "CREATE INDEX runs_touched ON runs (touched)",
        "CREATE INDEX runs_active ON runs (active) WHERE active",
        "CREATE TABLE matters (id TEXT PRIMARY KEY, chain TEXT NOT NULL, time REAL NOT NULL, matter BLOB NOT NULL)",
        "CREATE INDEX matters_chain ON matters (chain)",
        "CREATE TABLE notices (number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE, time REAL, notice BLOB)",
        "CREATE TABLE absence (since REAL NOT NULL)",
    ),
)
KEPT_DAYS = 30
"""For matters and notices. A run's counts are kept for good, since a limit depends on them."""
_CLOCK_SLACK = 5

Measure = Literal["time", "steps", "tokens"]
State = Literal["working", "retrying", "waiting", "paused", "error", "interrupted", "stopped", "finished", "unknown"]


class Limit(Struct, frozen=True):
    amount: float | None = None
    """None follows the settings, and 0 is no limit."""
    start: float = 0
    """How much had been used when it was set or last extended."""


class Run(Struct, kw_only=True):
    """The work of one handoff chain, with its subagents."""

    chain: str
    session: str
    title: str = ""
    folder: str = ""
    state: State = "finished"
    in_reins_mode: bool = True
    dsh: int = 0
    """The process that is running it; 0 while it rests."""
    began: float = 0
    touched: float = 0
    seconds: float = 0
    steps: int = 0
    tokens: int = 0
    goal_armed: bool = False
    is_asking: bool = False
    """It has taken no step since its question began to wait, so its time stands still."""
    limits: dict[Measure, Limit] = {}

    def used(self, measure: Measure) -> float:
        return {"time": self.seconds, "steps": self.steps, "tokens": self.tokens}[measure]

    def touch(self) -> None:
        now = time.time()
        if self.dsh and not self.is_asking:
            self.seconds += max(now - self.touched, 0)
        self.touched = now

    @property
    def is_orphaned(self) -> bool:
        """Its DSH has gone without a word. A process that began after its last report only has the same id."""
        if not self.dsh:
            return False
        try:
            process = psutil.Process(self.dsh)
            return process.status() == psutil.STATUS_ZOMBIE or process.create_time() > self.touched + _CLOCK_SLACK
        except psutil.Error:
            return True


class Matter(Struct, kw_only=True):
    """Something of ours that needs the user, in the words that they were shown."""

    id: str
    chain: str
    kind: Kind
    time: float
    words: dict[str, str]
    resumable: bool = False
    """The run has stopped for it, and it is over once the run goes on."""
    call_id: str = ""
    questions: tuple[Question, ...] = ()
    """Those that can be answered from the page."""
    is_waiting: bool = False
    dismissed: bool = False

    @property
    def text(self) -> Text:
        return Text("base.stored", **self.words)


def matter_id(*about: object) -> str:
    return f"unattended-{hashlib.sha256(repr(about).encode()).hexdigest()[:10]}"


class Records:
    def __init__(self, store: Store) -> None:
        self._store = store

    def run(self, chain: str) -> Run | None:
        return next(iter(self._runs("WHERE chain = ?", chain)), None)

    def recent_runs(self, count: int) -> list[Run]:
        return self._runs("ORDER BY touched DESC LIMIT ?", count)

    def active_runs(self) -> list[Run]:
        return self._runs("WHERE active")

    @contextmanager
    def editing(self, chain: str) -> Iterator[Run]:
        """One transaction, which any write inside it joins."""
        with self._store.write(SCHEMA) as db:
            run = self.run(chain) or Run(chain=chain, session=chain, touched=time.time())
            yield run
            row = (chain, run.touched, bool(run.dsh), msgspec.json.encode(run))
            db.execute("REPLACE INTO runs VALUES (?, ?, ?, ?)", row)

    def matters(self) -> list[Matter]:
        return self._matters("WHERE time > ? ORDER BY time DESC", oldest_kept())

    def matters_of(self, chain: str) -> list[Matter]:
        return self._matters("WHERE chain = ?", chain)

    def matter(self, id: str) -> Matter | None:
        return next(iter(self._matters("WHERE id = ?", id)), None)

    def save(self, matter: Matter) -> None:
        with self._store.write(SCHEMA) as db:
            row = (matter.id, matter.chain, matter.time, msgspec.json.encode(matter))
            db.execute("REPLACE INTO matters VALUES (?, ?, ?, ?)", row)
            db.execute("DELETE FROM matters WHERE time < ?", (oldest_kept(),))

    def close(self, id: str) -> bool:
        """Whether it was still open."""
        with self._store.write(SCHEMA) as db:
            return db.execute("DELETE FROM matters WHERE id = ?", (id,)).rowcount > 0

    def is_away(self) -> bool:
        return bool(self._store.read(SCHEMA, "SELECT since FROM absence"))

    def set_away(self, away: bool) -> None:
        if away != self.is_away():
            with self._store.write(SCHEMA) as db:
                db.execute("DELETE FROM absence")
                if away:
                    db.execute("INSERT INTO absence VALUES (?)", (time.time(),))

    def _runs(self, clause: str, *values: object) -> list[Run]:
        rows = self._store.read(SCHEMA, f"SELECT run FROM runs {clause}", values)
        return [msgspec.json.decode(data, type=Run) for (data,) in rows]

    def _matters(self, clause: str, *values: object) -> list[Matter]:
        rows = self._store.read(SCHEMA, f"SELECT matter FROM matters {clause}", values)
        return [msgspec.json.decode(data, type=Matter) for (data,) in rows]


def oldest_kept() -> float:
    return time.time() - KEPT_DAYS * 86_400
