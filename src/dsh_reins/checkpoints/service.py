"""Checkpoints as the rest of Reins uses them."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import msgspec
import psutil

from dsh_reins.call_steps import Amendment, ChangedFiles, Cleared, Preparation, Result
from dsh_reins.checkpoints import authorship, intent, leftovers, pruning
from dsh_reins.checkpoints.diffs import Diff, diff
from dsh_reins.checkpoints.folders import Folders
from dsh_reins.checkpoints.health import health
from dsh_reins.checkpoints.history import History
from dsh_reins.checkpoints.keeper import Keeper, KeeperNeeds
from dsh_reins.checkpoints.listing import Listing, listing
from dsh_reins.checkpoints.losses import GitHas, Loss, Losses
from dsh_reins.checkpoints.preview import Preview
from dsh_reins.checkpoints.settings import CheckpointSettings
from dsh_reins.checkpoints.states import shown
from dsh_reins.checkpoints.turns import Turns
from dsh_reins.checkpoints.undo import Request, Undo
from dsh_reins.dsh.calls import SHELL, Call
from dsh_reins.dsh.host import Link, publish, tell
from dsh_reins.errors import BadInput, Problem
from dsh_reins.health import Check
from dsh_reins.protection import FileFacts
from dsh_reins.redact import excerpt
from dsh_reins.vault import Vault

_UNDO_SECONDS = 600
_REQUEST_CHARS = 120
_LOSSES_TOLD = 10


class CheckpointNeeds(NamedTuple):
    """What checkpoints need of the settings and the other capabilities."""

    settings: Callable[[], CheckpointSettings]
    chain: Callable[[str], list[str]]
    further_folders: Callable[[Call], Sequence[str]]
    git_has: GitHas
    git_folder: Callable[[str], str | None]
    judge_job: Callable[[ChangedFiles], Sequence[str]] = lambda changes: ()
    """Gives notes for the agent."""
    in_dsh: bool = True


class Checkpoints:
    def __init__(self, vault: Vault, link: Link, needs: CheckpointNeeds) -> None:
        self.folders = Folders(vault, needs.settings)
        self._link, self._needs = link, needs
        self._turns = Turns(self.folders)
        losses = Losses(self.folders, needs.git_has)
        keeper_needs = KeeperNeeds(link, self._origin, needs.further_folders, needs.git_folder)
        self._keeper = Keeper(self.folders, self._turns, losses, keeper_needs)
        self._undo = Undo(self.folders, self._turns, needs.chain)
        self._processes_before: dict[int, frozenset[int]] = {}
        self.offered: dict[str, Request] = {}
        """The undo that each session was last shown in chat."""

    def _origin(self, session: str) -> str:
        with suppress(Problem):  # Files are kept even while the state file is unusable.
            return self._needs.chain(session)[0]
        return session

    def before(self, cleared: Cleared) -> Preparation:
        call = cleared.call
        if not cleared.read_only:
            self._keeper.begin(cleared)
            if (processes := leftovers.running_before(call)) is not None:
                self._processes_before[call.ticket] = processes
            return Preparation(wants="ending")
        if call.tool == SHELL:
            self.folders.glances.begin(call, partial(self._keeper.about, call))
        return Preparation()

    def after(self, call: Call, result: Result) -> Amendment:
        before = self._processes_before.pop(call.ticket, None)
        left = leftovers.left_by(call, before) if before and not result.job else []
        job = f"left by {call.ticket}" if left else result.job
        lost = self._keeper.end(call.ticket, job)
        if left:
            self._link.spawn(partial(self._follow_as_job, call, job, left))
        notes = [_loss_note(lost)] if lost else []
        return Amendment((*notes, *self._pass_on(self._keeper.job_changes(), listening=call.top_session)))

    def _follow_as_job(self, call: Call, job: str, processes: Sequence[psutil.Process]) -> None:
        leftovers.wait_for(processes)
        self.job_ended(call.session, job, call.top_session)

    def _pass_on(self, jobs: Sequence[ChangedFiles], listening: str = "") -> list[str]:
        """Gives the notes for the session that is listening. Any other hears when its next turn begins."""
        heard: list[str] = []
        for changes in jobs:
            try:
                for note in self._needs.judge_job(changes):
                    if changes.call.top_session == listening:
                        heard.append(note)
                    else:
                        self._turns.add_news(self._origin(changes.call.top_session), note)
            except Problem as problem:
                tell(self._link, problem.text, "fail")
        return heard

    def call_ended(self, session: str, call_id: str | None) -> None:
        """Quick. DSH reports every call's end, also where `after` was never reached. None stands for all calls."""
        self.folders.glances.end(session, call_id)
        for ticket in self._keeper.left_open(session, call_id):
            self._processes_before.pop(ticket, None)
            self._link.spawn(partial(self._keeper.end, ticket))

    def job_ended(self, session: str, job: str, top_session: str) -> None:
        lost, changes = self._keeper.end_job(session, job)
        if lost:
            self._turns.add_news(self._origin(top_session), _loss_note(lost))
        self._pass_on(changes)
        publish(self._link, "turn-changes")

    def begin_turn(self, session: str, turn: int, workspace: str, request: str) -> list[tuple[int, str]]:
        """Gives what the agent has yet to be told. The checkpoint is taken while the model thinks."""
        folder = self.folders.at(os.path.realpath(workspace))
        self._turns.begin(session, turn, folder.root, excerpt(" ".join(request.split()), _REQUEST_CHARS))
        folder.suspect_all_now_and_then()
        folder.patches.suspect()
        self._link.spawn(partial(self._keeper.catch_up, folder, with_patches=True))
        return self._turns.news(self._origin(session))

    def told(self, session: str, through: int) -> None:
        self._turns.told(self._origin(session), through)

    def end_turn(self, session: str, turn: int, workspace: str) -> None:
        """Quick."""
        self._turns.end(session)
        self.call_ended(session, None)
        self._link.spawn(partial(self._after_turn, session, turn, workspace))

    def _after_turn(self, session: str, turn: int, workspace: str) -> None:
        try:
            self._turns.record_end(session, turn)
            self._keeper.catch_up(self.folders.at(os.path.realpath(workspace)))
            self._pass_on(self._keeper.job_changes())
            publish(self._link, "turn-changes")
            with suppress(BadInput):  # Without the user's own limits nothing is dropped.
                pruning.prune(self.folders)
        except Problem as problem:
            tell(self._link, problem.text)

    def covers(self, call: Call) -> bool:
        """Whether a checkpoint holds all that the call can write."""
        with suppress(Problem):
            return self._needs.in_dsh and self._keeper.covers(call)
        return False

    def file_facts(self, call: Call, path: str) -> FileFacts:
        with suppress(Problem, OSError, ValueError):
            place = intent.without_linked_parents(path)
            for folder in self._keeper.folders_of(call) if self._needs.in_dsh else ():
                if (inside := folder.path_of(place)) is not None:
                    with self._keeper.looking_at(call, folder, inside):
                        return authorship.facts(self.folders, folder, inside, self._origin(call.top_session))
        return FileFacts()

    def changed_by(self, call: Call) -> list[ChangedFiles]:
        """Empty if the call changed nothing. Ask in a later step's `after`."""
        return self._keeper.changed_by(call.ticket)

    def listing(self, session: str, most_files: int | None = None) -> Listing:
        sessions = self._needs.chain(session)
        history = History(self.folders.store, sessions)
        # A job may still be at work, or DSH may have been killed in a call.
        for id in {step.folder for step in history.steps.values() if step.phase != "done"} & history.folders.keys():
            folder, deadline = self.folders.at(history.folders[id].root), self._keeper.deadline()
            with suppress(Problem), folder.locked(time.monotonic() + 1):
                folder.checkpoint(deadline)
        return listing(self.folders.store, history, session, self._turns.requests, most_files)

    def diff(self, first: int, last: int) -> Diff:
        one, other = self.folders.journal.change(first), self.folders.journal.change(last)
        if not one or not other:
            raise BadInput("checkpoints.pruned")
        return diff(self.folders.vault, self.folders.vault.key(), one.before, other.after)

    def preview(self, request: Request) -> Preview:
        self._link.extend(_UNDO_SECONDS)
        return self._undo.preview(request)

    def undo(self, request: Request) -> Preview:
        self._link.extend(_UNDO_SECONDS)
        try:
            return self._undo.apply(request)
        finally:
            publish(self._link, "turn-changes")
            publish(self._link, "attention")

    def health(self) -> list[Check]:
        return [health(self.folders)]


def _loss_note(lost: Sequence[Loss]) -> str:
    """For the agent."""
    paths = [shown(loss.path) for loss in lost]
    names = ", ".join(msgspec.json.encode(excerpt(path, 200)).decode() for path in paths[:_LOSSES_TOLD])
    if paths[_LOSSES_TOLD:]:
        names += f" and {len(paths) - _LOSSES_TOLD:,} more"
    way_back = "They can restore it with /reins undo."
    if not all(loss.is_kept for loss in lost):
        way_back = "Reins could not keep a copy of all of it."
    return (
        f"Reins: your command deleted or emptied the user's own work, which git does not have: {names}. "
        f"Unless they asked for that, stop and tell them; do not recreate it from memory. {way_back}"
    )
