"""Writing a file so that a crash leaves the old bytes or the new ones."""

import os
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
_SHARING_WAITS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8) if sys.platform == "win32" else ()


def patiently(change: Callable[[], T]) -> T:
    """Windows will not replace, rename or delete what a reader or a virus scanner has open for a moment."""
    for seconds in _SHARING_WAITS:
        try:
            return change()
        except PermissionError:
            time.sleep(seconds)
    return change()


def write_atomic(path: Path, data: bytes) -> None:
    """Replace the file behind `path`, keeping its permissions. A new file is private to the user."""
    path = path.resolve()
    handle, temporary = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".tmp")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, temporary)
        patiently(lambda: os.replace(temporary, path))
    finally:
        Path(temporary).unlink(missing_ok=True)


def is_link(found: os.stat_result) -> bool:
    """pnpm links with junctions on Windows."""
    junction = 0xA0000003
    return stat.S_ISLNK(found.st_mode) or getattr(found, "st_reparse_tag", 0) == junction


def private_dir(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path
