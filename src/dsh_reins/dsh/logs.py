"""Reading DSH's session logs. We never write one."""

import re
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from dsh_reins.dsh.home import Home
from dsh_reins.errors import BadInput, Refused

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_NAME = re.compile(r"session(?:\.v(\d+))?\.jsonl(?:\.zstd)?")
# Text cut inside an emoji leaves half a surrogate pair (group 1), which DSH accepts and msgspec does not.
_ESCAPE = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)")


class Header(Struct, frozen=True, rename="camel"):
    id: str
    version: int = 0
    created_at: float = 0
    cwd: str = ""
    is_seeded: bool = False
    agent_preset: str | None = None
    parent_session: str | None = None
    origin: str | None = None


class Event(Struct, frozen=True, rename="camel"):
    type: str
    seq: int = 0
    time: float = 0
    """Milliseconds since the epoch."""
    data: Any = None
    surface_op: Any = None


class UserMessage(Struct, frozen=True):
    session: str
    seq: int
    id: str
    time: float
    text: str


class _Kind(Struct):
    type: str


_event = msgspec.json.Decoder(Event).decode
_kind = msgspec.json.Decoder(_Kind).decode


def log_in(folder: Path) -> Path | None:
    """The log of the newest format in a session's folder."""
    found = [(int(match[1] or 0), path) for path in folder.glob("session*") if (match := _NAME.fullmatch(path.name))]
    return max(found)[1] if found else None


def all_logs(home: Home) -> list[Path]:
    return [log for folder in sorted(home.sessions.glob("*/*/")) if (log := log_in(folder))]


def find(home: Home, session: str) -> Path | None:
    if Path(session).name != session or session in ("", ".."):
        return None
    return next((log for group in home.sessions.glob("*/") if (log := log_in(group / session))), None)


def resolve(home: Home, typed: str) -> str:
    """The id of the one session that the user means by a whole id or a part of one."""
    if find(home, typed):
        return typed
    ids = [log.parent.name for log in all_logs(home) if typed and typed in log.parent.name]
    if len(ids) > 1:
        raise BadInput("base.many_sessions", session=typed, count=len(ids))
    if not ids:
        raise BadInput("base.no_session", session=typed, home=home.path)
    return ids[0]


def header(log: Path) -> Header:
    try:
        return msgspec.json.decode(next(lines(log), b""), type=Header)
    except msgspec.DecodeError as error:
        raise Refused("base.bad_log", path=log, error=error) from error


def events(log: Path, types: Collection[str] | None = None) -> Iterator[Event]:
    """The events after the header, or only those of the given types. A torn tail ends them, as it does for DSH."""
    rest = lines(log)
    next(rest, None)
    try:
        for line in rest:
            if types is None or _kind(line).type in types:
                yield _event(line)
    except msgspec.DecodeError as error:
        raise Refused("base.bad_log", path=log, error=error) from error


def text_of(content: Any) -> str:
    """The text blocks of a message's content."""
    return "\n".join(block["text"] for block in content or () if block.get("type") == "text")


def user_messages(log: Path) -> list[UserMessage]:
    """What a person typed. A subagent's log has none: its task prompt only looks like a user's."""
    head = header(log)
    if head.origin == "subagent":
        return []
    return [
        UserMessage(head.id, event.seq, event.data.get("id", ""), event.time, text_of(event.data.get("content")))
        for event in events(log, ("user/message",))
        if event.data.get("source", {}).get("kind") == "user"
    ]


def _paired(escape: re.Match[bytes]) -> bytes:
    return b"\\ufffd" if escape[1] else escape[0]


def lines(log: Path) -> Iterator[bytes]:
    """The whole lines of a log, the header first."""
    try:
        with zstd.open(log) if log.suffix == ".zstd" else log.open("rb") as file:
            for line in file:
                if line.endswith(b"\n"):
                    yield _ESCAPE.sub(_paired, line) if b"\\ud" in line else line
    except EOFError:
        return
    except (OSError, zstd.ZstdError) as error:
        raise Refused("base.bad_log", path=log, error=error) from error
