"""Edited files among installed packages. Installing again does not bring those back, so each is kept by itself."""

import csv
import math
import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from typing import Literal

from dsh_reins.checkpoints.index import Index
from dsh_reins.checkpoints.location import Location
from dsh_reins.checkpoints.rebuildable import NODE_MARKS
from dsh_reins.checkpoints.states import ancestors, is_within, join, split
from dsh_reins.checkpoints.watch import Blind, watch

Clue = Literal["newer_than_record", "newer_than_package", "other_size", "unrecorded"]

_MOST_BY_HAND = 500
"""A clue that more files share means nothing in that folder, as with the times in one that was copied."""
_INSTALL_SECONDS = 2
_BUILD_SECONDS = 600
"""What a package's install script builds is newer than the package, but not by this much."""
_QUICK_SECONDS = 0.05
_REST_AFTER_SEARCH = 30
"""As a multiple of the time that the search took."""
_SHARE_OF_WATCHES = 1 / 8
"""The user's editor and dev server need the rest."""


class PatchSearch:
    """Finds patches by their clues. A watcher only says when to search again. It needs no lock of the folder's."""

    def __init__(self, location: Location) -> None:
        self._location = location
        self._suspected, self._searched, self._took = 0.0, -math.inf, 0.0
        self._watch = Blind()
        self._watched: frozenset[bytes] = frozenset()
        self._lock = threading.Lock()

    def suspect(self) -> None:
        self._suspected = time.monotonic()

    def is_owed(self, index: Index) -> bool:
        """No call that may destroy a patch should run before the next search."""
        if not (folders := index.noted("packages")):
            return False
        with self._lock:
            seen = self._watch.changed() if self._watch.sees else ()
            written = {path for path in seen if not _is_a_tools_own(split(path)[1])}
            if self._watched != frozenset(folders) or (written and not written.issubset(index.noted("patch"))):
                self.suspect()
        return self._suspected > self._searched

    @property
    def schedule(self) -> Literal["", "before_call", "background"]:
        """When to search for want of a watcher. A slow search is kept to a small share of the time."""
        if self._watch.sees or not self._watched:
            return ""
        if self._took < _QUICK_SECONDS:
            return "before_call"
        return "background" if time.monotonic() >= self._searched + self._took * _REST_AFTER_SEARCH else ""

    def run(self, folders: Collection[bytes], deadline: float) -> list[bytes]:
        began = time.monotonic()
        with self._lock:
            if self._watched != frozenset(folders):
                self._watch.close()
                self._watch = watch(self._location.root, _SHARE_OF_WATCHES) if folders else Blind()
                self._watched = frozenset(folders)
        found = [path for folder in folders for path in self._edited_in(folder, deadline)]
        if time.monotonic() > deadline:
            self.close()  # Some of them are not watched.
        self._took = time.monotonic() - began
        return found

    def settle(self, began: float) -> None:
        """What a search that began then has found is in the store."""
        self._searched = max(self._searched, began)

    def close(self) -> None:
        with self._lock:
            self._watch.close()

    def _edited_in(self, folder: bytes, deadline: float) -> set[bytes]:
        top = self._location.place(folder)

        def path_of(place: bytes) -> bytes:
            return join(folder, place[len(top) + 1 :].replace(os.sep.encode(), b"/"))

        def follow(place: bytes) -> None:
            with self._lock:
                self._watch.add(path_of(place), place)

        clues = _node_clues if os.path.basename(top) == b"node_modules" else _python_clues
        by_clue = defaultdict(list)
        for clue, place in clues(top, deadline, follow):
            by_clue[clue].append(place)
        return {path_of(place) for places in by_clue.values() if len(places) <= _MOST_BY_HAND for place in places}


def among_packages(index: Index, paths: Iterable[bytes]) -> set[bytes]:
    folders = set(index.noted("packages"))
    inside = (path for path in paths if not folders.isdisjoint(ancestors(path))) if folders else ()
    return set(inside)


def reach_packages(index: Index, paths: Collection[bytes]) -> bool:
    """Whether one of the paths holds installed packages, or lies among them."""
    folders = index.noted("packages")
    return any(is_within(folder, path) or is_within(path, folder) for folder in folders for path in paths)


def _is_a_tools_own(name: bytes) -> bool:
    """Build tools keep their caches among the packages, under names such as `.cache` and `.vite`."""
    return name == b"__pycache__" or (name.startswith(b".") and name != b".pnpm")


def _node_clues(folder: bytes, deadline: float, follow: Callable[[bytes], None]) -> Iterator[tuple[Clue, bytes]]:
    """Any install renews the package manager's record, so each file is also compared with its own package."""
    recorded = max(_modified(os.path.join(folder, mark)) for mark in NODE_MARKS)
    unpacked = {os.path.dirname(folder): recorded}
    for parent, folders, names in os.walk(folder):
        if time.monotonic() > deadline:
            return
        follow(parent)
        folders[:] = [name for name in folders if not _is_a_tools_own(name)]
        if b"package.json" in names:
            inside = (os.path.join(parent, name) for name in (b"package.json", *folders))
            unpacked[parent] = min(map(_modified, (parent, *inside)))
        else:
            unpacked[parent] = unpacked[os.path.dirname(parent)]
        for place in (os.path.join(parent, name) for name in names):
            modified = _modified(place)
            if modified > recorded + _INSTALL_SECONDS:
                yield "newer_than_record", place
            if modified > unpacked[parent] + _BUILD_SECONDS:
                yield "newer_than_package", place


def _python_clues(folder: bytes, deadline: float, follow: Callable[[bytes], None]) -> Iterator[tuple[Clue, bytes]]:
    recorded, parents = set[bytes](), {folder}
    follow(folder)
    for record in (os.path.join(folder, name, b"RECORD") for name in _names(folder) if name.endswith(b".dist-info")):
        if time.monotonic() > deadline:
            return
        installed = _modified(record)
        for name, size in _sizes_in(record).items():
            recorded.add(place := os.path.join(folder, name))
            if (parent := os.path.dirname(place)) not in parents:
                parents.add(parent)
                follow(parent)
            with suppress(OSError):
                found = os.lstat(place)
                if found.st_mtime > installed + _INSTALL_SECONDS:
                    yield "newer_than_record", place
                if size not in ("", str(found.st_size)) and not os.path.islink(place):
                    yield "other_size", place
    for parent in parents:
        sources = (os.path.join(parent, name) for name in _names(parent) if name.endswith((b".py", b".pth")))
        yield from (("unrecorded", place) for place in sources if place not in recorded)


def _sizes_in(record: bytes) -> dict[bytes, str]:
    with suppress(OSError, csv.Error):
        if os.path.isfile(record):
            with open(record, encoding="utf-8", errors="replace", newline="") as file:
                rows = [row for row in csv.reader(file) if row and "\0" not in row[0]]
            sizes = {os.path.normpath(row[0]): "".join(row[2:3]) for row in rows}
            return {os.fsencode(name): size for name, size in sizes.items() if _is_own_source(name)}
    return {}


def _is_own_source(name: str) -> bool:
    return not (name.endswith(".pyc") or name.startswith(("..", os.sep)) or os.path.isabs(name))


def _names(folder: bytes) -> list[bytes]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _modified(place: bytes) -> float:
    try:
        return os.lstat(place).st_mtime
    except OSError:
        return 0
