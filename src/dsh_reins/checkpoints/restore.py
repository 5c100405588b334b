"""Carrying out a plan. Each path changes in one step, from a state that the store holds, so a kill loses nothing."""

import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import count

from dsh_reins.checkpoints.folder import Folder
from dsh_reins.checkpoints.plan import Item
from dsh_reins.checkpoints.states import TEMPORARY, State, ancestors, is_folder, same_but_for_mode
from dsh_reins.errors import Problem, Refused
from dsh_reins.files import is_link, patiently
from dsh_reins.locale import Text
from dsh_reins.vault import Vault

SET_ASIDE = b".before-undo"
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)


class Restore:
    """Use it under the folder's lock."""

    def __init__(self, folder: Folder, vault: Vault, items: Sequence[Item]) -> None:
        self._folder, self._vault = folder, vault
        self._items = [item for item in items if item.acts]
        self._modes: dict[bytes, int] = {}
        """Each folder's mode at the end. Until then we need to write in it."""
        self.failures: dict[bytes, Text] = {}

    def run(self) -> None:
        for path in sorted({above for item in self._items for above in ancestors(item.path)}):
            with suppress(OSError, Problem):
                self._open_up(path)
        self._replace([item for item in self._items if not same_but_for_mode(item.now, item.goal)])
        self._each(self._set_mode, filter(_needs_mode, self._items))
        for path, mode in sorted(self._modes.items(), reverse=True):
            with suppress(OSError, Problem):
                if _is_plain_folder(place := self._place(path)):
                    os.chmod(place, mode)

    def _replace(self, items: Sequence[Item]) -> None:
        staying = [item for item in items if not item.moves]
        self._each(self._clear, (item for item in staying if item.now and not is_folder(item.now)))
        self._each(self._make_folder, (item for item in staying if is_folder(item.goal)))
        self._each(self._move_back, (item for item in items if item.source is not None))
        self._each(self._remove_folder, (item for item in reversed(items) if is_folder(item.now)))
        self._each(self._write, (item for item in items if item.goal and not item.goal.left_out))

    def _each(self, action: Callable[[Item], None], items: Iterable[Item]) -> None:
        for item in items:
            if item.path in self.failures:
                continue
            try:
                action(item)
            except OSError as error:
                self.failures[item.path] = Text("base.plain", text=error.strerror or error)
            except Problem as problem:
                self.failures[item.path] = problem.reason

    def _place(self, path: bytes) -> bytes:
        """Asked anew before each step, as a background job may have put a link in the way since the plan was made."""
        place = self._folder.place(path)
        parent = os.path.dirname(place)
        if os.path.normcase(os.path.realpath(parent)) != os.path.normcase(parent):
            raise Refused("checkpoints.why_blocked")
        return place

    def _open_up(self, path: bytes) -> None:
        place = self._place(path)
        if _is_plain_folder(place):
            if not os.access(place, os.R_OK | os.W_OK | os.X_OK):
                self._modes[path] = mode = stat.S_IMODE(os.lstat(place).st_mode)
                os.chmod(place, mode | stat.S_IRWXU)
            _unlink(os.path.join(place, TEMPORARY))

    def _clear(self, item: Item) -> None:
        """Take away a file, a link or a folder that is not kept, unless a file can replace it in one step."""
        place, now = self._place(item.path), item.now
        assert now
        if now.left_out == "rebuildable":
            shutil.rmtree(place)
        elif now.left_out:
            names = (place + SET_ASIDE + (b"-%d" % number if number else b"") for number in count())
            os.rename(place, next(name for name in names if not os.path.lexists(name)))
        elif not item.goal or item.goal.kind == "folder" or item.source is not None:
            _require_unchanged(place, now)
            _unlink(place)

    def _make_folder(self, item: Item) -> None:
        place = self._place(item.path)
        if not _is_plain_folder(place):
            os.makedirs(place, 0o700)
            _give_to_owner(place, os.path.dirname(place))

    def _move_back(self, item: Item) -> None:
        assert item.source is not None
        place = self._place(item.path)
        _require_unchanged(place, None)
        os.makedirs(os.path.dirname(place), exist_ok=True)
        patiently(lambda: os.rename(self._place(item.source or b""), place))

    def _remove_folder(self, item: Item) -> None:
        patiently(lambda: os.rmdir(self._place(item.path)))

    def _write(self, item: Item) -> None:
        place, goal = self._place(item.path), item.goal
        assert goal
        if goal.kind == "folder":
            self._make_folder(item)  # Where names ignore case, it went with its namesake.
            return
        parent = os.path.dirname(place)
        if not os.path.isdir(parent):
            os.makedirs(parent)
        temporary = os.path.join(parent, TEMPORARY)
        replaces = item.now if item.now and item.now.kind != "folder" and not item.now.left_out else None
        if not item.now and os.path.lexists(place):  # A patch has come back with the folder that was moved.
            replaces = item.changes[-1].before if not item.changes[-1].after else None
        try:
            if goal.kind == "link":
                os.symlink(goal.content, temporary, os.path.isdir(os.path.join(parent, goal.content)))
            else:
                self._fill(temporary, goal, is_deleted=item.now is None)
            _give_to_owner(temporary, place if replaces else parent)
            _require_unchanged(place, replaces)
            if sys.platform == "win32":
                _make_replaceable(place)
            patiently(lambda: os.replace(temporary, place))
        except BaseException:
            _unlink(temporary)
            raise

    def _fill(self, place: bytes, state: State, *, is_deleted: bool) -> None:
        with open(os.open(place, _CREATE, 0o600), "wb") as file:
            for piece in state.pieces:
                file.write(self._vault.get(self._folder.key, piece))
        if is_deleted:  # A file that changes gets the present time, or a build tool would think its output up to date.
            os.utime(place, ns=(state.modified, state.modified))
        os.chmod(place, state.mode)

    def _set_mode(self, item: Item) -> None:
        assert item.goal
        if item.goal.kind == "folder":
            self._modes[item.path] = item.goal.mode
        elif stat.S_ISREG(os.lstat(place := self._place(item.path)).st_mode):
            os.chmod(place, item.goal.mode)


def _needs_mode(item: Item) -> bool:
    """A file that is written gets its mode before it is moved into place."""
    goal = item.goal
    return bool(goal and (goal.kind == "folder" or goal.left_out or same_but_for_mode(item.now, goal)))


def _require_unchanged(place: bytes, state: State | None) -> None:
    """Something written since the checkpoint is not in the store. A pipe or a socket holds nothing."""
    try:
        found = os.lstat(place)
    except FileNotFoundError:
        return
    if state:
        is_unchanged = (found.st_size, found.st_mtime_ns) == (state.size, state.modified)
    else:
        is_unchanged = stat.S_ISFIFO(found.st_mode) or stat.S_ISSOCK(found.st_mode)
    if not is_unchanged:
        raise Refused("checkpoints.why_changed")


def _is_plain_folder(place: bytes) -> bool:
    return os.path.isdir(place) and not is_link(os.lstat(place))


def _make_replaceable(place: bytes) -> None:
    """Windows replaces neither a read-only file nor a link to a folder."""
    with suppress(FileNotFoundError):
        if is_link(os.lstat(place)):
            _unlink(place)
        else:
            os.chmod(place, stat.S_IWRITE)


def _unlink(place: bytes) -> None:
    with suppress(FileNotFoundError):
        if sys.platform == "win32" and not is_link(os.lstat(place)):
            os.chmod(place, stat.S_IWRITE)
        patiently(lambda: os.unlink(place))


def _give_to_owner(place: bytes, model: bytes) -> None:
    """Root must not leave files of its own in a user's project."""
    if sys.platform != "win32" and os.geteuid() == 0:
        with suppress(OSError):
            found = os.lstat(model)
            os.lchown(place, found.st_uid, found.st_gid)
