"""A plan as the user sees it: one row for each file, and one for a whole repository."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from dsh_reins.checkpoints import states
from dsh_reins.checkpoints.blame import is_in_doubt
from dsh_reins.checkpoints.history import History, is_cache
from dsh_reins.checkpoints.journal import Step
from dsh_reins.checkpoints.overview import names
from dsh_reins.checkpoints.plan import Item
from dsh_reins.checkpoints.restore import SET_ASIDE
from dsh_reins.checkpoints.states import ancestors, repository_of
from dsh_reins.locale import Text

Action = Literal["restore", "revert", "remove", "keep"]
"""Bring back what is gone, put back an earlier state, remove what was made, or leave it as it is."""
_REPOSITORY_ACTIONS: tuple[Action, ...] = ("restore", "remove")


class Row(Struct, frozen=True, gc=False):
    path: str
    action: Action
    disputed: bool = False
    """The user decides: it goes back all the way only if it is among the paths to overwrite."""
    failed: bool = False
    why: Text | None = None
    in_doubt: bool = False
    """It may hold an edit of the user's, but goes back unless it is among the paths to keep."""


class Preview(Struct, frozen=True):
    session: str
    folder: str
    subject: Text
    """What is taken back."""
    files: list[Row]
    warnings: list[Text]
    """What no undo takes back."""
    token: str
    """Stays the same for as long as the undo would do the same."""
    undo: str = ""
    """Once it is done: the call id by which it can itself be taken back."""

    @property
    def acts(self) -> bool:
        return any(row.action != "keep" for row in self.files)


def rows(history: History, folder: int, items: Sequence[Item], failures: Mapping[bytes, Text]) -> Iterator[Row]:
    shown = [item for item in items if item.acts or item.dispute or item.obstacle]
    implied = {above for item in shown for above in ancestors(item.path)}
    repositories: dict[bytes, list[Item]] = {}
    for item in shown:
        path = history.shown(folder, item.path)
        if repository := repository_of(item.path):
            repositories.setdefault(repository, []).append(item)
        elif item.path in failures:
            yield Row(path, "keep", failed=True, why=failures[item.path])
        elif item.path not in implied or not _is_plain_folder(item):
            yield Row(path, _action(item), bool(item.dispute), why=_why(item), in_doubt=_is_in_doubt(history, item))
    for repository, inside in repositories.items():
        failure = next((failures[item.path] for item in inside if item.path in failures), None)
        disputed = any(item.dispute for item in inside)
        why = failure or Text("checkpoints.why_repository" if disputed else "checkpoints.why_git")
        yield Row(
            history.shown(folder, repository), _repository_action(repository, inside), disputed, bool(failure), why
        )


def rank(row: Row) -> tuple[bool, ...]:
    """What the user must look at comes first. A row keeps its place when it is ticked."""
    return not row.failed, not row.disputed, not row.in_doubt, row.in_doubt or row.why is None


def _is_in_doubt(history: History, item: Item) -> bool:
    is_at_stake = item.now is not None and not item.dispute and item.obstacle in ("", "spared")
    return is_at_stake and any(is_in_doubt(history.steps[change.step], change) for change in item.changes)


def _is_plain_folder(item: Item) -> bool:
    """It only comes or goes with what is in it."""
    return not item.dispute and states.is_folder(item.now or item.original) and not (item.now and item.original)


def _action(item: Item) -> Action:
    if not item.acts:
        return "keep"
    if item.now and item.goal:
        return "revert"
    return "restore" if item.goal else "remove"


def _repository_action(repository: bytes, inside: Sequence[Item]) -> Action:
    if inside[0].path == repository and _action(inside[0]) in _REPOSITORY_ACTIONS:
        return _action(inside[0])
    return "revert" if any(item.acts for item in inside) else "keep"


def _why(item: Item) -> Text | None:
    if item.obstacle == "not_kept" and is_cache(item.original, None):
        return Text("checkpoints.why_rebuild")
    if reason := item.obstacle or item.dispute:
        return Text(f"checkpoints.why_{reason}")
    if item.now and item.now.left_out and not item.moves and not states.same_but_for_mode(item.now, item.goal):
        if item.now.left_out == "rebuildable":
            return Text("checkpoints.why_cache")
        return Text("checkpoints.why_set_aside", suffix=SET_ASIDE.decode())
    return None


def doubts(files: Sequence[Row]) -> list[Text]:
    paths = [row.path for row in files if row.in_doubt and row.action != "keep"]
    return [Text("checkpoints.doubt", paths=names(paths))] if paths else []


def warnings(steps: Sequence[Step]) -> list[Text]:
    found = [Text(f"checkpoints.beyond_{kind}", target=target) for step in steps for kind, target in step.about.beyond]
    found += [Text("checkpoints.beyond_job", action=step.about.action) for step in steps if step.phase == "job"]
    if any(step.about.uncovered for step in steps):
        found.append(Text("checkpoints.beyond_uncovered"))
    return [*dict.fromkeys(found), Text("checkpoints.beyond")]


def token(plans: Mapping[int, Sequence[Item]]) -> str:
    digest = hashlib.sha256()
    for items in plans.values():
        for item in items:
            if item.acts and not repository_of(item.path):
                digest.update(item.path + states.encode(item.goal))
        digest.update(b"%d" % sum(item.dispute == "repository" for item in items))
    return digest.hexdigest()[:16]
