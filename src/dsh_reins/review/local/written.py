"""The files that the agent's calls have written, so that a commit does not make them the project's own."""

import threading
from collections.abc import Callable, Iterable

from dsh_reins.review.local import names

_MAX_FILES = 20_000
_MAX_LOADED = 500


class Written:
    """Thread-safe. The oldest are forgotten first."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._files: dict[str, None] = {}
        self._loaded: dict[str, frozenset[int]] = {}

    def __contains__(self, path: str) -> bool:
        return path in self._files

    def note(self, paths: Iterable[str], read: Callable[[str], str | None]) -> None:
        """Call it before the writes happen."""
        with self._lock:
            for path in paths:
                self._files[path] = None
                if path not in self._loaded and names.loaded_by(path):
                    self._loaded[path] = line_hashes(read(path))
            for kept, most in ((self._files, _MAX_FILES), (self._loaded, _MAX_LOADED)):
                while len(kept) > most:
                    del kept[next(iter(kept))]

    def loaded(self) -> dict[str, frozenset[int]]:
        """The tests and build files among them, each with the lines that it had before the first write."""
        with self._lock:
            return dict(self._loaded)


def line_hashes(text: str | None) -> frozenset[int]:
    return frozenset(hash(line.strip()) for line in (text or "").split("\n"))
