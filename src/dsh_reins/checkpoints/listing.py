"""A chain's changes as the user sees them: turns, their calls, and each call's files."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct, structs

from dsh_reins.checkpoints import states
from dsh_reins.checkpoints.blame import is_in_doubt
from dsh_reins.checkpoints.history import History, grouped, is_cache, is_routine
from dsh_reins.checkpoints.index import Index
from dsh_reins.checkpoints.journal import Blame, Change, Journal, Step
from dsh_reins.checkpoints.states import ancestors, repository_of
from dsh_reins.store import Store

_OTHERS = 200
_GAPS = 50


class ChangedFile(Struct, frozen=True, gc=False):
    path: str
    kind: Literal["created", "modified", "deleted"]
    type: Literal["file", "link", "folder", "repository"]
    by: Blame
    in_doubt: bool
    """It counts as the call's, but the user may have saved it while the call ran."""
    lost: bool
    """It took away the user's only copy."""
    undone: bool
    restorable: bool
    first: int
    last: int
    """The changes between which its diff lies."""


class ChangingCall(Struct, frozen=True):
    call: str
    tool: str
    action: str
    subagent: bool
    time: float
    files: list[ChangedFile]
    more: int
    """The files that are not listed."""
    undone: bool


class ChangingTurn(Struct, frozen=True):
    """A turn, or an undo."""

    kind: Literal["call", "undo", "redo", "outside"]
    session: str
    generation: int
    turn: int
    request: str
    """The start of the user's message."""
    time: float
    calls: list[ChangingCall]
    files: int
    lost: int
    undone: bool
    undo: str
    """The call id of an undo that took back some of it and is still in force."""


class OtherChange(Struct, frozen=True):
    path: str
    session: str
    """Empty for the user, or a program of theirs."""


class Gap(Struct, frozen=True):
    path: str
    why: str


class Listing(Struct, frozen=True):
    session: str
    folder: str
    files: int
    """How many have a change that is in force."""
    turns: list[ChangingTurn]
    """Oldest first."""
    others: list[OtherChange]
    """What others have changed since the chain's first call, the latest first."""
    not_kept: list[Gap]


def listing(
    store: Store,
    history: History,
    session: str,
    requests_of: Callable[[str], Mapping[int, str]],
    most_files: int | None,
) -> Listing:
    requests = {each: requests_of(each) for each in history.sessions}
    found, in_force = [], set[str]()
    for steps in grouped(history.steps.values(), _heading):
        step = steps[0]
        request = requests[step.session].get(step.about.turn, "")
        if turn := _turn(history, steps, request):
            in_force.update(_paths_in_force(turn))
            turn.calls[:] = [_shortened(call, most_files) for call in turn.calls]
            found.append(turn)
    others = _others(Journal(store), history) if most_files != 0 else []
    return Listing(session, os.fsdecode(history.workspace), len(in_force), found, others, list(_gaps(store, history)))


def _paths_in_force(turn: ChangingTurn) -> set[str]:
    return {file.path for call in turn.calls for file in call.files if turn.kind == "call" and not file.undone}


def _shortened(call: ChangingCall, most: int | None) -> ChangingCall:
    files = call.files[:most]
    return structs.replace(call, files=files, more=len(call.files) - len(files))


def _heading(step: Step) -> object:
    return (step.session, step.about.turn) if step.about.kind == "call" else step.about.call


def _turn(history: History, steps: Sequence[Step], request: str) -> ChangingTurn | None:
    calls, paths, lost, undo = [], set[str](), set[str](), 0
    for same_call in grouped(steps, lambda step: (step.about.caller, step.about.call)):
        files: list[ChangedFile] = []
        for step in same_call:
            changes = history.changes(step)
            files += files_of(history, step, changes)
            undo = max([undo, *(change.undo for change in changes if history.is_undone(change))])
        if not files:
            continue
        paths.update(file.path for file in files)
        lost.update(file.path for file in files if file.lost and not file.undone)
        files.sort(key=lambda file: (not file.lost, file.path))
        about, began, undone = same_call[0].about, same_call[0].began, all(file.undone for file in files)
        calls.append(ChangingCall(about.call, about.tool, about.action, bool(about.caller), began, files, 0, undone))
    if not calls:
        return None
    first = steps[0]
    return ChangingTurn(
        kind=first.about.kind,
        session=first.session,
        generation=history.sessions.index(first.session) + 1,
        turn=first.about.turn,
        request=request,
        time=first.began,
        calls=calls,
        files=len(paths),
        lost=len(lost),
        undone=all(call.undone for call in calls),
        undo=history.steps[undo].about.call if undo in history.steps else "",
    )


def files_of(history: History, step: Step, changes: Sequence[Change]) -> Iterator[ChangedFile]:
    """A repository counts as one file. A folder that comes or goes with its files is not listed, nor is a new cache."""
    implied = {above for change in changes for above in ancestors(_listed_as(change))}
    for path, group in groupby(sorted(changes, key=_listed_as), _listed_as):
        each = list(group)
        before, after = _ends(path, each)
        state = after or before
        is_repository = repository_of(path) is not None
        if not state or (not is_repository and _goes_without_saying(before, after, path in implied)):
            continue
        yield ChangedFile(
            path=history.shown(step.folder, path),
            kind="modified" if before and after else "created" if after else "deleted",
            type="repository" if is_repository else state.kind,
            by=_blame(each),
            in_doubt=any(is_in_doubt(step, change) for change in each),
            lost=any(change.lost for change in each),
            undone=all(map(history.is_undone, each)),
            restorable=not (before and before.left_out),
            first=each[0].id,
            last=each[-1].id,
        )


def _listed_as(change: Change) -> bytes:
    return repository_of(change.path) or change.path


def _ends(path: bytes, changes: Sequence[Change]) -> tuple[states.State | None, states.State | None]:
    """The path before and after. A repository with changes only inside it was there all along."""
    own = [change for change in changes if change.path == path]
    return (own[0].before, own[-1].after) if own else (states.State("folder"), states.State("folder"))


def _blame(changes: Sequence[Change]) -> Blame:
    return "unknown" if any(change.blame == "unknown" for change in changes) else changes[-1].blame


def _goes_without_saying(before: states.State | None, after: states.State | None, has_files: bool) -> bool:
    if states.same(before, after) or (after and is_cache(before, after)):
        return True
    return has_files and not (before and after)


def _others(journal: Journal, history: History) -> list[OtherChange]:
    found: dict[str, str] = {}
    for folder in history.folders:
        for step in journal.steps("folder = ? AND id > ? ORDER BY id DESC", (folder, min(history.steps))):
            for change in journal.changes(step.id) if step.session not in history.sessions else ():
                repository = repository_of(change.path)
                is_noise = is_routine(change.path) if repository else is_cache(change.before, change.after)
                if not is_noise and change.blame != "unknown" and not history.is_undone(change):
                    found.setdefault(history.shown(folder, repository or change.path), step.session)
                if len(found) >= _OTHERS:
                    return [OtherChange(*pair) for pair in found.items()]
    return [OtherChange(*pair) for pair in found.items()]


def _gaps(store: Store, history: History) -> Iterator[Gap]:
    for id, kept in history.folders.items():
        if kept.crowded:
            yield Gap(history.shown(id, states.ROOT), "crowded")
            continue
        index = Index(store, id)
        for path in index.noted("gap", _GAPS):
            if state := index.state(path):
                yield Gap(history.shown(id, path), state.left_out)
