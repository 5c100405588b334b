"""uv, pnpm and Bun install a package as hard links into the user's cache, so a write in place would change the cache.

Before project code runs, each such file is replaced by a copy of itself.
"""

import os
import shutil
import stat
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from dsh_reins.sandbox.state import UntilChanged, subfolders

_MOST_FOLDERS = 60
_MOST_BYTES = 2 << 30
_ENVIRONMENTS = (".venv", "venv", "env", ".env")
_DRAFT = ".reins-copy"
_copying = threading.Lock()


def separate(root: str) -> list[str]:
    """Gives the folders that still share files, because they are too large or the copy failed."""
    return [folder for folder in _package_folders(root) if not _is_separate(folder)]


def _package_folders(root: str) -> Iterator[str]:
    """An install changes the folder that is given, so an unchanged one needs no second look."""
    waiting = [root]
    for folder in islice(waiting, _MOST_FOLDERS):  # It grows as we go.
        for below in subfolders(folder):
            name = os.path.basename(below)
            if name == "node_modules":
                stores = [each for each in subfolders(below) if each.endswith(("/.pnpm", "/.bun"))]
                has_bun = any(os.access(f"{folder}/{lock}", os.F_OK) for lock in ("bun.lock", "bun.lockb"))
                yield from stores or [below] * has_bun
            elif name in _ENVIRONMENTS:
                yield from (each for python in subfolders(f"{below}/lib") for each in subfolders(python))
            elif not name.startswith("."):
                waiting.append(below)


def _separate(folder: str) -> bool:
    with _copying:
        if sum(found.st_size for _, _, found in _shared_files(folder)) > _MOST_BYTES:
            return False
        for parent, name, _ in _shared_files(folder):
            _replace_by_copy(parent, name)
    return True


_is_separate = UntilChanged(_separate, False)


def _shared_files(folder: str) -> Iterator[tuple[int, str, os.stat_result]]:
    """By their folders' handles, since a running job could swap a folder for a link that leads out."""
    if sys.platform == "win32":
        raise NotImplementedError
    if os.path.realpath(folder) == folder:
        for _, _, names, parent in os.fwalk(folder):
            for name in names:
                with suppress(FileNotFoundError):
                    found = os.lstat(name, dir_fd=parent)
                    if found.st_nlink > 1 and stat.S_ISREG(found.st_mode):
                        yield parent, name, found


def _replace_by_copy(parent: int, name: str) -> None:
    """Raises OSError, and then leaves the file as it was."""
    if sys.platform == "win32":
        raise NotImplementedError

    def opener(path: str, flags: int) -> int:
        return os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK, 0o600, dir_fd=parent)

    try:
        with open(name, "rb", opener=opener) as shared, open(_DRAFT, "xb", opener=opener) as copy:
            found = os.fstat(shared.fileno())
            shutil.copyfileobj(shared, copy)
            copy.flush()
            os.fchmod(copy.fileno(), found.st_mode & 0o777)
            os.utime(copy.fileno(), ns=(found.st_atime_ns, found.st_mtime_ns))
        os.replace(_DRAFT, name, src_dir_fd=parent, dst_dir_fd=parent)
    except OSError:
        with suppress(OSError):
            os.unlink(_DRAFT, dir_fd=parent)
        raise
