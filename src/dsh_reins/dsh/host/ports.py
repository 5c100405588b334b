"""Closing DSH's jobs and terminals, and asking whether it marks what calls start."""

from msgspec import Struct

from dsh_reins.dsh.host import Link

CLOSE_SECONDS = 15


class Tracing(Struct, frozen=True):
    pid: int
    marking: bool


def tracing(link: Link) -> Tracing:
    """By the time that this returns, every root so far has been reported."""
    return link.call("ports.tracing", None, Tracing, 10)


def close(link: Link, kind: str, name: str, session: str) -> bool:
    """Whether the job or terminal closed in time. The agent is not woken, even if it closes later."""
    params = {"kind": kind, "id": name, "session": session, "waitMs": CLOSE_SECONDS * 1000}
    return link.call("ports.close", params, bool, CLOSE_SECONDS + 5)
