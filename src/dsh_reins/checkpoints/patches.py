"""Edited files among installed packages. Installing again does not bring those back, so each is kept by itself."""

import csv
import math
import os
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import Literal

from dsh_reins.checkpoints.index import Index
from dsh_reins.checkpoints.location import Location
from dsh_reins.checkpoints.rebuildable import NODE_MARKS
from dsh_reins.checkpoints.states import ancestors, is_within, join

Clue = Literal["newer_than_record", "newer_than_package", "other_size", "unrecorded"]

_MOST_BY_HAND = 500
"""A clue that more files share means nothing in that folder, as with the times in one that was copied."""
_INSTALL_SECONDS = 2
_BUILD_SECONDS = 600
"""What a package's install script builds is newer than the package, but not by this much."""
_REST_AFTER_SEARCH = 30
"""As a multiple of the time that the search took."""


class PatchSearch:
    """No watcher follows installed packages, so they are searched. It needs no lock."""

    def __init__(self, location: Location) -> None:
        self._location = location
        self._suspected, self._searched, self._rest_ends = 0.0, -math.inf, 0.0

    def suspect(self) -> None:
        self._suspected = time.monotonic()

    @property
    def is_owed(self) -> bool:
        """No call that may destroy a patch should run before the next search."""
        return self._suspected > self._searched

    @property
    def has_rested(self) -> bool:
        """One more in the background would keep searching to a small share of the time."""
        return time.monotonic() >= self._rest_ends

    def run(self, folders: Iterable[bytes], deadline: float) -> list[bytes]:
        began = time.monotonic()
        found = [join(path, name) for path in folders for name in _edited_in(self._location.place(path), deadline)]
        self._rest_ends = began + (time.monotonic() - began) * _REST_AFTER_SEARCH
        return found

    def settle(self, began: float) -> None:
        """What a search that began then has found is in the store."""
        self._searched = max(self._searched, began)


def among_packages(index: Index, paths: Iterable[bytes]) -> set[bytes]:
    folders = set(index.noted("packages"))
    inside = (path for path in paths if not folders.isdisjoint(ancestors(path))) if folders else ()
    return set(inside)


def reach_packages(index: Index, paths: Collection[bytes]) -> bool:
    """Whether one of the paths holds installed packages, or lies among them."""
    folders = index.noted("packages")
    return any(is_within(folder, path) or is_within(path, folder) for folder in folders for path in paths)


def _edited_in(folder: bytes, deadline: float) -> set[bytes]:
    """Relative to the folder."""
    clues = _node_clues if os.path.basename(folder) == b"node_modules" else _python_clues
    by_clue = defaultdict(list)
    for clue, place in clues(folder, deadline):
        by_clue[clue].append(place)
    found = (place for places in by_clue.values() if len(places) <= _MOST_BY_HAND for place in places)
    return {os.path.relpath(place, folder).replace(os.sep.encode(), b"/") for place in found}


def _node_clues(folder: bytes, deadline: float) -> Iterator[tuple[Clue, bytes]]:
    """Any install renews the package manager's record, so each file is also compared with its own package."""
    recorded = max(_modified(os.path.join(folder, mark)) for mark in NODE_MARKS)
    unpacked = {os.path.dirname(folder): recorded}
    for parent, folders, names in os.walk(folder):
        if time.monotonic() > deadline:
            return
        # Build tools keep their caches here, under names such as `.cache` and `.vite`.
        folders[:] = [name for name in folders if name == b".pnpm" or not name.startswith(b".")]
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


def _python_clues(folder: bytes, deadline: float) -> Iterator[tuple[Clue, bytes]]:
    recorded: set[bytes] = set()
    for record in (os.path.join(folder, name, b"RECORD") for name in _names(folder) if name.endswith(b".dist-info")):
        if time.monotonic() > deadline:
            return
        installed = _modified(record)
        for name, size in _sizes_in(record).items():
            recorded.add(place := os.path.join(folder, name))
            with suppress(OSError):
                found = os.lstat(place)
                if found.st_mtime > installed + _INSTALL_SECONDS:
                    yield "newer_than_record", place
                if size not in ("", str(found.st_size)) and not os.path.islink(place):
                    yield "other_size", place
    for parent in {folder, *map(os.path.dirname, recorded)}:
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
