"""Edited files among installed packages. Installing again does not bring those back, so each is kept by itself."""

import csv
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from dsh_reins.checkpoints.index import Index
from dsh_reins.checkpoints.rebuildable import NODE_MARKS
from dsh_reins.checkpoints.states import ancestors

_MOST_BY_HAND = 500
"""If more look edited, the folder was copied or unpacked, and their times mean nothing."""
_INSTALL_SECONDS = 2


def among_packages(index: Index, paths: Iterable[bytes]) -> set[bytes]:
    folders = set(index.noted("packages"))
    inside = (path for path in paths if not folders.isdisjoint(ancestors(path))) if folders else ()
    return set(inside)


def edited_in(folder: bytes) -> list[bytes]:
    """The files that are newer than the package manager's record of them, relative to the folder."""
    is_node = os.path.basename(folder) == b"node_modules"
    found = list(islice(_node_edits(folder) if is_node else _python_edits(folder), _MOST_BY_HAND + 1))
    if len(found) > _MOST_BY_HAND:
        return []
    return [os.path.relpath(place, folder).replace(os.sep.encode(), b"/") for place in found]


def _node_edits(folder: bytes) -> Iterator[bytes]:
    installed = max(_modified(os.path.join(folder, mark)) for mark in NODE_MARKS)
    for parent, folders, names in os.walk(folder):
        # Build tools keep their caches here, under names such as `.cache` and `.vite`.
        folders[:] = [name for name in folders if name == b".pnpm" or not name.startswith(b".")]
        yield from _newer((os.path.join(parent, name) for name in names), installed)


def _python_edits(folder: bytes) -> Iterator[bytes]:
    for parent, folders, _ in islice(os.walk(folder), 1):
        for record in (os.path.join(parent, name, b"RECORD") for name in folders if name.endswith(b".dist-info")):
            yield from _newer((os.path.join(folder, name) for name in _recorded(record)), _modified(record))


def _recorded(record: bytes) -> list[bytes]:
    with suppress(OSError, csv.Error):
        if os.path.isfile(record):
            with open(record, encoding="utf-8", errors="replace", newline="") as file:
                names = [os.path.normpath(row[0]) for row in csv.reader(file) if row and "\0" not in row[0]]
            return [os.fsencode(name) for name in names if _is_own_source(name)]
    return []


def _is_own_source(name: str) -> bool:
    return not (name.endswith(".pyc") or name.startswith(("..", os.sep)) or os.path.isabs(name))


def _newer(places: Iterable[bytes], installed: float) -> Iterator[bytes]:
    return (place for place in places if _modified(place) > installed + _INSTALL_SECONDS)


def _modified(place: bytes) -> float:
    try:
        return os.lstat(place).st_mtime
    except OSError:
        return 0
