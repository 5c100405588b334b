"""Why DSH would refuse to open a session's log."""

import os
import re
from pathlib import Path

import msgspec
from msgspec import Struct

from dsh_reins.dsh import logs
from dsh_reins.dsh.events import MALFORMED
from dsh_reins.errors import Refused
from dsh_reins.locale import Text
from dsh_reins.sessions import log_format
from dsh_reins.sessions.log_format import FORMAT
from dsh_reins.sessions.order import Broken, Order


class Fault(Struct, frozen=True):
    code: str
    cause: Text
    listed: bool = True
    """DSH shows the session in its list, and fails only when it is opened."""


def _fault(code: str, /, **params: object) -> Fault:
    return Fault(
        code.replace("_", "-"), Text(f"sessions.cause_{code}", **params), listed=code not in ("header", "misplaced")
    )


def diagnose(log: Path) -> Fault | None:
    """A torn tail is no fault: DSH mends it, and it is what a log looks like while it is being written."""
    try:
        header = logs.header(log)
        current = log_format.decode_header(logs.first_line(log)) if header.version == FORMAT else None
    except Refused as problem:
        return _fault("header", error=problem.reason.params["error"])
    except MALFORMED as error:
        return _fault("header", error=error)
    if header.version > FORMAT:
        return _fault("newer", found=header.version, known=FORMAT)
    place = log.parents[2] / _group(header.cwd) / _escaped(header.id)
    if place != log.parent and not (os.path.exists(place) and place.samefile(log.parent)):
        return _fault("misplaced", place=place)
    return _in_events(log, Order(current) if current else None)


def _group(cwd: str) -> str:
    """DSH's name for the folder of a workspace's sessions."""
    name = _escaped(re.sub(r"[/\\:]+", "-", cwd)).lstrip("-")[:251]
    return f"--{name or 'root'}--" if cwd else "_no-cwd"


def _escaped(name: str) -> str:
    """Each UTF-16 unit of an unusual character becomes `~` and four digits."""
    return re.sub(r"[^A-Za-z0-9._-]", lambda char: "~" + char[0].encode("utf-16-be").hex("~", 2).upper(), name)


def _in_events(log: Path, order: Order | None) -> Fault | None:
    """An older format has no `order`, and is checked only for damage."""
    seq, kind = 0, ""
    try:
        for block in logs.blocks(log):
            for line in block.split(b"\n")[:-1]:
                if order:
                    event = log_format.decode_line(line)
                    kind = event.type
                    order.take(event)
                else:
                    msgspec.json.decode(line, type=msgspec.Raw)
                seq += 1
        if order:
            order.end()
    except Broken as broken:
        return _fault(broken.code, seq=seq, type=kind, **broken.params)
    except Refused as problem:
        return _fault("damaged", seq=seq, error=problem.reason.params["error"])
    except MALFORMED as error:
        return _fault("malformed", seq=seq, error=error)
    return None
