"""The sandbox's working files, under `reins/sandbox` in the DSH home. Any of them may be deleted."""

import hashlib
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Generic, TypeVar

import psutil
from cachetools import LRUCache

from dsh_reins.files import private_dir, write_atomic

T = TypeVar("T")
_LARGEST_TEXT = 256 << 10
_CLOCK_TICK = 0.02


def short_hash(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]


class State:
    def __init__(self, reins: Path) -> None:
        self._folder = reins / "sandbox"

    def file_with(self, content: bytes) -> str:
        path = f"{self._folder}/files/{hashlib.sha256(content).hexdigest()[:32]}"
        if not os.path.exists(path):
            self._made("files")
            write_atomic(Path(path), content)
        return path

    def servers(self, workspace: str) -> str:
        return f"{self._folder}/servers/{short_hash(workspace)}"

    def sweep(self) -> None:
        """No server or sandbox outlives a boot."""
        booted = psutil.boot_time()
        for path in (*self._folder.glob("servers/*/*"), *self._folder.glob("files/*")):
            with suppress(OSError):
                if path.stat().st_mtime < booted:
                    path.unlink()

    def _made(self, name: str) -> Path:
        private_dir(self._folder.parent)
        return private_dir(private_dir(self._folder) / name)


def read_text(path: str) -> str:
    """Empty for anything but a small regular file."""
    with suppress(OSError, ValueError):
        if os.path.isfile(path) and os.path.getsize(path) <= _LARGEST_TEXT:
            data = Path(path).read_bytes()
            return data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig", "replace")
    return ""


def entries(folder: str, most: int | None = None) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as found:
        return list(islice(found, most))
    return []


class UntilChanged(Generic[T]):
    """What a function makes of a file or a folder, kept until that changes. A plan asks about many for each call."""

    def __init__(self, read: Callable[[str], T], missing: T, size: int = 2048) -> None:
        self._read = read
        self._missing = missing
        self._known: LRUCache[str, tuple[object, T]] = LRUCache(size)
        self._lock = threading.Lock()

    def __call__(self, path: str) -> T:
        try:
            found = os.stat(path)
            stamp = (found.st_ctime_ns, found.st_mtime_ns, found.st_size, found.st_ino)
            with self._lock:
                known = self._known.get(path)
            if known and known[0] == stamp:
                return known[1]
            value = self._read(path)
        except (OSError, ValueError):
            return self._missing
        # A second change within one tick of the file system's clock would leave the stamp as it is.
        if time.time() - found.st_ctime > _CLOCK_TICK:
            with self._lock:
                self._known[path] = (stamp, value)
        return value


def _list_subfolders(folder: str) -> list[str]:
    return sorted(entry.path for entry in entries(folder) if entry.is_dir(follow_symlinks=False))[:200]


subfolders: UntilChanged[list[str]] = UntilChanged(_list_subfolders, [])
real_path: UntilChanged[str] = UntilChanged(os.path.realpath, "")
"""Empty for a path that does not exist."""


def resolved(path: str) -> str:
    """For a folder of the user's that every call asks about. It need not exist."""
    path = os.path.expanduser(path)
    return real_path(path) or os.path.realpath(path)
