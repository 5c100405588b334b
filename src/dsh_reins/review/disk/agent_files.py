"""The files that the agent's calls have written: a commit does not make them the project's own, nor is it a loss
to replace what is only the agent's own output."""

import threading
import time
from collections.abc import Callable, Iterable, Mapping

from dsh_reins.review import names

_MAX_FILES = 20_000
_MAX_LOADED = 500
# We hear of a call before it runs. A change to its files that comes later than this is someone else's.
_READ_SECONDS = 1
_WRITE_SECONDS = 120

FileUses = Mapping[str, bool | None]
"""A call's files: True where it leaves a copy or a program's output, False for an edit, None for a read."""


class AgentFiles:
    """Thread-safe. The oldest are forgotten first."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._files: dict[str, None] = {}
        self._loaded: dict[str, frozenset[int]] = {}
        self._met: dict[str, tuple[float, bool]] = {}

    def __contains__(self, path: str) -> bool:
        return path in self._files

    def note(self, paths: Iterable[str], read: Callable[[str], str | None]) -> None:
        """Call it before the writes happen."""
        with self._lock:
            for path in paths:
                self._files[path] = None
                if path not in self._loaded and names.auto_loaded_as(path):
                    self._loaded[path] = line_hashes(read(path))
            for kept, most in ((self._files, _MAX_FILES), (self._loaded, _MAX_LOADED)):
                while len(kept) > most:
                    del kept[next(iter(kept))]

    def meet(self, paths: FileUses) -> None:
        now = time.time()
        with self._lock:
            for path, is_output in paths.items():
                until, was_output = self.met(path)
                if is_output is not None:
                    self._met[path] = now + _WRITE_SECONDS, is_output
                elif not was_output:
                    self._met[path] = max(until, now + _READ_SECONDS), False
            while len(self._met) > _MAX_FILES:
                del self._met[next(iter(self._met))]

    def met(self, path: str) -> tuple[float, bool]:
        """Until when a change to a file is one that the agent knows of, and whether the file is only its output."""
        return self._met.get(path, (0, False))

    def loaded(self) -> dict[str, frozenset[int]]:
        """The tests and build files among them, each with the lines that it had before the first write."""
        with self._lock:
            return dict(self._loaded)


def line_hashes(text: str | None) -> frozenset[int]:
    return frozenset(hash(line.strip()) for line in (text or "").split("\n"))
