"""The files that the agent's calls were seen to name. Who really changed a file is the checkpoints' to say."""

import threading
import time
from collections.abc import Callable, Iterable, Mapping

from cachetools import FIFOCache

from dsh_reins.review import names
from dsh_reins.review.values import shown

_MAX_FILES = 20_000
_MAX_ORIGINALS = 500
_OUTPUT_NANOSECONDS = 120 * 10**9

Stamp = tuple[int, int]
"""A file's size, and when it was last changed."""


class AgentFiles:
    """Thread-safe. The oldest are forgotten first."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._written: FIFOCache[str, None] = FIFOCache(_MAX_FILES)
        self._committed: FIFOCache[str, None] = FIFOCache(_MAX_FILES)
        self._read: FIFOCache[str, Stamp | None] = FIFOCache(_MAX_FILES)
        self._staged: FIFOCache[str, Stamp | None] = FIFOCache(_MAX_FILES)
        self._originals: FIFOCache[str, frozenset[int]] = FIFOCache(_MAX_ORIGINALS)
        self._expected: dict[str, tuple[str, int]] = {}
        self._outputs: FIFOCache[str, Stamp] = FIFOCache(_MAX_FILES)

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

    def note_staged(self, paths: Iterable[str], stamp_of: Callable[[str], Stamp | None]) -> None:
        stamps = {path: stamp_of(path) for path in paths}
        with self._lock:
            self._staged.update(stamps)

    def expect_outputs(self, contents: Mapping[str, str]) -> None:
        """A call is about to fill these files, which hold nobody else's work."""
        deadline = time.time_ns() + _OUTPUT_NANOSECONDS
        with self._lock:
            self._expected.update({path: (text, deadline) for path, text in contents.items()})

    def confirm_outputs(self, stamp_of: Callable[[str], Stamp | None], text_of: Callable[[str], str | None]) -> None:
        """At the next call. Spelled-out text must be there exactly. Of a program's output, only its time is known."""
        with self._lock:
            expected, self._expected = self._expected, {}
            for path, (text, deadline) in expected.items():
                stamp = stamp_of(path)
                if stamp and (text_of(path) == text if shown(text) == text else stamp[1] <= deadline):
                    self._outputs[path] = stamp

    def stamp_as_output(self, path: str) -> Stamp | None:
        with self._lock:
            return self._outputs.get(path)

    def was_written(self, path: str) -> bool:
        return path in self._written

    def was_committed(self, path: str) -> bool:
        return path in self._committed

    def stamp_when_read(self, path: str) -> Stamp | None:
        with self._lock:
            return self._read.get(path)

    def stamp_when_staged(self, path: str) -> Stamp | None:
        with self._lock:
            return self._staged.get(path)

    def original_lines(self) -> dict[str, frozenset[int]]:
        """The tests and build files among them, each with the lines that it had before the first write."""
        with self._lock:
            return dict(self._originals)


def line_hashes(text: str | None) -> frozenset[int]:
    return frozenset(hash(line.strip()) for line in (text or "").split("\n"))
