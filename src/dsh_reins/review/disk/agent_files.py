"""The files that the agent's calls were seen to name. Who really changed a file is the checkpoints' to say."""

import threading
from collections.abc import Callable, Iterable

from cachetools import FIFOCache

from dsh_reins.review import names

_MAX_FILES = 20_000
_MAX_ORIGINALS = 500

Stamp = tuple[int, int]
"""A file's size, and when it was last changed."""


class AgentFiles:
    """Thread-safe. The oldest are forgotten first."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._written: FIFOCache[str, None] = FIFOCache(_MAX_FILES)
        self._committed: FIFOCache[str, None] = FIFOCache(_MAX_FILES)
        self._read: FIFOCache[str, Stamp | None] = FIFOCache(_MAX_FILES)
        self._originals: FIFOCache[str, frozenset[int]] = FIFOCache(_MAX_ORIGINALS)

    def note_writes(self, paths: Iterable[str], text_of: Callable[[str], str | None]) -> None:
        """Call it before the writes happen."""
        with self._lock:
            for path in paths:
                self._written[path] = None
                if path not in self._originals and names.auto_loaded_as(path):
                    self._originals[path] = line_hashes(text_of(path))

    def note_commit(self, paths: Iterable[str]) -> None:
        """A commit of the agent's does not make a file the project's own."""
        with self._lock:
            self._committed.update(dict.fromkeys(paths))

    def note_reads(self, paths: Iterable[str], stamp_of: Callable[[str], Stamp | None]) -> None:
        stamps = {path: stamp_of(path) for path in paths}
        with self._lock:
            self._read.update(stamps)

    def was_written(self, path: str) -> bool:
        return path in self._written

    def was_committed(self, path: str) -> bool:
        return path in self._committed

    def stamp_when_read(self, path: str) -> Stamp | None:
        with self._lock:
            return self._read.get(path)

    def original_lines(self) -> dict[str, frozenset[int]]:
        """The tests and build files among them, each with the lines that it had before the first write."""
        with self._lock:
            return dict(self._originals)


def line_hashes(text: str | None) -> frozenset[int]:
    return frozenset(hash(line.strip()) for line in (text or "").split("\n"))
