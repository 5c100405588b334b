"""The files that the agent's calls have written: a commit does not make them the project's own, nor is it a loss
to replace what is only the agent's own output."""

import threading
import time
from collections.abc import Callable, Iterable, Mapping

from cachetools import FIFOCache

from dsh_reins.review import names

_MAX_FILES = 20_000
_MAX_ORIGINALS = 500
# We hear of a call before it runs. A change to its files that comes later than this is someone else's.
_READ_SECONDS = 1
_WRITE_SECONDS = 120

FileUses = Mapping[str, bool | None]
"""A call's files: True where it leaves a copy or a program's output, False for an edit, None for a read."""


class AgentFiles:
    """Thread-safe. The oldest are forgotten first."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._written: FIFOCache[str, None] = FIFOCache(_MAX_FILES)
        self._originals: FIFOCache[str, frozenset[int]] = FIFOCache(_MAX_ORIGINALS)
        self._uses: FIFOCache[str, tuple[float, bool]] = FIFOCache(_MAX_FILES)

    def __contains__(self, path: str) -> bool:
        return path in self._written

    def note_writes(self, paths: Iterable[str], read: Callable[[str], str | None]) -> None:
        """Call it before the writes happen."""
        with self._lock:
            for path in paths:
                self._written[path] = None
                if path not in self._originals and names.auto_loaded_as(path):
                    self._originals[path] = line_hashes(read(path))

    def note_uses(self, paths: FileUses) -> None:
        now = time.time()
        with self._lock:
            for path, is_output in paths.items():
                until, was_output = self.last_use(path)
                if is_output is not None:
                    self._uses[path] = now + _WRITE_SECONDS, is_output
                elif not was_output:
                    self._uses[path] = max(until, now + _READ_SECONDS), False

    def last_use(self, path: str) -> tuple[float, bool]:
        """Until when a change to a file is one that the agent knows of, and whether the file is only its output."""
        with self._lock:
            return self._uses.get(path, (0, False))

    def original_lines(self) -> dict[str, frozenset[int]]:
        """The tests and build files among them, each with the lines that it had before the first write."""
        with self._lock:
            return dict(self._originals)


def line_hashes(text: str | None) -> frozenset[int]:
    return frozenset(hash(line.strip()) for line in (text or "").split("\n"))
