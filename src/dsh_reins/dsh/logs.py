"""Reading DSH's session logs. We never write one."""

import re
import sys
from collections.abc import Callable, Collection, Iterator
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, TypedDict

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
_SURROGATE = re.compile(rb"\\ud")
_BLOCK = 1 << 16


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


@cache
def _decoder(fields: tuple[str, ...]) -> Callable[[bytes], Event]:
    if not fields:
        return msgspec.json.Decoder(Event).decode
    data = TypedDict("data", dict.fromkeys(fields, Any), total=False)  # type: ignore[misc]
    return msgspec.json.Decoder(msgspec.defstruct("Event", [("data", data, None)], bases=(Event,))).decode  # type: ignore[return-value]


def events(log: Path, types: Collection[str] | None = None, fields: tuple[str, ...] = ()) -> Iterator[Event]:
    """The events after the header, or only those of the given types. A torn tail ends them, as it does for DSH.

    With `fields`, an event's data has no others: much of a log is token timings, which are slow to decode.
    """
    rest, decode = lines(log), _decoder(fields)
    next(rest, None)
    try:
        for line in rest:
            if types is None or _kind(line).type in types:
                yield decode(line)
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
    begun: list[bytes] = []
    try:
        with zstd.open(log) if log.suffix == ".zstd" else log.open("rb") as file:
            while block := file.read1(_BLOCK):  # Three times as fast as asking the decompressor for each line.
                end = block.rfind(b"\n") + 1
                if end:
                    whole, begun = b"".join((*begun, block[:end])), []
                    yield from BytesIO(_ESCAPE.sub(_paired, whole) if _SURROGATE.search(whole) else whole)
                begun.append(block[end:])
    except EOFError:
        return
    except (OSError, zstd.ZstdError) as error:
        raise Refused("base.bad_log", path=log, error=error) from error
