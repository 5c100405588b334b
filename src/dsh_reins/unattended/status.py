"""What needs the user, then each recent session: the Reins page and `reins status`."""

import heapq
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec import Struct, structs

from dsh_reins.attention import Item
from dsh_reins.dsh import logs
from dsh_reins.dsh.events import UserMessage
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.host.unattended import Question
from dsh_reins.dsh.titles import shown_title
from dsh_reins.errors import Problem, Refused
from dsh_reins.lineage import Lineage
from dsh_reins.redact import excerpt
from dsh_reins.unattended.records import Run, State
from dsh_reins.unattended.service import Unattended

T = TypeVar("T")
RECENT_SESSIONS = 20
_LOGS_OPENED = 200


class Shown(Item, frozen=True, kw_only=True):
    title: str = ""
    """Its session's."""
    questions: tuple[Question, ...] = ()


class Session(Struct, frozen=True, kw_only=True):
    session: str
    title: str
    folder: str
    state: State = "unknown"
    time: float
    """When it last worked, in seconds since the epoch."""
    seconds: float | None = None
    """How long it has worked. The counts are None for a session that ran without Reins."""
    steps: int | None = None
    tokens: int | None = None
    files_changed: int = 0
    refusals: int = 0
    servers: tuple[int, ...] = ()
    """The ports on which what it started still listens."""


class Sources(NamedTuple):
    """What the other capabilities know. Sessions are top-level ones."""

    attention: Sequence[Callable[[], list[Item]]]
    files_changed: Callable[[Sequence[str]], Mapping[str, int]]
    refusals: Callable[[Sequence[str]], Mapping[str, int]]
    awaiting_approval: Callable[[], set[str]]
    servers: Callable[[], Sequence[tuple[str, int]]]


class Status:
    """One reading. A source that fails becomes an item, and hides no other."""

    def __init__(self, home: Home, lineage: Lineage, unattended: Unattended, sources: Sources) -> None:
        self._home = home
        self._lineage = lineage
        self._unattended = unattended
        self._sources = sources
        self._faults: dict[str, Problem] = {}

    def attention(self) -> list[Shown]:
        """Questions first, since an agent may be waiting; then the newest."""
        items = [item for source in self._sources.attention for item in self._asking(source) or ()]
        shown = [self._asking(partial(self._shown, item)) or Shown(**structs.asdict(item)) for item in items]
        shown += [
            Shown(id=f"fault-{code}", kind="error", time=0, text=fault.text) for code, fault in self._faults.items()
        ]
        return sorted(shown, key=lambda item: (item.kind != "question", -item.time))

    def dismissed(self) -> list[Shown]:
        matters = self._asking(self._unattended.records.matters) or ()
        return [self._shown(self._unattended.item_of(matter)) for matter in matters if matter.dismissed]

    def sessions(self) -> list[Session]:
        return self._asking(self._sessions) or []

    def _sessions(self) -> list[Session]:
        runs = self._unattended.records.recent_runs(RECENT_SESSIONS)
        rows = self._watched([run for run in runs if run.steps])
        if len(rows) < RECENT_SESSIONS:
            rows += self._from_logs(
                {session for run in runs for session in self._lineage.chain(run.chain)}, RECENT_SESSIONS - len(rows)
            )
        return sorted(rows, key=lambda row: -row.time)

    def _watched(self, runs: list[Run]) -> list[Session]:
        if not runs:
            return []
        chains = [self._lineage.chain(run.chain) for run in runs]
        files = self._asking(lambda: self._sources.files_changed([run.chain for run in runs])) or {}
        refusals = self._asking(lambda: self._sources.refusals([each for chain in chains for each in chain])) or {}
        servers = self._asking(self._sources.servers) or ()
        asking = self._asking(self._sources.awaiting_approval) or set()
        rows = []
        for run, chain in zip(runs, chains, strict=True):
            state = self._state(run, is_asking=not asking.isdisjoint(chain))
            if run.dsh and state != "interrupted":
                run.touch()
            row = Session(
                session=self._lineage.current(run.chain),
                title=run.title,
                folder=excerpt(run.folder, 500),
                state=state,
                time=run.touched,
                seconds=round(run.seconds, 1),
                steps=run.steps,
                tokens=run.tokens,
                files_changed=files.get(run.chain, 0),
                refusals=sum(refusals.get(session, 0) for session in chain),
                servers=tuple(sorted({port for session, port in servers if session in chain})),
            )
            rows.append(row)
        return rows

    def _state(self, run: Run, *, is_asking: bool) -> State:
        if run.is_orphaned:
            return "interrupted"
        if run.dsh and (is_asking or any(each.is_waiting for each in self._unattended.records.matters_of(run.chain))):
            return "waiting"
        return run.state

    def _from_logs(self, known: set[str], count: int) -> list[Session]:
        """Sessions from before Reins kept count, of which only the beginning is read."""
        rows: list[Session] = []
        hidden = set(known)
        for written, log in _newest_logs(self._home):
            with suppress(Problem):  # DSH does not list a log with no header either.
                header = logs.header(log)
                if header.origin is None and not header.is_seeded and header.parent_session:
                    hidden.add(header.parent_session)  # It was handed off to this one.
                if header.origin is None and header.id not in hidden and (title := _first_words(log)):
                    rows.append(Session(session=header.id, title=title, folder=excerpt(header.cwd, 500), time=written))
            if len(rows) == count:
                break
        return rows

    def _shown(self, item: Item) -> Shown:
        chain = self._lineage.origin(item.session)
        run, matter = self._unattended.records.run(chain), self._unattended.records.matter(item.id)
        return Shown(
            **structs.asdict(structs.replace(item, session=self._lineage.current(chain))),
            title=run.title if run else "",
            questions=matter.questions if matter and not matter.dismissed else (),
        )

    def _asking(self, source: Callable[[], T]) -> T | None:
        try:
            return source()
        except Problem as problem:
            self._faults[problem.code] = problem
        except OSError as error:
            self._faults["base.system"] = Refused("base.system", error=error)
        return None


def _first_words(log: Path) -> str:
    """Empty for a session that was never used."""
    for _, message in logs.read(log, UserMessage):
        return shown_title(message.text) or "…"
    return ""


def _newest_logs(home: Home) -> Iterator[tuple[float, Path]]:
    """By `os.scandir`: `logs.all_logs` makes several Paths for each session, which is most of the time allowed."""
    found = []
    for group in home.sessions.glob("*/"):
        for folder in _entries(group):
            with suppress(OSError):  # It was deleted meanwhile, or is a broken link.
                found += [(log.stat().st_mtime, log.path) for log in _entries(folder) if ".jsonl" in log.name][-1:]
    return ((written, Path(path)) for written, path in heapq.nlargest(_LOGS_OPENED, found))


def _entries(folder: os.PathLike[str]) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []
