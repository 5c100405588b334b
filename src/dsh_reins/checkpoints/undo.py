"""Taking changes back. An undo is a step like any call, so it is listed, and can be taken back in turn."""

import math
import os
import secrets
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import msgspec
from msgspec import Struct, structs

from dsh_reins.checkpoints import preview
from dsh_reins.checkpoints.folder import Folder
from dsh_reins.checkpoints.folders import Folders
from dsh_reins.checkpoints.history import Choice, History
from dsh_reins.checkpoints.journal import About, Change, Step
from dsh_reins.checkpoints.open_files import open_for_writing
from dsh_reins.checkpoints.plan import Circumstances, Item, plan
from dsh_reins.checkpoints.preview import Preview
from dsh_reins.checkpoints.restore import Restore
from dsh_reins.checkpoints.states import repository_of, same
from dsh_reins.checkpoints.tables import SCHEMA
from dsh_reins.checkpoints.turns import Turns
from dsh_reins.errors import Refused
from dsh_reins.locale import Text
from dsh_reins.redact import excerpt

_ENDING_SECONDS = 1.5
"""A turn that has just ended may take a moment to say so."""
_LOCK_SECONDS = 60
_FILES_TOLD = 30
_DONE = {"restore": "restored", "revert": "put back", "remove": "removed"}


class Request(Struct, frozen=True):
    session: str
    choice: Choice = Choice()
    overwrite: tuple[str, ...] = ()
    """The disputed paths, as they were shown, that go back all the same."""
    overwrite_all: bool = False
    keep: tuple[str, ...] = ()
    """The paths that stay as they are: absolute, or relative to the workspace."""
    token: str = ""
    """Of the preview that the user agreed to."""


class _Planned(NamedTuple):
    history: History
    steps: list[Step]
    folders: dict[int, Folder]
    plans: dict[int, list[Item]]


class Undo:
    def __init__(self, folders: Folders, turns: Turns, chain: Callable[[str], list[str]]) -> None:
        self._folders, self._turns, self._chain = folders, turns, chain
        self._journal = folders.journal

    def preview(self, request: Request) -> Preview:
        with self._planned(request) as planned:
            return self._shown(request, planned, {})

    def apply(self, request: Request) -> Preview:
        with self._planned(request) as planned:
            acts, call = self._announce(request, planned), f"undo-{secrets.token_hex(3)}"
            failures = {id: self._carry_out(planned, id, call) for id in planned.plans}
            return structs.replace(self._shown(request, planned, failures), undo=call if acts else "")

    def _announce(self, request: Request, planned: _Planned) -> bool:
        """Whether the undo will act. The agent is told first, so that it hears of an undo that is killed too."""
        shown = self._shown(request, planned, {})
        if request.token and request.token != shown.token:
            raise Refused("checkpoints.outdated")
        if shown.acts:
            self._turns.add_news(planned.history.sessions[0], _news(shown))
            self._folders.store.read(SCHEMA, "PRAGMA wal_checkpoint(FULL)")  # What we overwrite is on the disk.
        return shown.acts

    @contextmanager
    def _planned(self, request: Request) -> Iterator[_Planned]:
        sessions = self._chain(request.session)
        history = History(self._folders.store, sessions)
        key = self._folders.vault.key().id if history.steps else ""
        folders = {id: self._folders.at(kept.root) for id, kept in history.folders.items() if kept.key == key}
        roots = [folder.absolute(folder.part) for folder in folders.values()]
        self._wait_for_turns(roots, sessions, _ENDING_SECONDS)
        with ExitStack() as locks:
            for folder in sorted(folders.values(), key=lambda folder: folder.root):
                locks.enter_context(folder.locked(time.monotonic() + _LOCK_SECONDS))
            self._wait_for_turns(roots, sessions, 0)
            for id, folder in folders.items():
                self._look_at(folder, [step for step in history.steps.values() if step.folder == id])
            history = History(self._folders.store, sessions)
            steps, changes = history.choose(request.choice, request.session)
            by_folder = defaultdict(list)
            for change in changes:
                by_folder[history.steps[change.step].folder].append(change)
            if by_folder.keys() - folders.keys():
                raise Refused("checkpoints.key_changed", path=self._folders.vault.key_file)
            plans = {id: self._plan(request, history, steps, folders[id], each) for id, each in by_folder.items()}
            yield _Planned(history, steps, folders, plans)

    def _wait_for_turns(self, roots: Collection[str], sessions: Sequence[str], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while session := self._turns.running_in(roots, sessions):
            if time.monotonic() >= deadline:
                raise Refused("checkpoints.running", session=session)
            time.sleep(0.05)

    def _look_at(self, folder: Folder, steps: Sequence[Step]) -> None:
        """At every path, whatever the watcher says: what is about to be overwritten must be in the store."""
        for step in self._journal.open_in(folder.kept.id):
            if step.phase == "running" and folder.is_live(step):
                raise Refused("checkpoints.running", session=step.session)
        folder.suspect_all()
        if not folder.checkpoint(math.inf):
            folder.checkpoint_only({path for step in steps for path in step.about.named}, math.inf)

    def _plan(
        self, request: Request, history: History, steps: Sequence[Step], folder: Folder, changes: Sequence[Change]
    ) -> list[Item]:
        id, chosen, overwrite = folder.kept.id, {change.id for change in changes}, set(request.overwrite)
        half_done = {path for step in _killed_undos(history, id, changes[0].step) for path in step.about.named}
        given = Circumstances(
            others=(each for _, each in self._journal.changes_since(id, changes[0].id) if each.id not in chosen),
            overwrite=lambda path: request.overwrite_all or history.shown(id, repository_of(path) or path) in overwrite,
            spared=history.locate(request.keep)[id],
            half_done=half_done.__contains__,
            spans=[(step.began, step.ended) for step in steps],
            being_written=open_for_writing(),
        )
        return plan(folder, changes, given)

    def _carry_out(self, planned: _Planned, id: int, call: str) -> dict[bytes, Text]:
        folder, items = planned.folders[id], planned.plans[id]
        named = frozenset(item.path for item in items if item.acts)
        is_redo = any(step.about.kind == "undo" for step in planned.steps)
        first = planned.steps[0]
        about = About("redo" if is_redo else "undo", self._folders.owners.me(), call=call, named=named, only_named=True)
        about = structs.replace(about, turn=first.about.turn)
        step = self._journal.begin(id, first.session or planned.history.sessions[-1], about)
        self._folders.live.add(step)
        try:
            self._take_over_killed_undos(planned.history, id, step, items)
            restore = Restore(folder, self._folders.vault, items)
            restore.run()
            folder.suspect_all()
            if not folder.checkpoint(math.inf):
                folder.checkpoint_only(named, math.inf)
            done = (change.id for item in items if item.path not in restore.failures for change in _taken_back(item))
            with self._folders.store.write(SCHEMA):
                self._journal.mark("undo", step, done)
                self._journal.finish_undo(step, structs.replace(about, named=frozenset(), finished=True))
        finally:
            self._folders.live.discard(step)
        return restore.failures

    def _take_over_killed_undos(self, history: History, folder: int, step: int, items: Sequence[Item]) -> None:
        """Their work becomes part of this undo, so that one redo brings all of it back."""
        for killed in _killed_undos(history, folder, min(item.changes[0].step for item in items)):
            paths = {item.path for item in items}
            changes = [change.id for change in self._journal.changes(killed.id) if change.path in paths]
            self._journal.mark("step", step, changes)
            if killed.about.named <= paths:
                self._journal.finish_undo(killed.id, structs.replace(killed.about, named=frozenset(), finished=True))

    def _shown(self, request: Request, planned: _Planned, failures: dict[int, dict[bytes, Text]]) -> Preview:
        history, plans = planned.history, planned.plans
        files = [row for id, items in plans.items() for row in preview.rows(history, id, items, failures.get(id, {}))]
        return Preview(
            session=request.session,
            folder=os.fsdecode(history.workspace),
            subject=_subject(request.choice, planned.steps),
            files=sorted(files, key=preview.rank),
            warnings=[*preview.doubts(files), *preview.warnings(planned.steps)],
            token=preview.token(plans),
        )


def _killed_undos(history: History, folder: int, after: int) -> list[Step]:
    undos = (step for step in history.steps.values() if step.about.kind != "call" and not step.about.finished)
    return [step for step in undos if step.folder == folder and step.id > after]


def _taken_back(item: Item) -> Sequence[Change]:
    """Its changes from the one that began at the goal. What can never be taken back counts too, so that the next
    undo goes on to the turn before."""
    if item.obstacle == "spared":
        return []
    if item.obstacle == "not_kept" or (item.obstacle and not item.original) or not (item.dispute or item.obstacle):
        return item.changes
    first = next((index for index, change in enumerate(item.changes) if same(change.before, item.goal)), None)
    return [] if first is None else item.changes[first:]


def _subject(choice: Choice, steps: Sequence[Step]) -> Text:
    if choice.what == "all" or not steps:
        return Text("checkpoints.subject_all")
    about = steps[0].about
    if about.kind == "outside":
        return Text("checkpoints.subject_others")
    if about.kind != "call":
        return Text("checkpoints.subject_undo", call=about.call)
    if choice.what == "call":
        return Text("checkpoints.subject_call", action=about.action.partition("\n")[0] or about.tool, turn=about.turn)
    return Text("checkpoints.subject_turn", turn=about.turn)


def _news(shown: Preview) -> str:
    acted = [row for row in shown.files if row.action != "keep"]
    lines = [
        f"- {_DONE[row.action]}: {msgspec.json.encode(excerpt(row.path, 200)).decode()}" for row in acted[:_FILES_TOLD]
    ]
    if len(acted) > _FILES_TOLD:
        lines.append(f"- and {len(acted) - _FILES_TOLD:,} more")
    return "\n".join(
        (
            f"The user took back file changes of {shown.subject.render('en')}:",
            *lines,
            "Read these files again before you rely on them, and do not repeat those changes unless asked.",
        )
    )
