"""Reading DSH's session logs. We never write one."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO, Any

import msgspec
import zstandard
from msgspec import Struct

from dsh_reins.dsh import events as dsh_events
from dsh_reins.dsh.events import MALFORMED, D, decoded
from dsh_reins.dsh.events import Event as Event
from dsh_reins.dsh.home import Home
from dsh_reins.errors import BadInput, Refused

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


class UserMessage(Struct, frozen=True):
    session: str
    seq: int
    id: str
    time: float
    text: str


_events = msgspec.json.Decoder(Event).decode_lines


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
        return msgspec.json.decode(first_line(log), type=Header)
    except MALFORMED as error:
        raise Refused("base.bad_log", path=log, error=error) from error


def events(log: Path, types: Collection[str] | None = None) -> Iterator[Event]:
    """Every event, or only those of the named types. A torn tail ends them, as it does for DSH."""
    try:
        for block in blocks(log):
            found = _events(block)
            yield from found if types is None else (event for event in found if event.type in types)
    except MALFORMED as error:
        raise Refused("base.bad_log", path=log, error=error) from error


def read(log: Path, *kinds: type[D]) -> Iterator[tuple[Event, D]]:
    """The events of those kinds, each with its data."""
    try:
        yield from decoded(events(log), *kinds)
    except MALFORMED as error:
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
        UserMessage(head.id, event.seq, message.id, event.time, message.text)
        for event, message in read(log, dsh_events.UserMessage)
        if message.is_typed
    ]


def _paired(escape: re.Match[bytes]) -> bytes:
    return b"\\ufffd" if escape[1] else escape[0]


def first_line(log: Path) -> bytes:
    return next(_whole_lines(log), b"").partition(b"\n")[0]


def blocks(log: Path) -> Iterator[bytes]:
    """The lines after the header, a few at a time."""
    rest = _whole_lines(log)
    yield next(rest, b"").partition(b"\n")[2]
    yield from rest


def _whole_lines(log: Path) -> Iterator[bytes]:
    begun: list[bytes] = []
    try:
        with log.open("rb") as file:
            for block in _inflated(file) if log.suffix == ".zstd" else file:
                if end := block.rfind(b"\n") + 1:
                    whole, begun = b"".join((*begun, block[:end])), []
                    yield _ESCAPE.sub(_paired, whole) if _SURROGATE.search(whole) else whole
                if end < len(block):
                    begun.append(block[end:])
    except (OSError, zstandard.ZstdError) as error:
        raise Refused("base.bad_log", path=log, error=error) from error


def _inflated(file: IO[bytes]) -> Iterator[bytes]:
    """A log is thousands of small frames that state no size. The standard library would set up anew for each."""
    frames = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
    yield frames.read1(_BLOCK)  # The header's frame alone, so that damage further on does not hide it.
    while block := frames.read(_BLOCK):
        yield block
