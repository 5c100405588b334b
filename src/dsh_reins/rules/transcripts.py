"""The user's messages in each session: as the running DSH reports them, or else from its log."""

import threading
from collections.abc import Sequence
from pathlib import Path

from cachetools import LRUCache
from msgspec import Struct
from msgspec.structs import replace

from dsh_reins.dsh import events, logs
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.logs import UserMessage
from dsh_reins.errors import Refused

KEPT = 256


class Instructions(Struct, frozen=True):
    """Text from AGENTS.md and its like, as the agent was given it."""

    text: str
    whole: bool = False
    """It replaces all that came before."""


class Transcript(Struct, frozen=True, eq=False):
    """A new object whenever a message arrives, so identity tells whether anything changed."""

    messages: tuple[UserMessage, ...] = ()
    workspace: str = ""
    parent: str | None = None
    """Set for a subagent, whose prompts are an agent's words."""
    forked_from: str | None = None
    log: Path | None = None
    size: int | None = None
    """The log's size when it was read; None for a session whose messages DSH reports."""
    instructions: tuple[Instructions, ...] = ()
    mode: str = ""
    """The permission mode; empty where none is logged."""


MISSING = Transcript()


class Transcripts:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._known: LRUCache[str, Transcript] = LRUCache(KEPT)
        self._lock = threading.Lock()

    def of(self, session: str) -> Transcript:
        known = self._get(session)
        if known and known.size is None:
            return known
        if known and known.log and (known.parent or _size(known.log) in (known.size, None)):
            return known
        if not (log := logs.find(self._home, session)):
            return MISSING
        return self._remember(session, _read(log))

    def earlier(self, session: str) -> Transcript:
        """A generation that the work has left. The work goes on even if its log is damaged since."""
        found = self.readable(session)
        return self._remember(session, found) if found is MISSING else found

    def readable(self, session: str) -> Transcript:
        try:
            return self.of(session)
        except Refused:
            return MISSING

    def latest(self, count: int) -> list[str]:
        by_age = sorted(logs.all_logs(self._home), key=lambda log: -log.stat().st_mtime)
        return [log.parent.name for log in by_age[:count]]

    def begin(
        self,
        session: str,
        messages: Sequence[UserMessage],
        workspace: str,
        parent: str | None,
        forked_from: str | None = None,
    ) -> None:
        """DSH gives all of a session's messages, and will report each later one."""
        self._put(session, Transcript(() if parent else tuple(messages), workspace, parent, forked_from))

    def hear(self, session: str, messages: Sequence[UserMessage]) -> None:
        """A message is reported when a step claims it, and again, with its place, when it is logged."""
        known = self._get(session)
        if known and known.size is None and not known.parent:
            merged = {message.id: message for message in (*known.messages, *messages)}
            self._put(session, replace(known, messages=tuple(merged.values())))

    def describe(self, session: str, instructions: tuple[Instructions, ...], mode: str) -> None:
        if (known := self._get(session)) and known.size is None:
            self._put(session, replace(known, instructions=instructions, mode=mode))

    def _get(self, session: str) -> Transcript | None:
        with self._lock:
            return self._known.get(session)

    def _remember(self, session: str, read: Transcript) -> Transcript:
        """What DSH has begun to report meanwhile is newer than any log."""
        with self._lock:
            known = self._known.get(session)
            if known and known.size is None:
                return known
            self._known[session] = read
        return read

    def _put(self, session: str, transcript: Transcript) -> None:
        with self._lock:
            self._known[session] = transcript


def _read(log: Path) -> Transcript:
    size, head = _size(log) or 0, logs.header(log)
    if head.origin == "subagent":
        return Transcript((), head.cwd, head.parent_session, None, log, size)
    messages: list[UserMessage] = []
    instructions: list[Instructions] = []
    mode = ""
    for event, data in logs.read(log, events.UserMessage, events.PermissionMode):
        match data:
            case events.PermissionMode():
                mode = data.preset
            case events.UserMessage(is_typed=True):
                messages.append(UserMessage(head.id, event.seq, data.id, event.time, data.text))
            case events.UserMessage(is_instructions=True):
                instructions.append(Instructions(data.text, data.source.baseline))
    forked_from = head.parent_session if head.is_seeded else None
    return Transcript(tuple(messages), head.cwd, None, forked_from, log, size, tuple(instructions), mode)


def _size(log: Path) -> int | None:
    try:
        return log.stat().st_size
    except FileNotFoundError:
        return None
