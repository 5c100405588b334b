"""What DSH's logs say about the calls of a session: when each ran, and at whose request. No command is kept."""

import math
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from cachetools import LRUCache
from msgspec import Struct

from dsh_reins.dsh import events, logs
from dsh_reins.dsh.home import Home
from dsh_reins.errors import Problem
from dsh_reins.redact import excerpt

REQUEST_LIMIT = 300
SESSIONS_KEPT = 16
_EVENTS = (
    events.UserMessage,
    events.ToolCall,
    events.ToolResult,
    events.InnerCall,
    events.TurnStart,
    events.TurnEnd,
    events.JobRegistered,
    events.JobSettled,
)


class LoggedCall(Struct):
    """Times are seconds since the epoch, and infinite for what has not happened."""

    id: str
    tool: str
    turn: int | None
    step: int | None
    began: float
    root: str | None = None
    seq: int = 0
    """Where its turn begins in the log."""
    returned: float = math.inf
    job: str = ""
    label: str = ""
    """The command of a job that is still running."""
    settled: float = 0

    @property
    def ended(self) -> float:
        return max(self.returned, self.settled)


class Session(Struct, frozen=True):
    header: logs.Header
    calls: list[LoggedCall]
    requests: list[tuple[float, str]]


class History:
    def __init__(self, home: Home, chain: Callable[[str], list[str]]) -> None:
        self._home = home
        self._chain = chain
        self._read = LRUCache[str, tuple[Path, int, Session]](SESSIONS_KEPT)
        self._lock = threading.Lock()

    def session(self, name: str) -> Session | None:
        """None when the log is missing or damaged."""
        with self._lock:
            known = self._read.get(name)
        try:
            log = known[0] if known and known[0].exists() else logs.find(self._home, name)
            if not log:
                return None
            size = log.stat().st_size
            if not known or known[:2] != (log, size):
                known = log, size, _Digest(log).session
        except (Problem, OSError):
            return None
        with self._lock:
            self._read[name] = known
        return known[2]

    def top(self, session: Session) -> Session:
        """The session above a subagent; any other is its own."""
        seen = {session.header.id}
        while session.header.origin == "subagent" and (name := session.header.parent_session) and name not in seen:
            seen.add(name)
            session = self.session(name) or session
        return session

    def request(self, top: Session, when: float) -> str | None:
        """The user's last message before that time, which may have gone to a session that has since handed off."""
        for session in self._generations(top):
            if asked := [text for time, text in session.requests if time <= when]:
                return asked[-1]
        return None

    def workspaces(self) -> list[tuple[str, Path]]:
        """Each workspace that has sessions, and DSH's folder for them."""
        found = []
        for group in self._home.sessions.glob("*/"):
            if header := next(filter(None, map(header_in, group.glob("*/"))), None):
                found.append((header.cwd, group))
        return found

    def written_in(self, group: Path) -> list[tuple[float, Path]]:
        """When each session in one of those folders was last written to, and its own folder. Newest first."""
        found = []
        for folder in group.glob("*/"):
            with suppress(OSError, ValueError), os.scandir(folder) as files:
                found.append((max(file.stat().st_mtime for file in files), folder))
        return sorted(found, reverse=True)

    def _generations(self, session: Session) -> Iterator[Session]:
        yield session
        with suppress(Problem):
            chain = self._chain(session.header.id)
            yield from filter(None, map(self.session, reversed(chain[: chain.index(session.header.id)])))


def header_in(folder: Path) -> logs.Header | None:
    with suppress(Problem, OSError):
        return logs.header(log) if (log := logs.log_in(folder)) else None
    return None


class _Digest:
    def __init__(self, log: Path) -> None:
        self.session = Session(logs.header(log), [], [])
        self._running: dict[str, LoggedCall] = {}
        self._jobs: dict[str, LoggedCall] = {}
        self._turn_seq = 0
        for event, data in logs.read(log, *_EVENTS):
            if isinstance(data, events.TurnStart):
                self._turn_seq = event.seq
            self._take(data, event.time / 1000)
        for starter in self._jobs.values():
            starter.label = excerpt(starter.label, REQUEST_LIMIT)

    def _take(self, data: events.Data, time: float) -> None:
        match data:
            case events.UserMessage(is_typed=True):
                self.session.requests.append((time, excerpt(data.text, REQUEST_LIMIT)))
            case events.ToolCall():
                self._begin(LoggedCall(data.call_id, data.name, data.turn, data.step, time))
            case events.InnerCallStart() if outer := self._running.get(data.root_call_id):
                self._begin(LoggedCall(data.call_id, data.name, outer.turn, outer.step, time, outer.id))
            case events.ToolResult():
                self._end(data.message.tool_call_id, time)
            case events.InnerCallEnd():
                self._end(data.call_id, time)
            case events.TurnEnd():
                for call in list(self._running):
                    self._end(call, time)
            case events.JobRegistered() if starter := self._running.get(data.tool_call.call_id):
                starter.job, starter.label, starter.settled = data.job_id, data.label, math.inf
                self._jobs[starter.job] = starter
            case events.JobSettled() if starter := self._jobs.pop(data.job_id, None):
                starter.label, starter.settled = "", time

    def _begin(self, call: LoggedCall) -> None:
        call.seq = self._turn_seq
        self.session.calls.append(call)
        self._running[call.id] = call

    def _end(self, call_id: str, time: float) -> None:
        if call := self._running.pop(call_id, None):
            call.returned = time
