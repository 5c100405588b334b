"""Evidence from the kernel that a process descends from a DSH. A marker is text, which anyone can copy.

Linux hands resource limits down through every fork and exec, and has ignored the one on file locks since 2.4.25
(getrlimit(2)). So DSH's soft limit for it can name DSH, at no cost to anything that DSH starts.
"""

import sys
from contextlib import suppress
from functools import cache

if sys.platform == "linux":
    from resource import RLIM_INFINITY, prlimit

_RLIMIT_LOCKS = 10
_BASE = 1 << 30
_PIDS = range(1 << 22)


def put(dsh: int) -> None:
    if sys.platform == "linux" and read(dsh) is not None:
        prlimit(dsh, _RLIMIT_LOCKS, (_BASE + dsh, RLIM_INFINITY))


def read(pid: int) -> int | None:
    """The PID of the DSH that the process descends from, or 0. None where a stamp cannot be read, or was never put."""
    if sys.platform == "linux" and _can_be_put():
        with suppress(OSError):
            soft, hard = prlimit(pid, _RLIMIT_LOCKS)
            if hard == RLIM_INFINITY:
                return soft - _BASE if soft - _BASE in _PIDS else 0
    return None


@cache
def _can_be_put() -> bool:
    """Some emulated kernels refuse to change this limit."""
    if sys.platform == "linux":
        with suppress(OSError):
            prlimit(0, _RLIMIT_LOCKS, prlimit(0, _RLIMIT_LOCKS))
            return True
    return False
