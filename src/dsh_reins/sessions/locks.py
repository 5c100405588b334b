"""DSH's two kinds of lock: the kernel's on a loaded session, and files that hold their owner's process id."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import psutil
from msgspec import Struct

from dsh_reins.dsh.home import Home

SESSION_LOCK = "session.lock"
_PLACES = ("*.lock", "*/*.lock", "profiles/*/*.lock")


class DeadLock(Struct, frozen=True):
    path: Path
    pid: int


def dead_locks(home: Home) -> Iterator[DeadLock]:
    """A package manager's lockfile ends in `.lock` too, but it does not hold just a number."""
    for path in sorted(path for place in _PLACES for path in home.path.glob(place)):
        if path.name == SESSION_LOCK or not path.is_file():
            continue
        try:
            with path.open("rb") as file:
                owner = re.fullmatch(rb"([1-9]\d{0,9})\s*", file.read(32))
        except OSError:  # Released just now, or held without sharing on Windows.
            continue
        if owner and int(owner[1]) < 2**31 and not psutil.pid_exists(int(owner[1])):
            yield DeadLock(path, int(owner[1]))


def in_use(folder: Path) -> bool:
    """Whether a DSH has the session loaded. Ask only about one that cannot be opened anyway.

    The answer takes a shared lock for an instant, and a DSH that opened the session just then would be refused.
    """
    return _held(folder / SESSION_LOCK)


if sys.platform == "win32":
    import ctypes
    import hashlib
    from ctypes import wintypes

    def _held(lock: Path) -> bool:
        """DSH holds a semaphore that is named after the path, and that exists only while someone has it open."""
        synchronize = 0x00100000
        kernel = ctypes.WinDLL("kernel32")
        kernel.OpenSemaphoreW.restype = wintypes.HANDLE
        digest = hashlib.sha256(os.path.abspath(lock).removeprefix("\\\\?\\").lower().encode()).hexdigest()
        handle = kernel.OpenSemaphoreW(synchronize, False, f"Local\\dsh-session-lock-{digest}")
        if handle:
            kernel.CloseHandle(wintypes.HANDLE(handle))
        return bool(handle)

else:
    import fcntl

    def _held(lock: Path) -> bool:
        try:
            descriptor = os.open(lock, os.O_RDONLY)
        except FileNotFoundError:
            return False
        try:
            fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        finally:
            os.close(descriptor)
        return False
