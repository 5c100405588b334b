"""What one chain of sessions has changed, and which of it has been taken back."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Annotated, Literal

from msgspec import Meta, Struct

from dsh_reins.checkpoints import intent, states
from dsh_reins.checkpoints.index import kept_folders
from dsh_reins.checkpoints.journal import Change, Journal, Step
from dsh_reins.checkpoints.states import is_within, repository_of
from dsh_reins.errors import BadInput
from dsh_reins.store import Store


class Choice(Struct, frozen=True):
    """What to take back."""

    what: Literal["last", "turn", "call", "all", "undo", "lost", "others"] = "last"
    """`last` is the latest turn with a change in force, `undo` the latest undo, and `lost` a turn's lost files.
    `others` is the latest change to `paths` between calls, which something that the agent started may have made."""
    turn: Annotated[int, Meta(ge=0)] | None = None
    call: str = ""
    session: str = ""
    """The generation whose turn is meant, if not the one that asks."""
    paths: tuple[str, ...] = ()
    """Only these, with all below them: absolute, or relative to the workspace."""


class History:
    def __init__(self, store: Store, sessions: Sequence[str]) -> None:
        self._journal, self.sessions = Journal(store), sessions
        self.steps = {step.id: step for step in self._journal.of_sessions(sessions)}
        self._undos: dict[int, dict[bytes | None, int]] = {}
        used = {step.folder for step in self.steps.values()}
        self.folders = {kept.id: kept for kept in kept_folders(store) if kept.id in used}

    @cached_property
    def workspace(self) -> bytes:
        """A call's first step is always in its workspace."""
        return next(
            (self.folders[step.folder].root for step in self.steps.values() if step.folder in self.folders), b""
        )

    def shown(self, folder: int, path: bytes) -> str:
        """Relative in the workspace, and absolute in any other folder."""
        root = self.folders[folder].root
        return states.shown(path if root == self.workspace else os.path.normpath(os.path.join(root, path)))

    def holds(self, place: str) -> bool:
        return any(states.relative(os.fsdecode(kept.root), place) is not None for kept in self.folders.values())

    def changes(self, step: Step) -> list[Change]:
        """Without what a program that only looks at a repository leaves in it."""
        changes = list(self._journal.changes(step.id)) if step.folder in self.folders else []
        in_git = [change for change in changes if repository_of(change.path)]
        meant = step.about.kind != "call" or "git" in step.about.action
        for each in in_git:
            is_staging = is_index(each.path) and each.blame != "unknown" and (meant or not each.after)
            if is_staging or not is_routine(each.path):
                return changes
        return [change for change in changes if not repository_of(change.path)] if in_git else changes

    def is_undone(self, change: Change) -> bool:
        """An undo that was itself taken back no longer counts."""
        undone = False
        undo = change.undo
        while undo:
            undone = not undone
            own = self._taken_back(undo)
            undo = own.get(change.path, own[None])
        return undone

    def _taken_back(self, undo: int) -> dict[bytes | None, int]:
        """The step that took back each of an undo's changes. A path that it had no need to change follows the rest."""
        if undo not in self._undos:
            rest = min((change.undo for change in self._journal.changes(undo)), default=0)
            others = self._journal.changes(undo, f"undo != {rest:d}")
            self._undos[undo] = {None: rest, **{change.path: change.undo for change in others}}
        return self._undos[undo]

    def choose(self, choice: Choice, session: str) -> tuple[list[Step], list[Change]]:
        """The chosen steps, and those of their changes that are in force, oldest first."""
        if choice.what == "others" and not choice.paths:
            raise BadInput("checkpoints.others_need_path")
        paths = self.locate(choice.paths)
        for steps in self._candidates(choice, choice.session or session):
            changes = [
                change
                for step in steps
                for change in self.changes(step)
                if not self.is_undone(change) and _is_chosen(change, paths.get(step.folder) if choice.paths else None)
            ]
            if choice.what == "lost":
                changes = _with_their_folders(changes)
            changes.sort(key=lambda change: change.id)
            if choice.what not in ("last", "undo", "others") or self._has_effect(changes):
                return steps, changes
        if choice.what in ("turn", "lost"):
            raise BadInput("checkpoints.no_turn", turn=choice.turn)
        if choice.what == "call":
            raise BadInput("checkpoints.no_call", call=choice.call)
        return [], []

    def _candidates(self, choice: Choice, session: str) -> Iterator[list[Step]]:
        """Groups of steps, the likeliest first."""
        calls = [step for step in self.steps.values() if step.about.kind == "call"]
        if choice.what == "all":
            yield calls
        elif choice.what == "undo":
            undos = (step for step in self.steps.values() if step.about.kind == "undo")
            yield from reversed(grouped(undos, lambda step: step.about.call))
        elif choice.what == "others":
            between = self._journal.steps("session = '' AND id > ? ORDER BY id DESC", (min(self.steps, default=0),))
            self.steps |= {step.id: step for step in between if step.folder in self.folders}
            yield from ([step] for step in between if step.folder in self.folders)
        elif choice.what == "last":
            yield from reversed(grouped(calls, turn_of))
        else:
            if choice.what == "call":
                calls = [
                    step
                    for step in self.steps.values()
                    if choice.call and choice.call in (step.about.call, step.about.outer_call)
                ]
            turns = grouped((step for step in calls if choice.turn in (None, step.about.turn)), turn_of)
            # Each generation counts its turns from one, and a model may use a call's id again.
            exact = [steps for steps in turns if steps[0].session == session]
            yield from reversed(exact if exact or choice.session else turns)

    def _has_effect(self, changes: Sequence[Change]) -> bool:
        """False where the calls left each file as they found it, with nobody else's edit in between."""
        real = sorted((each for each in changes if not is_cache(each.before, each.after)), key=attrgetter("path"))
        real.sort(key=lambda change: self.steps[change.step].folder)
        for _, of_path in groupby(real, lambda change: (self.steps[change.step].folder, change.path)):
            run = list(of_path)
            if not all(states.same(one.after, other.before) for one, other in pairwise((*run, run[0]))):
                return True
        return False

    def locate(self, typed: Sequence[str]) -> dict[int, list[bytes]]:
        """The typed paths in each folder."""
        found: dict[int, list[bytes]] = {id: [] for id in self.folders}
        for each in typed:
            place = os.path.join(os.fsdecode(self.workspace), each)
            if not self.holds(place):  # It may be named through a link to the workspace.
                place = intent.without_linked_parents(place)
            inside = {id: states.relative(os.fsdecode(kept.root), place) for id, kept in self.folders.items()}
            if inside and all(path is None for path in inside.values()):
                raise BadInput("checkpoints.outside", path=each, folder=os.fsdecode(self.workspace))
            for id, path in inside.items():
                found[id] += [path] if path is not None else []
        return found


def turn_of(step: Step) -> tuple[str, int]:
    return step.session, step.about.turn


def grouped(steps: Iterable[Step], key: Callable[[Step], object]) -> list[list[Step]]:
    """In the order in which each group first appears."""
    groups: dict[object, list[Step]] = {}
    for step in steps:
        groups.setdefault(key(step), []).append(step)
    return list(groups.values())


def is_index(path: bytes) -> bool:
    return states.split(path)[1] == b"index"


def is_routine(path: bytes) -> bool:
    """A file in `.git` that an editor's own `git status` or `git fetch` rewrites."""
    return path.endswith((b"/index", b"/FETCH_HEAD", b".lock"))


def is_cache(before: states.State | None, after: states.State | None) -> bool:
    """The change touches only a folder that can be rebuilt."""
    return all(state is None or state.left_out == "rebuildable" for state in (before, after))


def _is_chosen(change: Change, paths: Sequence[bytes] | None) -> bool:
    """A file's lost folders come back with it."""
    if paths is None:
        return True
    is_lost_folder = states.is_folder(change.before) and not states.is_folder(change.after)
    return any(is_within(change.path, path) or (is_lost_folder and is_within(path, change.path)) for path in paths)


def _with_their_folders(changes: list[Change]) -> list[Change]:
    """The changes to lost files, to the folders that went with them, and to a whole repository that was lost."""
    lost = {repository_of(change.path) or change.path for change in changes if change.lost}
    above = {folder for path in lost for folder in states.ancestors(path)}
    return [
        change
        for change in changes
        if (repository_of(change.path) or change.path) in lost
        or (change.path in above and not states.is_folder(change.after))
    ]
