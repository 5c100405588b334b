"""What taking some changes back would do to each path of one folder. It changes nothing."""

import os
import stat
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import Literal, NamedTuple

from msgspec import Struct

from dsh_reins.checkpoints import states
from dsh_reins.checkpoints.folder import Folder
from dsh_reins.checkpoints.history import is_cache, is_routine
from dsh_reins.checkpoints.journal import Change
from dsh_reins.checkpoints.rebuildable import was_written_within
from dsh_reins.checkpoints.states import (
    TEMPORARY,
    State,
    ancestors,
    is_within,
    join,
    repository_of,
    same,
    same_but_for_mode,
)
from dsh_reins.files import is_link

Dispute = Literal["", "edited", "unknown", "repository", "open"]
"""Why the user is asked: someone else changed it later; it may not have been the agent; the repository moved on; or a
running program has it open."""
Obstacle = Literal["", "not_kept", "only_copy", "in_use", "blocked", "spared"]
"""Why it stays as it is: what it held was not kept; what it holds now is not; it is a folder with other files in it;
something that is no folder stands above it; or the user said so."""

_PATH = attrgetter("path")


class Item(Struct, gc=False):
    path: bytes
    changes: tuple[Change, ...]
    now: State | None
    goal: State | None
    dispute: Dispute = ""
    obstacle: Obstacle = ""
    source: bytes | None = None
    """Where what is to be here lies now, for something that was moved and is not kept."""
    moves: bool = False
    """It is another item's source."""

    @property
    def original(self) -> State | None:
        return self.changes[0].before

    @property
    def acts(self) -> bool:
        return not same(self.now, self.goal)

    def stop(self, obstacle: Obstacle) -> None:
        self.goal, self.obstacle = self.now, obstacle


class Circumstances(NamedTuple):
    others: Iterable[Change]
    """The changes since the first chosen one that are not chosen."""
    overwrite: Callable[[bytes], bool]
    """Whether the user has said that a disputed path, or repository, goes back all the same."""
    spared: Sequence[bytes]
    """The paths that the user has said stay as they are, with all below them."""
    half_done: Callable[[bytes], bool]
    """Whether an undo was killed while it worked on the path."""
    spans: Sequence[tuple[float, float]]
    """When each chosen step began and ended."""
    being_written: Container[bytes]
    """Places on the disk."""


def plan(folder: Folder, changes: Sequence[Change], given: Circumstances) -> list[Item]:
    """Under the folder's lock, just after a checkpoint. A folder comes before what is in it."""
    by_path = groupby(sorted(changes, key=_PATH), _PATH)
    items = {path: _item(folder, path, tuple(each), given) for path, each in by_path}
    _treat_repositories_whole(folder, items, given)
    _spare(items, given.spared)
    _find_moves(items)
    # What vanished without a copy may lie in a folder that is not looked into.
    is_missing = any(_is_missing(item) and not is_cache(item.goal, None) for item in items.values())
    for item in items.values():
        _check_kept(folder, item, () if is_missing else given.spans)
    _drop_patches_with_their_packages(items)
    _keep_folders_in_use(folder, items)
    _check_ways(folder, items)
    return list(items.values())


def _item(folder: Folder, path: bytes, changes: tuple[Change, ...], given: Circumstances) -> Item:
    """Goes back through the changes for as long as each begins where the one before it ended."""
    now = folder.index.state(path)
    item = Item(path, changes, now, now)
    if given.half_done(path) and (now is None or now.kind == "folder"):
        item.goal = item.original
        return item
    for change in reversed(changes):
        if same(item.goal, change.before):
            continue
        if change.blame == "unknown" or not same(item.goal, change.after):
            item.dispute = "unknown" if same(item.goal, change.after) else "edited"
            break
        item.goal = change.before
    if same(item.goal, item.original):
        item.dispute = ""
    elif given.overwrite(path):
        item.goal = item.original
    if not same_but_for_mode(now, item.goal) and folder.place(path) in given.being_written:
        item.dispute, item.goal = "open", item.original if given.overwrite(path) else now
    return item


def _treat_repositories_whole(folder: Folder, items: dict[bytes, Item], given: Circumstances) -> None:
    """Half of an undo would wreck a repository, and a later commit may need any object."""
    by_repository = defaultdict(list)
    for path, item in items.items():
        if repository := repository_of(path):
            by_repository[repository].append(item)
    moved_on = _changed_by_others(folder, items, by_repository, given.others) if by_repository else set()
    for repository, inside in by_repository.items():
        disputed = repository in moved_on or any(item.dispute and not is_routine(item.path) for item in inside)
        for item in inside:
            item.goal, item.dispute = item.original, "repository" if disputed else ""
            if is_within(item.path, join(repository, b"objects")):
                stays = disputed and item.original is None
            else:
                stays = disputed and not given.overwrite(repository) and not (item.path == repository and not item.now)
            if stays or (item.path.endswith(b".lock") and item.goal):
                item.goal = item.now


def _changed_by_others(
    folder: Folder, items: dict[bytes, Item], by_repository: dict[bytes, list[Item]], others: Iterable[Change]
) -> set[bytes]:
    since = {repository: min(item.changes[0].id for item in inside) for repository, inside in by_repository.items()}
    first: dict[bytes, Change] = {}
    for change in others:
        repository = repository_of(change.path)
        if repository in since and change.id > since[repository] and change.path not in items:
            first[change.path] = min(change, first.get(change.path, change), key=lambda each: each.id)
    lasting = (path for path, change in first.items() if not same(change.before, folder.index.state(path)))
    return {repository_of(path) or b"" for path in lasting if not is_routine(path)}


def _spare(items: dict[bytes, Item], spared: Sequence[bytes]) -> None:
    whole = {repository_of(path) or path for path in spared}
    around: set[bytes] = set()
    for path, item in reversed(items.items()) if whole else ():
        is_needed = path in around and not states.is_folder(item.goal)
        if is_needed or ((item.acts or item.dispute) and not whole.isdisjoint((path, *ancestors(path)))):
            item.stop("spared")
            item.dispute = ""
            around.update(ancestors(path) if item.now else ())


def _find_moves(items: dict[bytes, Item]) -> None:
    leaving = {
        item.now.content: item
        for item in items.values()
        if item.now and item.now.left_out and item.now.content and not same_but_for_mode(item.now, item.goal)
    }
    for item in items.values():
        if item.goal and item.goal.left_out and (source := leaving.pop(item.goal.content, None)):
            item.source, source.moves = source.path, True


def _is_missing(item: Item) -> bool:
    """What is to be here was not kept, and is not known to lie elsewhere."""
    return bool(item.goal and item.goal.left_out and item.source is None) and not same_but_for_mode(item.now, item.goal)


def _check_kept(folder: Folder, item: Item, spans: Sequence[tuple[float, float]]) -> None:
    """Nothing is destroyed that the store does not hold, unless it can be rebuilt."""
    now, goal = item.now, item.goal
    if not item.acts or same_but_for_mode(now, goal):
        return
    if _is_missing(item):
        item.stop("not_kept")
    elif now and now.left_out == "rebuildable" and not item.moves:
        if not (spans and was_written_within(folder.place(item.path), spans)):
            item.stop("in_use")
    elif now and now.left_out and not item.moves and not goal:
        item.stop("only_copy")


def _drop_patches_with_their_packages(items: dict[bytes, Item]) -> None:
    """A patch is first seen as it was installed, but does not go back to that if the install is taken back too."""
    going = {
        path
        for path, item in items.items()
        if not (item.goal or item.original or item.moves) and is_cache(None, item.changes[0].after)
    }
    for path, item in items.items() if going else ():
        if not item.dispute and item.obstacle != "spared" and not going.isdisjoint(ancestors(path)):
            item.goal = None


def _keep_folders_in_use(folder: Folder, items: dict[bytes, Item]) -> None:
    needed: set[bytes] = set()
    for item in reversed(items.values()):
        goes = states.is_folder(item.now) and not states.is_folder(item.goal)
        if goes and (item.path in needed or _holds_more(folder, item.path, items)):
            item.stop("in_use")
        if item.goal:
            needed.update(ancestors(item.path))


def _holds_more(folder: Folder, path: bytes, items: dict[bytes, Item]) -> bool:
    try:
        names = os.listdir(folder.place(path))
    except OSError:
        return False  # Removing it then fails, and says so.
    return any(name != TEMPORARY and join(path, name) not in items for name in names)


def _check_ways(folder: Folder, items: dict[bytes, Item]) -> None:
    """Nothing is written through a link."""

    @cache
    def leads_on(path: bytes) -> bool:
        if item := items.get(path):
            return item.goal is None or item.goal.kind == "folder"
        try:
            found = os.lstat(folder.place(path))
        except OSError:
            return True
        return stat.S_ISDIR(found.st_mode) and not is_link(found)

    for item in items.values():
        if item.acts and item.goal and not all(map(leads_on, ancestors(item.path))):
            item.stop("blocked")
            if item.source is not None:
                items[item.source].stop("only_copy")
