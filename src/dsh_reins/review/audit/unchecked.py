"""The calls that the bundle refused because no worker answered. It leaves a file for each, so they outlast DSH."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from dsh_reins.dsh.calls import Call

FOLDER = "unchecked"
"""Beside the state file. `bundle/host/gate.js` writes there."""


class Unchecked(Struct, frozen=True):
    version: Literal[1]
    call: Call
    """Without its arguments, which the bundle cannot redact. DSH's log has them."""
    why: dict[str, str]
    time: float


def take(folder: Path) -> list[Unchecked]:
    """Oldest first. Only the process that removes a file gets it, and one that we cannot read stays."""
    return sorted(_taken(folder), key=lambda each: each.time)


def _taken(folder: Path) -> Iterator[Unchecked]:
    try:
        names = os.listdir(folder)
    except OSError:
        return
    for path in (folder / name for name in names if name.endswith(".json")):
        with suppress(OSError, msgspec.DecodeError):
            refused = msgspec.json.decode(path.read_bytes(), type=Unchecked)
            path.unlink()
            yield refused
