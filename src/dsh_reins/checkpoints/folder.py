"""One kept folder, as one process follows it: which paths each checkpoint looks at."""

import math
import os
import secrets
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain
from typing import NamedTuple

from dsh_reins.checkpoints import blame, patches, states
from dsh_reins.checkpoints.attribution import Attribution
from dsh_reins.checkpoints.glances import Glances
from dsh_reins.checkpoints.index import Index, Kept, kept_folders
from dsh_reins.checkpoints.journal import Journal, Step
from dsh_reins.checkpoints.limits import MB, Survey
from dsh_reins.checkpoints.location import Location
from dsh_reins.checkpoints.lock import FolderLock
from dsh_reins.checkpoints.owners import Owners
from dsh_reins.checkpoints.scan import Ground, Scan
from dsh_reins.checkpoints.settings import CheckpointSettings
from dsh_reins.checkpoints.states import ROOT, ancestors, split
from dsh_reins.checkpoints.tables import SCHEMA
from dsh_reins.checkpoints.watch import Blind, watch
from dsh_reins.vault import Vault

_PAUSE_SECONDS = 0.012
_SLICE_SECONDS = 0.25
_REST_SECONDS_AN_ENTRY = 0.001


class Shared(NamedTuple):
    """What all the folders of one process share."""

    vault: Vault
    journal: Journal
    owners: Owners
    settings: Callable[[], CheckpointSettings]
    live: set[int]
    """This process's steps that are still under way."""
    glances: Glances


class Folder(Location):
    """Whatever reads or writes its index needs the lock."""

    def __init__(self, root: str, shared: Shared) -> None:
        super().__init__(root, shared.vault)
        self._shared = shared
        self._lock = FolderLock(root, shared.vault)
        self._watch = Blind()
        self._following: object = None
        self._survey: Survey | None = None
        self._todo: list[bytes] = []
        self._revealed: set[bytes] = set()
        self._sweep = True
        self._sweeping = False
        self._next_sweep = 0.0
        self.patches = patches.PatchSearch(self)

    @contextmanager
    def exclusive(self, deadline: float) -> Iterator[None]:
        with self._lock.held(deadline) as key:
            self.key = key
            yield

    @contextmanager
    def locked(self, deadline: float) -> Iterator[None]:
        """As `exclusive`, with `kept` and `index` read."""
        with self.exclusive(deadline):
            self._load()
            yield

    def _load(self) -> None:
        """Under a new key, or with the store gone, the folder is kept anew. Its id is random so that we notice."""
        store, values = self._shared.vault.store, (os.fsencode(self.root), self.key.id)
        while not (found := kept_folders(store, "root = ? AND key = ?", values)):
            with store.write(SCHEMA) as db:
                sql = "INSERT OR IGNORE INTO folders (id, root, key, used, pruned) VALUES (?, ?, ?, ?, ?)"
                db.execute(sql, (secrets.randbits(31), *values, time.time(), time.time()))
        self.kept: Kept = found[0]
        self.index = Index(store, self.kept.id)

    def suspect_all(self) -> None:
        """Have the next checkpoint look at every path, for what no watcher reports. It needs no lock."""
        self._sweep = True

    def suspect_all_now_and_then(self) -> None:
        """The larger the folder, the more seldom, so that this takes about a hundredth of the time."""
        if time.monotonic() >= self._next_sweep:
            self._sweep = True

    def checkpoint(self, deadline: float, named: Collection[bytes] = (), *, resume: bool = False) -> bool:
        """Whether the index now matches the whole folder. `named` are looked at whatever the watcher says."""
        try:
            if not self._is_measured(deadline):
                return False
            if not (resume and self._todo):
                self._plan(named)
            steps = self._open_steps()
            is_afresh = ROOT in self._todo
            while self._todo:
                scan = self._scan(steps)
                scan.run(self._todo, deadline)
                if scan.found_link and not is_afresh:
                    self._todo, is_afresh = [ROOT], True
                    self._load()
                if self._todo and time.monotonic() > deadline:
                    return False
            self._revealed.clear()
            self._keep_patches(named, steps)
        except BaseException:
            self._sweep = True  # What the watcher reported is gone.
            raise
        self._close(steps)
        if not self.kept.whole:
            self._set("whole", 1)
        if self._sweeping:
            self._sweeping, self._next_sweep = False, time.monotonic() + self.kept.entries * _REST_SECONDS_AN_ENTRY
        return True

    def checkpoint_only(self, paths: Iterable[bytes], deadline: float) -> bool:
        """For when the whole folder cannot be kept, or not in time."""
        self._load()
        todo = _outermost(paths)
        self._scan(self._open_steps()).run(todo, deadline)
        return not todo

    def catch_up(self) -> None:
        """Finish the checkpoint, a little at a time so that calls can come between."""
        while True:
            with self.locked(time.monotonic() + self._shared.settings().wait_seconds):
                if self.checkpoint(time.monotonic() + _SLICE_SECONDS, resume=True) or self.is_crowded:
                    return
            time.sleep(_PAUSE_SECONDS)

    def find_patches(self, deadline: float) -> None:
        """Under the lock, just after a checkpoint."""
        began = time.monotonic()
        self._keep_patches(self.patches.run(self.index.noted("packages"), deadline), self._open_steps())
        self.patches.settle(began)

    def find_patches_meanwhile(self) -> None:
        """In the background, and without the lock while it searches."""
        began, seconds = time.monotonic(), self._shared.settings().wait_seconds
        with self.locked(began + seconds):
            folders = self.index.noted("packages")
        if found := self.patches.run(folders, math.inf):
            with self.locked(time.monotonic() + seconds):
                self._keep_patches(found, self._open_steps())
        self.patches.settle(began)

    def _keep_patches(self, named: Collection[bytes], steps: blame.Open) -> None:
        known = set(self.index.noted("patch"))
        new = {
            path for path in patches.among_packages(self.index, named) - known if not os.path.isdir(self.place(path))
        }
        if known or new:
            # One that an open step names was looked for before that step began, so it is really new.
            self._revealed.update(new.difference(*(step.about.named for step in chain(*steps))))
            self._load()
            self._scan(steps, known | new).run(list(known | new), math.inf)
            self._revealed.clear()

    @property
    def is_crowded(self) -> bool:
        return bool(self._survey and self._survey.crowded)

    def close(self) -> None:
        self._watch.close()
        self._watch = Blind()
        self.patches.close()

    def _is_measured(self, deadline: float) -> bool:
        settings = self._shared.settings()
        following = (self.kept.id, settings, self.identity())
        if following != self._following or not self._survey:
            self._watch.close()
            self._following, self._watch, self._sweep = following, watch(self.root), True
            self._survey = Survey(self.place(self.part), set(map(self.place, self.hidden)), settings)
        while not self._survey.finished:
            self._survey.advance()
            if time.monotonic() > deadline and not self._survey.finished:
                return False
        if self._survey.crowded != bool(self.kept.crowded):
            self._set("crowded", self._survey.crowded)
        if self._survey.crowded:
            self.close()
            self._close(self._open_steps())
            if self.kept.whole:
                self._set("whole", 0)
        return not self._survey.crowded

    def _plan(self, named: Collection[bytes]) -> None:
        suspects = {path for path in self._watch.changed() if not path or states.is_within(path, self.part)}
        if self._sweep or ROOT in suspects:
            self._todo, self._sweep, self._sweeping = [ROOT], False, True
            return
        suspects.update(named, self.index.noted("linked"))
        is_kept = cache(lambda folder: states.is_folder(self.index.state(folder)))
        self._todo = _outermost([*self._todo, *(path for path in _outermost(suspects) if is_kept(split(path)[0]))])

    def _open_steps(self) -> blame.Open:
        running, jobs, cut_off = list[Step](), list[Step](), list[Step]()
        for step in self._shared.journal.open_in(self.kept.id):
            if not self.is_live(step):
                cut_off.append(step)
            elif step.phase == "job":
                jobs.append(step)
            else:
                running.append(step)
        return blame.Open(running, jobs, cut_off)

    def is_live(self, step: Step) -> bool:
        owners = self._shared.owners
        if owners.is_me(step.about.owner):
            return step.id in self._shared.live or step.phase == "closing"
        return owners.lives(step.about.owner)

    def _close(self, steps: blame.Open) -> None:
        for step in (*steps.cut_off, *(step for step in steps.running if step.phase == "closing")):
            self._shared.journal.move_on(step.id, "done")

    def _scan(self, steps: blame.Open, patched: Collection[bytes] = ()) -> Scan:
        shared, settings = self._shared, self._shared.settings()
        authors = Attribution(self, self.kept, steps, shared.journal, shared.glances, is_watched=self._watch.sees).of
        largest = self._survey.largest_file() if self._survey and not self.is_crowded else settings.file_mb * MB
        hidden = set(map(self.place, self.hidden))
        ground = Ground(
            self.kept, self.place, hidden, self._watch.add, authors, largest, self._revealed, patched, self.part
        )
        return Scan(self._shared.vault, self.key, settings, ground)

    def _set(self, column: str, value: int) -> None:
        with self._shared.vault.store.write(SCHEMA) as db:
            db.execute(f"UPDATE folders SET {column} = ? WHERE id = ?", (value, self.kept.id))
        self._load()


def _outermost(paths: Iterable[bytes]) -> list[bytes]:
    every = set(paths)
    return [path for path in every if every.isdisjoint(ancestors(path))]
