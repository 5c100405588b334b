"""What one command may reach, in terms that every OS shares."""

import os
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from msgspec import Struct

Access = Literal["hidden", "read", "write"]
Endpoint = tuple[str, int]
"""A host and a port. The host may begin with `*.`, and port 0 is any."""


class Network(Struct, frozen=True, kw_only=True):
    """The supervisor's rules. Any peer that they do not settle is put to the worker."""

    allowed: list[Endpoint] = []
    proxies: list[Endpoint] = []
    sockets: list[str] = []
    """How the paths of the Unix sockets that it may reach begin."""
    quiet: list[str] = []
    """Sockets that programs try on their own account and do without. These are refused with no word."""
    quiet_in_browsers: list[Endpoint] = []
    """The same for the hosts that Chromium calls at each start."""
    servers: str
    """The folder that records the agent's own servers."""
    door: str = ""
    """The socket at which the bundle takes questions."""
    key: str = ""
    """Names the call there."""
    unjudged: str = "PEER"
    unresolved: str = "PEER"
    udp: str = "PEER"
    """What the agent is told when nobody answered, when a name has no address, and of a datagram."""


class Plan(Struct, frozen=True, kw_only=True):
    paths: dict[str, Access]
    """Real paths. The deepest entry above a file decides, and a file with none can be read."""
    workspace: str = ""
    """What DSH's own sandbox has made writable."""
    stand_ins: dict[str, bytes] = {}
    """Files of settings, each with the copy that is shown in its place, which lacks the secrets."""
    links: dict[str, str] = {}
    """Symbolic links that a hidden folder keeps, with their targets."""
    swaps: dict[str, str] = {}
    """The user's folders, each with a writable one of ours that is shown in its place, where the OS can do that."""
    temp: str = ""
    """The folder that is shown as /tmp, where the OS can do that."""
    environment: dict[str, str] = {}
    network: Network | None = None
    """None for a known command that needs no connection."""
    if_left_running: str = ""
    """What to tell the agent if the command leaves a process behind, which ends with it."""


class Wrapping(Struct, frozen=True, kw_only=True):
    """A plan as changes to the command line of DSH's own sandbox: `before RUNNER … arguments -- inner COMMAND`."""

    runner: str
    before: list[str] = []
    arguments: list[str] = []
    profile: str = ""
    """For Seatbelt: rules to follow DSH's."""
    inner: list[str] = []
    key: str = ""


@lru_cache(maxsize=512)
def parents(path: str) -> tuple[str, ...]:
    """Nearest first, without the root."""
    return tuple(path[:at] for at in range(len(path) - 1, 0, -1) if path[at] == os.sep)


def access_to(path: str, paths: Mapping[str, Access]) -> Access:
    for each in (path, *parents(path)):
        if each in paths:
            return paths[each]
    return "read"


def layers(paths: Mapping[str, Access]) -> dict[str, Access]:
    """Each path at which access changes, outermost first."""
    found: dict[str, Access] = {}
    for path in sorted(paths, key=len):
        if paths[path] != access_to(path, found):
            found[path] = paths[path]
    return found


def pins(found: Mapping[str, Access]) -> list[str]:
    """The writable folders above a guarded path. Moving one would take the path away from its guard."""
    pinned: dict[str, None] = {}
    for path in (path for path, access in found.items() if access != "write"):
        above: list[str] = []
        for parent in parents(path):
            if parent in found:
                pinned |= dict.fromkeys(above if found[parent] == "write" else ())
                break
            above.append(parent)
    return list(pinned)
