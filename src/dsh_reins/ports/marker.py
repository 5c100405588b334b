"""The marker that bundle/host/ports/trace.js puts in the environment of what a call starts."""

from typing import NamedTuple
from urllib.parse import unquote

VERSION = "1"


class Marker(NamedTuple):
    session: str
    call: str
    terminal: str
    """Set when the call opened a persistent terminal, whose later commands all inherit this marker."""
    dsh: int
    """DSH's PID."""
    time: float
    """When the call began to run, in seconds since the epoch. It tells apart calls that share an id."""
    booted: float
    """When the machine had booted, by the clock of that moment."""


def parse(text: str) -> Marker | None:
    try:
        version, session, call, terminal, dsh, time, booted = map(unquote, text.split("/"))
        marker = Marker(session, call, terminal, int(dsh), int(time) / 1000, int(booted) / 1000)
    except (ValueError, OverflowError):
        return None
    return marker if version == VERSION and session.isprintable() and len(text) < 1024 else None
