"""The files that the agent's calls have written: a commit does not make them the project's own, nor is it a loss
to replace what is only the agent's own output."""

import threading
import time
from collections.abc import Callable, Iterable, Mapping

from dsh_reins.review.local import names

_MAX_FILES = 20_000
_MAX_LOADED = 500


class Written:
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
                if path not in self._loaded and names.loaded_by(path):
                    self._loaded[path] = line_hashes(read(path))
            for kept, most in ((self._files, _MAX_FILES), (self._loaded, _MAX_LOADED)):
                while len(kept) > most:
                    del kept[next(iter(kept))]

    def meet(self, paths: Mapping[str, bool | None]) -> None:
        """Note the files of a call that may run: True where it leaves output, False for an edit, None for a read."""
        now = time.time()
        with self._lock:
            for path, is_output in paths.items():
                if is_output is not None or not self._met.get(path, (0, False))[1]:
                    self._met[path] = now, bool(is_output)
            while len(self._met) > _MAX_FILES:
                del self._met[next(iter(self._met))]

    def met(self, path: str) -> tuple[float, bool]:
        """When the agent last read or wrote a file, and whether it left a copy or a program's output there."""
        return self._met.get(path, (0, False))

    def loaded(self) -> dict[str, frozenset[int]]:
        """The tests and build files among them, each with the lines that it had before the first write."""
        with self._lock:
            return dict(self._loaded)


def line_hashes(text: str | None) -> frozenset[int]:
    return frozenset(hash(line.strip()) for line in (text or "").split("\n"))
