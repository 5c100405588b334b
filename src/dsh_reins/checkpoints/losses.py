"""Files of the user's that a call deleted or emptied, and that git does not have."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cache

from dsh_reins.checkpoints import states
from dsh_reins.checkpoints.authorship import before_the_agent, git_ids
from dsh_reins.checkpoints.folder import Folder
from dsh_reins.checkpoints.folders import Folders
from dsh_reins.checkpoints.journal import Change
from dsh_reins.checkpoints.states import ancestors, join, repository_of
from dsh_reins.checkpoints.tables import SCHEMA

GitHas = Callable[[str, str, Collection[str]], Collection[str]]
"""Given a workspace, a folder in a repository and object ids: those that the repository has."""


class Losses:
    def __init__(self, folders: Folders, git_has: GitHas) -> None:
        self._folders, self._git_has = folders, git_has

    def mark(self, folder: Folder, step: int, chain: str) -> list[Change]:
        """Call it under the folder's lock. Gives the losses that were not marked before."""
        journal = self._folders.journal
        taken = [change for change in journal.changes(step, "NOT lost") if _takes_users_file(change)]
        if not taken:
            return []
        moved = self._follow_moves(folder, step, {change.before.content for change in taken if change.before})
        taken = [change for change in taken if change.before and change.before.content not in moved]
        wrecked = [change for change in taken if repository_of(change.path)]
        lost = [*wrecked, *self._not_in_git(folder, chain, [each for each in taken if not repository_of(each.path)])]
        journal.mark("lost", 1, [change.id for change in lost])
        return lost

    def _follow_moves(self, folder: Folder, step: int, contents: set[bytes]) -> set[bytes]:
        """Content that is still there under another name is not lost, and is still the user's."""
        moved = set()
        with self._folders.store.write(SCHEMA) as db:
            for change in self._folders.journal.changes(step):
                if change.after and change.after.content in contents:
                    moved.add(change.after.content)
                    if now := folder.index.state(change.path):
                        folder.index.disown(db, change.path, now)
        return moved

    def _not_in_git(self, folder: Folder, chain: str, changes: list[Change]) -> Iterator[Change]:
        """Asks about each file as the user last had it. The agent's own edits since are no loss of the user's."""
        is_top = cache(lambda path: os.path.lexists(folder.place(join(path, b".git"))))
        by_top = defaultdict(list)
        for change in changes:
            by_top[next(filter(is_top, ancestors(change.path)), states.ROOT)].append(change)
        for top, inside in by_top.items():
            users = (before_the_agent(self._folders, folder, each.path, chain)[1] or each.before for each in inside)
            ids = [git_ids(self._folders, folder, state) for state in users]
            known = set(self._git_has(folder.root, folder.absolute(top), {id for each in ids for id in each}))
            yield from (change for change, each in zip(inside, ids, strict=True) if known.isdisjoint(each))


def _takes_users_file(change: Change) -> bool:
    before, after = change.before, change.after
    if not before or before.kind != "file" or before.maker or not before.size or change.blame == "unknown":
        return False
    if repository := repository_of(change.path):  # Git deletes its own files all the time, but never this one.
        return change.path == join(repository, b"HEAD") and not after
    return not after or after.kind != "file" or not after.size
