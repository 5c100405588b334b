"""The desktop app owns the profile `desktop` for as long as it runs."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

from dsh_reins.errors import Refused

PROFILE = "desktop"


def is_desktop(folder: Path) -> bool:
    return folder.name.lower() == PROFILE


def require_closed(folder: Path) -> None:
    """Refuse while the app's host, which is given the profile's folder as an argument, is running on it."""
    if not is_desktop(folder):
        return

    for process in psutil.process_iter():
        argv = []
        with suppress(psutil.Error, OSError, SystemError):  # psutil raises the last on macOS, for a protected process.
            argv = process.cmdline()
        if any("dsh-desktop-host" in word for word in argv) and any(_names(word, folder) for word in argv):
            raise Refused("setup.desktop_open", pid=process.pid)


def _names(word: str, folder: Path) -> bool:
    return os.path.isabs(word) and os.path.normcase(os.path.realpath(word)) == os.path.normcase(folder.resolve())
