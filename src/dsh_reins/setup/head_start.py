"""Repeating the last `reins up` at once, so that DSH loads while our own code does.

Only when the same words are typed in the same folder, and DSH's program and the profile's files are untouched: that
start has been checked already. `reins up` still makes every check, and starts DSH anew if one changes anything.
"""

import marshal
import os
import signal
import sys
from collections.abc import Callable
from subprocess import Popen

from dsh_reins.dsh.locate import home_folder
from dsh_reins.dsh.spawn import spawn_on

_VERSION = 1
_begun: list[Popen[bytes]] = []


def around(command_line: Callable[[], None]) -> None:
    """A DSH that `command_line` does not take does not outlive it."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        _begin()
        command_line()
    finally:
        abandon()


def _begin() -> None:
    home = home_folder()
    try:
        with open(_record_in(home), "rb") as file:
            command, files, conditions = marshal.load(file)
        if conditions == _conditions(home, files):
            _begun.append(spawn_on(home, command))
    except (OSError, EOFError, ValueError, TypeError):
        return


def take(command: list[str] | str) -> Popen[bytes] | None:
    """The DSH that has begun, if this is its command. Any other is stopped."""
    if _begun and _begun[0].args == command:
        return _begun.pop()
    abandon()
    return None


def abandon() -> None:
    if _begun:
        from dsh_reins.dsh.launch import RunningDsh

        RunningDsh(_begun.pop()).stop()


def remember(home: str, command: list[str] | str, files: list[str]) -> None:
    """A change to any of `files` calls for the checks first."""
    from pathlib import Path

    from dsh_reins.files import private_dir, write_atomic

    record = Path(_record_in(home))
    private_dir(record.parent)
    write_atomic(record, marshal.dumps((command, files, _conditions(home, files))))


def _record_in(home: str) -> str:
    return os.path.join(home, "reins", "last-start")


def _conditions(home: str, files: list[str]) -> str:
    """PATH and Python decide which DSH is found."""
    return repr((_VERSION, home, sys.argv[1:], os.getcwd(), os.get_exec_path(), sys.executable, *map(_state, files)))


def _state(path: str) -> tuple[int, ...]:
    try:
        found = os.stat(path)
    except OSError:
        return ()
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
