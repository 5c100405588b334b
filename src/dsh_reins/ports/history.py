"""What DSH's logs say about the calls of a session: when each ran, and at whose request. No command is kept."""

import math
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from dsh_reins.dsh import logs
from dsh_reins.dsh.home import Home
from dsh_reins.errors import Problem
from dsh_reins.redact import excerpt

REQUEST_LIMIT = 300
SESSIONS_KEPT = 16
_EVENTS = frozenset(
    {"user/message", "tool/call", "tool/result", "tool/ptc-dispatch-start", "tool/ptc-dispatch", "turn/end"}
    | {"job/registered", "job/settled"}
)


class LoggedCall(Struct):
    """Times are seconds since the epoch, and infinite for what has not happened."""

    id: str
    tool: str
    turn: int | None
    step: int | None
    began: float
    root: str | None = None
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
        self._read: dict[str, tuple[Path, int, Session]] = {}

    def session(self, name: str) -> Session | None:
        """None when the log is missing or damaged."""
        known = self._read.pop(name, None)
        try:
            log = known[0] if known and known[0].exists() else logs.find(self._home, name)
            if not log:
                return None
            size = log.stat().st_size
            self._read[name] = known if known and known[:2] == (log, size) else (log, size, _digest(log))
        except (Problem, OSError, LookupError, TypeError, AttributeError):
            return None
        if len(self._read) > SESSIONS_KEPT:
            del self._read[next(iter(self._read))]
        return self._read[name][2]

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


def _digest(log: Path) -> Session:
    session = Session(logs.header(log), [], [])
    running: dict[str, LoggedCall] = {}
    jobs: dict[str, LoggedCall] = {}
    for event in logs.events(log, _EVENTS):
        data: dict[str, Any] = event.data
        time = event.time / 1000
        match event.type:
            case "user/message" if data.get("source", {}).get("kind") == "user":
                session.requests.append((time, excerpt(logs.text_of(data.get("content")), REQUEST_LIMIT)))
            case "tool/call":
                call = LoggedCall(data["callId"], data["name"], data.get("turn"), data.get("step"), time)
                session.calls.append(call)
                running[call.id] = call
            case "tool/ptc-dispatch-start" if outer := running.get(data["rootCallId"]):
                call = LoggedCall(data["subCallId"], data["name"], outer.turn, outer.step, time, outer.id)
                session.calls.append(call)
                running[call.id] = call
            case "tool/result" | "tool/ptc-dispatch":
                if done := running.pop(data.get("subCallId") or data["message"]["toolCallId"], None):
                    done.returned = time
            case "turn/end":
                while running:
                    running.popitem()[1].returned = time
            case "job/registered" if starter := running.get(data.get("toolCall", {}).get("callId")):
                starter.job, starter.label, starter.settled = data["jobId"], data.get("label", ""), math.inf
                jobs[starter.job] = starter
            case "job/settled" if starter := jobs.pop(data["jobId"], None):
                starter.label, starter.settled = "", time
    for starter in jobs.values():
        starter.label = excerpt(starter.label, REQUEST_LIMIT)
    return session
