"""Writing session logs in DSH's format, for benchmarks and tests. The product itself never writes one."""

import json
import sys
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from dsh_reins.dsh.home import Home

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Event = dict[str, Any]

_EVENTS_A_FRAME = 8
"""DSH writes a frame for each batch of events, which is about a step's worth."""


def write_log(home: Home, session: str, events: Iterable[Mapping[str, Any]] = (), **header: object) -> Path:
    """Make or replace a session's log. Events are numbered and timed, unless they have their own `seq` or `time`."""
    log = home.sessions / "--work--" / session / "session.v4.jsonl.zstd"
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_bytes(frame([{"type": "session", "version": 4, "id": session, "cwd": "/work", **header}]))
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
    return zstd.compress(text.encode(errors="backslashreplace"), options={zstd.CompressionParameter.checksum_flag: 1})


def read_log(log: Path) -> list[Event]:
    """The header and every event, with all their fields."""
    return [json.loads(line) for line in zstd.decompress(log.read_bytes()).splitlines()]


def event(kind: str, /, **data: object) -> Event:
    return {"type": kind, "data": data}


def said(text: str, id: str, kind: str = "user") -> Event:
    """A message in the user's role. `kind` names its real source."""
    return event("user/message", id=id, role="user", content=content(text), source={"kind": kind})


def content(text: str) -> list[Event]:
    return [{"type": "text", "text": text}]
