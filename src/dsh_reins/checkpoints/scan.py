"""Bringing a folder's index up to date with the disk: storing what is new, and recording what has changed."""

import math
import os
import stat
import time
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from dsh_reins.checkpoints import limits, states
from dsh_reins.checkpoints.index import Index, Kept, Note, Row
from dsh_reins.checkpoints.journal import Blame, Journal
from dsh_reins.checkpoints.limits import MB
from dsh_reins.checkpoints.rebuildable import evidence, holds_packages
from dsh_reins.checkpoints.settings import CheckpointSettings
from dsh_reins.checkpoints.states import TEMPORARY, State, Why, changed_at, has_fine_clock, join, split, stamp_of
from dsh_reins.files import is_link
from dsh_reins.vault import BATCH_BYTES, Intake, Key, Vault

PIECE_BYTES = MB
"""A large file that is changed in place, or appended to, shares most of its pieces with its earlier state."""
_BATCH_ROWS = 4000
_INSTALLER = "installer"
"""The maker of every patch. Only its time suggests that the user wrote it, so its loss raises no alarm."""
_HEADWAY_SECONDS = 1
"""A folder that is left half done is listed again, so each visit must store a fair part of it."""
_TICK_NS = 50 * 10**6
_COARSE_TICK_NS = 3 * 10**9
# A link or a pipe may have taken the file's place since it was looked at.
_READ = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))

Authors = tuple[Sequence[tuple[int, Blame]], str]
"""The steps to record a change under, and the chain whose agent surely made it."""


class Ground(NamedTuple):
    """What a scan needs of the folder that it works in."""

    kept: Kept
    place: Callable[[bytes], bytes]
    """Where a path is on the disk."""
    hidden: Container[bytes]
    """Places that are never looked at."""
    watch: Callable[[bytes, bytes], None]
    authors: Callable[[bytes, os.stat_result | None], Authors]
    largest_file: int
    revealed: set[bytes]
    """Folders that were left out until now. What is in them is new to us, but need not be new."""
    patches: Container[bytes]
    part: bytes
    """The only entry of the root that is kept, if not all are."""


class Scan:
    """Use it under the folder's lock. What it finds is stored in batches, each whole or not at all."""

    def __init__(self, vault: Vault, key: Key, settings: CheckpointSettings, ground: Ground) -> None:
        self._vault, self._settings, self._ground = vault, settings, ground
        self._index, self._journal = Index(vault.store, ground.kept.id), Journal(vault.store)
        self._intake = Intake(vault, key, ground.kept.holder)
        self._rows: list[tuple[bytes, bytes, int | None, Note, bytes]] = []
        self._gone: list[bytes] = []
        self._changes: list[tuple[int, bytes, bytes, bytes, Blame]] = []
        self._entries, self._size = ground.kept.entries, ground.kept.size
        self._room: int | None = None
        self._storing_since = math.inf
        self.found_link = False
        """A file has gained another name, so the file under its first name may have changed unseen."""

    def run(self, todo: list[bytes], deadline: float) -> None:
        """Look at each path and all below it. What the deadline leaves undone stays in `todo`."""
        while todo:
            self._visit(todo.pop(), todo, deadline)
            if time.monotonic() > deadline:
                break
        self._flush()

    def _visit(self, path: bytes, todo: list[bytes], deadline: float) -> None:
        place, row = self._ground.place(path), self._index.row(path)
        found = self._look(path, place, row)
        if not found or (names := self._enter(path, place, found, row)) is None:
            return
        known, folders, inside = self._index.children(path), [], os.path.join(place, b"")
        self._storing_since = math.inf
        for name in names:
            child = join(path, name)
            if self._look(child, inside + name, known.pop(name, None)):
                folders.append(child)
            elif (now := time.monotonic()) > deadline and now > self._storing_since + _HEADWAY_SECONDS:
                todo.append(path)
                return
        for name, (_, encoded) in known.items():
            self._settle(join(path, name), states.decode(encoded), None, None)
        todo += folders

    def _look(self, path: bytes, place: bytes, row: Row | None) -> os.stat_result | None:
        """Settles anything but a folder, and gives what it found of a folder."""
        try:
            found = None if place.endswith(TEMPORARY) else os.lstat(place)
        except (FileNotFoundError, NotADirectoryError):
            found = None
        except OSError:
            if not row:
                self._settle(path, None, State("file", left_out="unreadable"), None)
            return None
        if found and stat.S_ISDIR(found.st_mode) and not is_link(found):
            return None if place in self._ground.hidden else found
        if not (found and row and row[0] == stamp_of(found)):
            self._storing_since = min(self._storing_since, time.monotonic())
            before = states.decode(row[1]) if row else None
            trusted = found and _has_settled(found)  # Asked before the reading, which may take long.
            after = self._read(place, found, before) if found else None
            self._settle(path, before, after, found, trusted=bool(trusted))
        return None

    def _enter(self, path: bytes, place: bytes, found: os.stat_result, row: Row | None) -> list[bytes] | None:
        """Settles a folder itself, and gives its entries if they are to be looked at."""
        before, mode = states.decode(row[1]) if row else None, stat.S_IMODE(found.st_mode)
        after = State("folder", mode)
        self._ground.watch(path, place)
        try:
            names = os.listdir(os.path.join(place, b".") if os.name == "posix" else place)  # It must be searchable too.
        except OSError:
            if not states.is_folder(before):
                after = State("folder", mode, b"%d" % found.st_ino, left_out="unreadable")
            names = None
        if path and names and (mark := evidence(place, names)) and not self._has_kept_content(path, before):
            after = State("folder", mode, b"%b %d" % (mark, found.st_ino), left_out="rebuildable")
        elif names and not states.is_folder(before) and self._entries > self._settings.workspace_files * 1.1:
            after = State("folder", mode, b"%d" % found.st_ino, left_out="no_room")
        if before and before.kind == "folder" and before.left_out and not after.left_out:
            self._ground.revealed.add(path)
        if not states.same(before, after):
            self._settle(path, before, after, found)
        if names is not None and not path and self._ground.part:
            return [self._ground.part]
        return None if after.left_out else names

    def _has_kept_content(self, path: bytes, before: State | None) -> bool:
        """What has been kept stays kept, so that a planted mark hides nothing."""
        return states.is_folder(before) and bool(self._index.children(path))

    def _read(self, place: bytes, found: os.stat_result, before: State | None) -> State | None:
        mode, size = stat.S_IMODE(found.st_mode), found.st_size
        why: Why = "unreadable"
        try:
            if is_link(found):
                return State("link", 0, os.readlink(place), size, found.st_mtime_ns)
            if not stat.S_ISREG(found.st_mode):
                return None
            if not (refusal := self._refusal(size, before)):
                return State("file", mode, self._store(place, size), size, found.st_mtime_ns)
            why = refusal
        except FileNotFoundError:
            return None
        except OSError:
            pass
        if before and before.pieces and (before.size, before.modified) == (size, found.st_mtime_ns):
            return replace(before, mode=mode)
        return State("file", mode, _mark(found), size, found.st_mtime_ns, why)

    def _refusal(self, size: int, before: State | None) -> Why:
        if size > self._ground.largest_file:
            return "large"
        if size > MB and self._size + size - _weight(before) > self._settings.workspace_mb * MB:
            return "large"
        if self._room is None:
            self._room = limits.room(self._vault, self._settings)
        return "no_room" if size and size + self._intake.size > self._room else ""

    def _store(self, place: bytes, size: int) -> bytes:
        """A file that grows meanwhile is read only as far as `size`. Its stamp then has it read again."""
        names = []
        handle = os.open(place, _READ)
        try:
            while size > 0 and (piece := os.read(handle, min(size, PIECE_BYTES))):
                names.append(self._intake.add(piece))
                size -= len(piece)
                if self._intake.size > BATCH_BYTES:
                    self._flush()
        finally:
            os.close(handle)
        return b"".join(names)

    def _settle(
        self,
        path: bytes,
        before: State | None,
        after: State | None,
        found: os.stat_result | None,
        *,
        trusted: bool = False,
    ) -> None:
        if states.is_folder(before) and not states.is_folder(after):
            for inner, state in self._index.below(path):
                self._record(inner, state, None, None)
                self._gone.append(inner)
                self._flush_if_full()
        after = self._record(path, before, after, found)
        if after is None:
            self._gone += [path] * (before is not None)
        else:
            note = "patch" if path in self._ground.patches else _note(after, found)
            self.found_link |= note == "linked" and (before is None or before.content != after.content)
            stamp = stamp_of(found) if found and trusted and not after.left_out else None
            self._rows.append((*split(path), stamp, note, states.encode(after)))
        self._flush_if_full()

    def _record(
        self, path: bytes, before: State | None, after: State | None, found: os.stat_result | None
    ) -> State | None:
        """Gives `after` with its maker."""
        self._entries += (after is not None) - (before is not None)
        self._size += _weight(after) - _weight(before)
        revealed = self._ground.revealed
        if states.same(before, after) or (before and before.left_out and found and before.content == _mark(found)):
            steps: Sequence[tuple[int, Blame]] = ()
            maker = before.maker if before else ""
        elif revealed and (path in revealed or not revealed.isdisjoint(states.ancestors(path))):
            steps, maker = (), ""
        else:
            steps, maker = self._ground.authors(path, found)
            if before and before.maker != maker:
                maker = ""
        if path in self._ground.patches:
            maker = _INSTALLER
        if after and after.maker != maker:
            after = replace(after, maker=maker)
        for step, blame in steps:
            self._changes.append((step, path, states.encode(before), states.encode(after), blame))
        return after

    def _flush_if_full(self) -> None:
        if len(self._rows) + len(self._gone) >= _BATCH_ROWS:
            self._flush()

    def _flush(self) -> None:
        if not (self._rows or self._gone or self._intake.size):
            return
        with self._intake.stored() as db:
            self._index.drop(db, self._gone)
            self._index.put(db, self._rows)
            self._journal.add(db, self._changes)
            totals = (self._entries, self._size, self._ground.kept.id)
            db.execute("UPDATE folders SET entries = ?, bytes = ? WHERE id = ?", totals)
        self._rows, self._gone, self._changes, self._room = [], [], [], None


def _has_settled(found: os.stat_result) -> bool:
    """A file that changed within the clock's present tick can change again and keep its stamp."""
    return abs(time.time_ns() - changed_at(found)) > (_TICK_NS if has_fine_clock(found) else _COARSE_TICK_NS)


def _mark(found: os.stat_result) -> bytes:
    return b"%d %d %d" % (found.st_ino, found.st_size, found.st_mtime_ns)


def _weight(state: State | None) -> int:
    return state.size if state and not state.left_out else 0


def _note(state: State, found: os.stat_result | None) -> Note:
    if holds_packages(state):
        return "packages"
    if state.left_out:
        return None if state.left_out == "rebuildable" else "gap"
    # Git links its read-only objects by the thousand.
    is_linked = found and state.kind == "file" and found.st_nlink > 1 and state.mode & 0o222
    return "linked" if is_linked else None
