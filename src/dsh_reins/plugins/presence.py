"""Whether a DSH is running on a profile. Its worker holds a kernel lock, which a kill frees."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import filelock

from dsh_reins.dsh.home import Home
from dsh_reins.files import private_dir


def announce(home: Home, profile: str) -> None:
    """It holds until this process ends."""
    is_running(home, profile)
    private_dir(home.reins)
    _held(private_dir(_folder(home, profile)) / str(os.getpid()))


def is_running(home: Home, profile: str) -> bool:
    """Also clears away the files of workers that have ended."""
    return sum(map(_is_held, _folder(home, profile).glob("*"))) > 0


def _folder(home: Home, profile: str) -> Path:
    return home.reins / "running" / profile


@cache
def _held(path: Path) -> filelock.BaseFileLock:
    """The cache keeps the lock from being collected, which would free it."""
    lock = filelock.FileLock(path, thread_local=False)
    lock.acquire()
    return lock


def _is_held(path: Path) -> bool:
    try:
        with filelock.FileLock(path, blocking=False), suppress(OSError):
            path.unlink()
    except filelock.Timeout:
        return True
    return False
