"""Files of the user's that a call deleted or emptied, and that git does not have."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from itertools import islice
from typing import NamedTuple

from dsh_reins.checkpoints.authorship import before_the_agent, git_ids
from dsh_reins.checkpoints.folder import Folder
from dsh_reins.checkpoints.folders import Folders
from dsh_reins.checkpoints.journal import Change
from dsh_reins.checkpoints.states import join, repository_of
from dsh_reins.checkpoints.tables import SCHEMA

GitHas = Callable[[str, str, Collection[str]], Collection[str]]
"""Given a workspace, a folder in a repository and object ids: those that the repository has."""


_AT_ONCE = 5000
_VITAL_TO_GIT = (b"HEAD", b"objects", b"refs")
"""Git deletes its own files all the time, but never these."""


class Loss(NamedTuple):
    path: bytes
    is_kept: bool


class Losses:
    def __init__(self, folders: Folders, git_has: GitHas) -> None:
        self._folders, self._git_has = folders, git_has

    def mark(self, folder: Folder, step: int, chain: str) -> list[Loss]:
        """Call it under the folder's lock. Gives the losses that were not marked before."""
        journal, found = self._folders.journal, list[Loss]()
        written = cache(lambda: self._written(step))
        taken = filter(_takes_users_file, journal.changes(step, "NOT lost"))
        while some := list(islice(taken, _AT_ONCE)):
            moved = self._moved(folder, {each.before.content for each in some if each.before}, written())
            gone = [each for each in some if each.before and each.before.content not in moved]
            lost = [each for each in gone if repository_of(each.path)]
            lost += self._not_in_git(folder, chain, [each for each in gone if not repository_of(each.path)])
            journal.mark("lost", 1, [change.id for change in lost])
            found += (Loss(repository_of(each.path) or each.path, each.was_kept) for each in lost)
        return list(dict.fromkeys(found))

    def _written(self, step: int) -> dict[bytes, list[bytes]]:
        """The paths that the step gave each content."""
        paths = defaultdict(list)
        for change in self._folders.journal.changes(step):
            if change.after and change.after.content:
                paths[change.after.content].append(change.path)
        return paths

    def _moved(self, folder: Folder, contents: set[bytes], written: Mapping[bytes, list[bytes]]) -> set[bytes]:
        """Content that is still there under another name is not lost, and is still the user's."""
        moved = set()
        with self._folders.store.write(SCHEMA) as db:
            for content in contents:
                for path in written.get(content, ()):
                    if (now := folder.index.state(path)) and now.content == content:
                        moved.add(content)
                        folder.index.disown(db, path, now)
        return moved

    def _not_in_git(self, folder: Folder, chain: str, changes: list[Change]) -> Iterator[Change]:
        """Asks about each file as the user last had it. The agent's own edits since are no loss of the user's."""

        @cache
        def top_of(place: str) -> str | None:
            if os.path.lexists(os.path.join(place, ".git")):
                return place
            return None if place == os.path.dirname(place) else top_of(os.path.dirname(place))

        by_top = defaultdict(list)
        for change in changes:
            by_top[top_of(os.path.dirname(folder.absolute(change.path)))].append(change)
        for top, inside in by_top.items():
            if top is None:
                yield from inside
                continue
            users = (before_the_agent(self._folders, folder, each.path, chain)[1] or each.before for each in inside)
            ids = [git_ids(self._folders, folder, state) for state in users]
            known = set(self._git_has(folder.root, top, {id for each in ids for id in each}))
            yield from (change for change, each in zip(inside, ids, strict=True) if known.isdisjoint(each))


def _takes_users_file(change: Change) -> bool:
    before, after = change.before, change.after
    if not before or before.maker or change.blame == "unknown":
        return False
    if repository := repository_of(change.path):
        return not after and any(change.path == join(repository, name) for name in _VITAL_TO_GIT)
    return before.kind == "file" and bool(before.size) and (not after or after.kind != "file" or not after.size)
