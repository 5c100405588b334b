"""Checking a home's sessions, and setting orphans aside."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Protocol

import filelock
from msgspec import Struct

from dsh_reins.dsh import logs
from dsh_reins.dsh.home import Home
from dsh_reins.errors import BadInput
from dsh_reins.files import private_dir
from dsh_reins.health import Check
from dsh_reins.locale import Text
from dsh_reins.sessions import quarantine
from dsh_reins.sessions.diagnosis import diagnose
from dsh_reins.sessions.locks import DeadLock, dead_locks, in_use
from dsh_reins.sessions.quarantine import CACHE, Entry, Return


class Move(Protocol):
    """A handoff that was begun and neither finished nor undone."""

    @property
    def source(self) -> str: ...
    @property
    def target(self) -> str: ...
    @property
    def reason(self) -> Text: ...


class Orphan(Struct, frozen=True):
    session: str
    path: Path
    in_use: bool
    """A DSH still has the session loaded, though its log is gone."""


class Unopenable(Struct, frozen=True):
    session: str
    path: Path
    code: str
    cause: Text
    listed: bool


class Findings(Struct, frozen=True):
    ok: bool
    sessions: int
    orphans: list[Orphan]
    unopenable: list[Unopenable]
    handoffs: Sequence[Move]
    locks: list[DeadLock]


class Pruned(Struct, frozen=True):
    applied: bool
    files: list[Entry]
    in_use: list[str]
    quarantine: Path | None


class Sessions:
    def __init__(self, home: Home, unfinished: Callable[[], Sequence[Move]]) -> None:
        self._home = home
        self._unfinished = unfinished

    def check(self, on_step: Callable[[Text], None] = lambda step: None) -> Findings:
        """Read-only."""
        every = logs.all_logs(self._home)
        found = self.orphans(), list(_unopenable(every, on_step)), self._unfinished(), list(dead_locks(self._home))
        return Findings(not any(found), len(every), *found)

    def orphans(self) -> list[Orphan]:
        """Cache entries whose session has no log. A folder that cannot be listed is an error, not a missing log."""
        entries = sorted((self._home.path / CACHE).glob("*.json"))
        groups = (
            [group for group in self._home.sessions.iterdir() if group.is_dir()] if self._home.sessions.exists() else []
        )
        folders: dict[str, list[Path]] = {}
        for folder in (folder for group in groups for folder in group.iterdir() if folder.is_dir()):
            folders.setdefault(folder.name, []).append(folder)
        return [
            Orphan(entry.stem, entry, any(map(in_use, places)))
            for entry in entries
            if entry.is_file() and not any(map(_has_log, places := folders.get(entry.stem, [])))
        ]

    def prune(self, *, apply: bool) -> Pruned:
        with self._alone(apply):
            orphans = self.orphans()
            files = [quarantine.describe(self._home, orphan.path) for orphan in orphans if not orphan.in_use]
            batch = quarantine.set_aside(self._home, files) if apply and files else None
        return Pruned(apply, files, [orphan.session for orphan in orphans if orphan.in_use], batch)

    def restore(self, batch: str | None, *, apply: bool) -> list[Return]:
        """Everything in quarantine, or one batch, named by its folder."""
        with self._alone(apply):
            chosen = [each for each in quarantine.batches(self._home) if not batch or each.name == Path(batch).name]
            if batch and not chosen:
                raise BadInput("sessions.no_batch", batch=batch, folder=quarantine.folder_of(self._home))
            return list(quarantine.bring_back(self._home, chosen, apply=apply))

    def health(self) -> list[Check]:
        """Leaves out the reading of every log, which is `check`'s."""
        orphans, locks = len(self.orphans()), len(list(dead_locks(self._home)))
        title = Text("sessions.title")
        if orphans or locks:
            detail = Text("sessions.health_found", orphans=orphans, locks=locks)
            return [Check("sessions", title, "warn", detail, Text("sessions.health_remedy"))]
        return [Check("sessions", title, "ok", Text("sessions.health_ok"))]

    def _alone(self, writing: bool) -> AbstractContextManager[object]:
        needed = writing and self._home.path.exists()
        return filelock.FileLock(private_dir(self._home.reins) / "quarantine.lock") if needed else nullcontext()


def _has_log(folder: Path) -> bool:
    # `log_in` alone would take a folder that it may not list for an empty one.
    return any(folder.iterdir()) and logs.log_in(folder) is not None


def _unopenable(every: Sequence[Path], on_step: Callable[[Text], None]) -> Iterator[Unopenable]:
    first: dict[str, Path] = {}
    packed = any(log.suffix == ".zstd" for log in every)  # DSH can be set to write them all plain.
    for number, log in enumerate(every, 1):
        on_step(Text("sessions.reading", number=number, count=len(every)))
        session = log.parent.name
        if packed and (plain := log.with_name(log.name.removesuffix(".zstd"))).exists():
            yield Unopenable(session, plain, "unpacked", Text("sessions.cause_unpacked"), False)
        if first.setdefault(session, log) != log:
            yield Unopenable(session, log, "duplicate", Text("sessions.cause_duplicate", other=first[session]), False)
        elif fault := diagnose(log):
            yield Unopenable(session, log, fault.code, fault.cause, fault.listed)
