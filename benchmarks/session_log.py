"""Writing session logs in DSH's format, for benchmarks and tests. The product itself never writes one."""

import json
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import zstandard

from dsh_reins.dsh.home import Home

Event = dict[str, Any]

_EVENTS_A_FRAME = 3
"""DSH writes a frame for each batch of events, about two to a step."""
_COMPRESSOR = zstandard.ZstdCompressor(write_checksum=True)


def write_log(home: Home, session: str, events: Iterable[Mapping[str, Any]] = (), **header: object) -> Path:
    """Make or replace a session's log. Events are numbered and timed, unless they have their own `seq` or `time`."""
    log = home.sessions / "--work--" / session / "session.v4.jsonl.zstd"
    log.parent.mkdir(parents=True, exist_ok=True)
    usual = {"createdAt": 0, "cwd": "/work", "isSeeded": False, "delegationDepth": 0}
    log.write_bytes(frame([{"type": "session", "version": 4, "id": session, **usual, **header}]))
    append(log, ({"seq": seq, "time": 1000 + seq, **each} for seq, each in enumerate(events)))
    return log


def append(log: Path, lines: Iterable[object]) -> None:
    """Add these just as they are."""
    rest = iter(lines)
    with log.open("ab") as file:
        while batch := list(islice(rest, _EVENTS_A_FRAME)):
            file.write(frame(batch))


def frame(lines: Iterable[object]) -> bytes:
    text = "".join(json.dumps(line, ensure_ascii=False, separators=(",", ":")) + "\n" for line in lines)
    # Half a surrogate pair becomes an escape, as it does in JavaScript's JSON.
    data = text.encode(errors="backslashreplace")
    stream = _COMPRESSOR.compressobj()  # Like DSH's, it does not state its size.
    return stream.compress(data) + stream.flush()


def read_log(log: Path) -> list[Event]:
    """The header and every event, with all their fields."""
    frames = zstandard.ZstdDecompressor().stream_reader(log.read_bytes(), read_across_frames=True)
    return [json.loads(line) for line in frames.readall().split(b"\n")[:-1]]


def event(kind: str, /, **data: object) -> Event:
    return {"type": kind, "data": data}


def said(text: str, id: str, kind: str = "user") -> Event:
    """A message in the user's role. `kind` names its real source."""
    return event("user/message", id=id, role="user", content=content(text), source={"kind": kind})


def content(text: str) -> list[Event]:
    return [{"type": "text", "text": text}]
