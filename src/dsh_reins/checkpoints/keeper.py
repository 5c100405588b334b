"""A checkpoint before each call that may change files, and another after it to see what it changed."""

import math
import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache
from msgspec import Struct, structs

from dsh_reins.call_steps import ChangedFiles, Cleared
from dsh_reins.checkpoints import intent, patches, states
from dsh_reins.checkpoints.blame import is_in_doubt
from dsh_reins.checkpoints.folder import Folder
from dsh_reins.checkpoints.folders import Folders
from dsh_reins.checkpoints.health import not_kept
from dsh_reins.checkpoints.journal import About, Blame
from dsh_reins.checkpoints.losses import Loss, Losses
from dsh_reins.checkpoints.turns import Turns
from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.host import Link, publish, tell
from dsh_reins.errors import Problem, Refused
from dsh_reins.locale import Text

_NAMED_SECONDS = 5
"""The further wait for the files that a call names, when the whole folder takes too long."""
_REMEMBERED = 256


class KeeperNeeds(NamedTuple):
    link: Link
    origin: Callable[[str], str]
    """The first session of a session's chain."""
    further_folders: Callable[[Call], Sequence[str]]
    git_folder: Callable[[str], str | None]
    """Where a folder's repository keeps its commits."""


class Running(Struct):
    call: Call
    steps: list[tuple[Folder, int, About]]
    reported: int = 0
    """For a job, the latest change that has been passed on."""

    @property
    def turn(self) -> int:
        return next((about.turn for _, _, about in self.steps), 0)


class Keeper:
    def __init__(self, folders: Folders, turns: Turns, losses: Losses, needs: KeeperNeeds) -> None:
        self._folders, self._turns, self._losses, self._needs = folders, turns, losses, needs
        self._journal, self._link = folders.journal, needs.link
        self._running: dict[int, Running] = {}
        self._jobs: dict[tuple[str, str], Running] = {}
        self._ended = LRUCache[int, Running](_REMEMBERED)
        self._said = LRUCache[str, bool](_REMEMBERED)
        self._catching_up: set[Folder] = set()
        self._reviewed: tuple[int, Folder] | None = None
        self._lock = threading.Lock()

    def folders_of(self, call: Call) -> list[Folder]:
        """The workspace first, and last each repository that lies outside the folder that it serves."""
        roots = self._roots(call)
        tops = dict.fromkeys(map(_top_above, self._git_folders_outside(roots)))
        return [self._folders.at(root) for root in (*roots, *(top + states.ONLY_GIT for top in tops if top))]

    def _git_folders_outside(self, roots: Sequence[str]) -> list[str]:
        found = map(os.path.realpath, filter(None, map(self._needs.git_folder, roots)))
        return [place for place in found if all(states.relative(root, place) is None for root in roots)]

    def _roots(self, call: Call) -> list[str]:
        """One that lies in another is part of it."""
        roots: list[str] = []
        further: Sequence[str] = ()
        with suppress(Problem):  # The sandbox meets the same fault, and opens none.
            further = self._needs.further_folders(call)
        for root in map(os.path.realpath, (call.workspace, *further)):
            if all(states.relative(other, root) is None for other in roots):
                roots.append(root)
        return roots

    def covers(self, call: Call) -> bool:
        if not all(map(_top_above, self._git_folders_outside(self._roots(call)))):
            return False
        deadline = self.deadline()
        for folder in self.folders_of(call):
            with folder.locked(deadline):
                if not self.checkpoint(folder, deadline) or folder.index.noted("gap", 1):
                    return False
        return True

    @contextmanager
    def looking_at(self, call: Call, folder: Folder, path: bytes) -> Iterator[None]:
        """The folder's lock, with the path up to date. A verdict that asks about many takes one checkpoint."""
        is_fresh = bool(call.ticket) and self._reviewed == (call.ticket, folder)
        deadline = time.monotonic() + _NAMED_SECONDS if is_fresh else self.deadline()
        with folder.locked(deadline):
            if not is_fresh and self.checkpoint(folder, deadline):
                self._reviewed = call.ticket, folder
            elif not is_fresh and not (path and folder.checkpoint_only([path], time.monotonic() + _NAMED_SECONDS)):
                raise Refused("checkpoints.slow", folder=folder.root)
            yield

    def deadline(self) -> float:
        """For a wait in the request that is being served."""
        seconds = self._folders.settings().wait_seconds
        self._link.extend(seconds + 2 * _NAMED_SECONDS)
        return time.monotonic() + seconds

    def checkpoint(self, folder: Folder, deadline: float, named: frozenset[bytes] = frozenset()) -> bool:
        """Under the folder's lock. Tells the user what is not kept, and goes on with what the deadline leaves."""
        if folder.checkpoint(deadline, named):
            if folder.index.noted("gap", 1):
                self._say_once(not_kept(self._folders, folder.kept.root))
            return True
        if folder.is_crowded:
            self._say_once(not_kept(self._folders, folder.kept.root))
        else:
            self._say_once(Text("checkpoints.slow", folder=folder.root))
            self._link.spawn(lambda: self.catch_up(folder))
        return False

    def catch_up(self, folder: Folder, *, with_patches: bool = False) -> None:
        """In the background."""
        with self._lock:
            if folder in self._catching_up:
                return
            self._catching_up.add(folder)
        try:
            folder.catch_up()
            if with_patches:
                folder.find_patches_meanwhile()
        except Problem as problem:
            if problem.code != "checkpoints.busy":
                self._say_once(Text("checkpoints.not_kept", problem=problem.text))
        finally:
            self._catching_up.remove(folder)

    def begin(self, cleared: Cleared) -> None:
        """Where no checkpoint can be taken, a call that review has seen runs all the same. It is refused if it was let
        through for being covered, or if an undo may be at work."""
        call, places = cleared.call, intent.targets(cleared.effects)
        folders, deadline, running = self.folders_of(call), self.deadline(), Running(call, [])
        beyond = intent.beyond(cleared.effects, places, [folder.absolute(folder.part) for folder in folders])
        try:
            for folder in folders:
                try:
                    about = structs.replace(
                        self.about(call),
                        named=intent.named_in(folder, places),
                        deletes_widely=intent.deletes_widely(cleared.effects, places, folder.root),
                        mostly_waits=intent.mostly_waits(cleared.effects),
                        beyond=beyond,
                    )
                    running.steps.append(self._open(folder, about, cleared, deadline))
                except Problem as problem:
                    if cleared.contained or problem.code == "checkpoints.busy":
                        raise
                    tell(self._link, Text("checkpoints.not_kept", problem=problem.text), "fail")
            self._running[call.ticket] = running
            self._link.check_cancelled()  # If it was, DSH has already reported the call's end.
        except BaseException:
            self._running.pop(call.ticket, None)
            self._close(running, goes_on=False)
            raise

    def _open(self, folder: Folder, about: About, cleared: Cleared, deadline: float) -> tuple[Folder, int, About]:
        with folder.locked(deadline):
            about = self._prepare(folder, about, deadline)
            if not about.only_named and _endangers_patches(folder, about, cleared):
                folder.find_patches(math.inf)  # The install or the deletion itself takes longer.
            elif not about.only_named and (
                folder.patches.is_owed(folder.index) or folder.patches.schedule == "before_call"
            ):
                folder.find_patches(deadline)
            if cleared.contained and (about.uncovered or folder.index.noted("gap", 1)):
                raise Refused("checkpoints.no_longer_covered", folder=folder.root)
            step = self._journal.begin(folder.kept.id, cleared.call.top_session, about)
            self._folders.live.add(step)
            return folder, step, about

    def about(self, call: Call) -> About:
        session = call.top_session
        return About(
            "call",
            owner=self._folders.owners.me(),
            chain=self._needs.origin(session),
            caller=call.session if call.ancestors else "",
            turn=self._turns.latest(session),
            call=call.call_id,
            outer_call=call.root_call_id if call.root_call_id != call.call_id else "",
            tool=call.tool,
            action=intent.action(call),
        )

    def _prepare(self, folder: Folder, about: About, deadline: float) -> About:
        named = about.named
        if self.checkpoint(folder, deadline, named):
            return structs.replace(about, only_named=about.tool in intent.FILE_TOOLS and bool(named))
        if not folder.checkpoint_only(named, time.monotonic() + _NAMED_SECONDS):
            named = frozenset()
        is_enough = about.tool in intent.FILE_TOOLS and bool(named)
        return structs.replace(about, named=named, only_named=True, uncovered=not is_enough)

    def end(self, ticket: int, job: str = "") -> list[Loss]:
        """Gives the user's files that the call took away."""
        if not (running := self._running.pop(ticket, None)):
            return []
        with self._lock:
            self._ended[ticket] = running
        if job:
            self._jobs[running.call.session, job] = running
        return self._close(running, goes_on=bool(job))

    def end_job(self, session: str, job: str) -> tuple[list[Loss], list[ChangedFiles]]:
        if not (running := self._jobs.pop((session, job), None)):
            return [], []
        return self._close(running, goes_on=False), self._unreported(running)

    def job_changes(self) -> list[ChangedFiles]:
        """What checkpoints have seen of the live jobs' work since the last time."""
        return [changes for running in list(self._jobs.values()) for changes in self._unreported(running)]

    def _unreported(self, job: Running) -> list[ChangedFiles]:
        paths = defaultdict[Blame, dict[str, None]](dict)
        with self._lock:
            later = f"id > {job.reported:d} AND blame IN ('job', 'unknown')"
            for folder, step, _ in job.steps:
                for change in self._journal.changes(step, later):
                    paths[change.blame][folder.absolute(change.path)] = None
                    job.reported = max(job.reported, change.id)
        return [
            ChangedFiles(job.call, job.turn, tuple(each), is_certain=blame == "job") for blame, each in paths.items()
        ]

    def left_open(self, session: str, call_id: str | None) -> list[int]:
        """The tickets of a session's calls, or of one, that were not ended, as when DSH refuses one after us."""
        calls = [running.call for running in list(self._running.values())]
        return [call.ticket for call in calls if call.session == session and call_id in (None, call.call_id)]

    def _close(self, running: Running, *, goes_on: bool) -> list[Loss]:
        lost: list[Loss] = []
        ended, deadline = time.time(), self.deadline()
        for folder, step, about in running.steps:
            try:
                with folder.locked(deadline):
                    is_seen = self._see(folder, about, deadline)
                    self._journal.move_on(step, "job" if goes_on else "done" if is_seen else "closing", ended)
                    lost += self._losses.mark(folder, step, about.chain)
                    may_be_patched = folder.patches.is_owed(folder.index) or folder.patches.schedule == "background"
                if may_be_patched:
                    self._link.spawn(partial(self.catch_up, folder, with_patches=True))
            except Problem as problem:
                tell(self._link, Text("checkpoints.not_kept", problem=problem.text), "fail")
            finally:
                if not goes_on:
                    self._folders.live.discard(step)
        publish(self._link, "changes")
        if lost:
            publish(self._link, "attention")
        return lost

    def _see(self, folder: Folder, about: About, deadline: float) -> bool:
        """Whether all that the step changed has been recorded."""
        if folder.kept.whole and self.checkpoint(folder, deadline, about.named):
            return True
        return about.only_named and folder.checkpoint_only(about.named, time.monotonic() + _NAMED_SECONDS)

    def changed_by(self, ticket: int) -> list[ChangedFiles]:
        with self._lock:
            running = self._ended.get(ticket)
        if not running:
            return []
        paths = defaultdict[bool, dict[str, None]](dict)
        for folder, id, about in running.steps:
            for step in self._journal.steps("id = ?", (id,)):
                for change in self._journal.changes(id, "blame != 'unknown'" if about.mostly_waits else "1"):
                    is_certain = change.blame != "unknown" and not is_in_doubt(step, change)
                    paths[is_certain][folder.absolute(change.path)] = None
        return [ChangedFiles(running.call, running.turn, tuple(each), is_certain) for is_certain, each in paths.items()]

    def _say_once(self, text: Text | None) -> None:
        if not text:
            return
        words = text.render("en")
        with self._lock:
            is_new, self._said[words] = words not in self._said, True
        if is_new:
            tell(self._link, text)


def _endangers_patches(folder: Folder, about: About, cleared: Cleared) -> bool:
    installs = any(effect.does("install") for effect in cleared.effects)
    return installs or about.deletes_widely or patches.reach_packages(folder.index, about.named)


def _top_above(git_folder: str) -> str:
    """The folder whose `.git` this is, or lies in. Empty for a bare repository, which is not kept."""
    return (git_folder + os.sep).rpartition(f"{os.sep}.git{os.sep}")[0]
