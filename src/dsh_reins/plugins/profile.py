"""One real profile: what can be read of it, and the ways back that need no trial."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import Literal

import filelock
import msgspec
from msgspec import Struct

from dsh_reins.dsh import desktop
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.profile import PATCH, Package, read_package, writer_lock
from dsh_reins.errors import BadInput, Problem, Refused
from dsh_reins.files import private_dir, write_atomic
from dsh_reins.locale import Text
from dsh_reins.plugins import installing, layout, mend, set_aside, swap
from dsh_reins.plugins.bisection import Finding
from dsh_reins.plugins.findings import Report
from dsh_reins.plugins.isolation import rows
from dsh_reins.plugins.isolation.rows import row_id
from dsh_reins.plugins.layout import MANIFEST, MODULES
from dsh_reins.plugins.profile_state import ProfileState
from dsh_reins.plugins.records import LastCheck, Records, Run, SetAside, StoredText
from dsh_reins.plugins.settings import PluginSettings
from dsh_reins.plugins.snapshots import EDITED, Snapshot, Snapshots
from dsh_reins.plugins.source import pnpm
from dsh_reins.plugins.status import Status, current_check, statuses


class _Unfinished(Struct, frozen=True):
    """A rollback that has begun. If it is killed, the next one finishes it."""

    target: int
    before: int
    undo: bool
    version: Literal[1] = 1


class Profile(ProfileState):
    def __init__(self, home: Home, name: str, records: Records, settings: Callable[[], PluginSettings]) -> None:
        super().__init__(home, name, records)
        self.settings = settings
        self.is_locked_by_dsh = False
        """DSH's plugin manager holds its lock on the profile for us, and waits for the change."""
        self._unfinished = home.reins / f"rollback-{name}.json"

    @cached_property
    def snapshots(self) -> Snapshots:
        return Snapshots(self.home, self.name, self.settings().snapshots)

    def plugins(self) -> "list[Status]":
        return statuses(self.folder, self.records.checks(self.name), self.aside(), self.records.last_run(self.name))

    def last_check(self, name: str) -> LastCheck | None:
        return current_check(self.folder, name, self.records.checks(self.name))

    def record_check(self, report: Report, dsh: str, beside: str, *, overruled: bool = False) -> None:
        fault, not_run = report.fault, tuple(result.stage for result in report.not_run)
        verdict: Literal["pass", "fail", "partial"] = "partial" if not_run and not fault else report.verdict
        stage, cause = (fault.stage, StoredText.of(fault.cause)) if fault else (None, None)
        files = layout.code_stamp(self.folder, report.name)
        check = LastCheck(time.time(), report.version, dsh, verdict, stage, cause, not_run, files, beside, overruled)
        self.records.checked(self.name, report.name, check)

    def unchecked(self) -> Iterator[tuple[str, str]]:
        """Each plugin that is on and whose code was never tried, with the stamp of that code."""
        for name in layout.third_party(read_package(self.folder)):
            if (self.folder / MODULES / name).is_dir() and not self.last_check(name):
                yield name, layout.code_stamp(self.folder, name)

    def known_fault(self, name: str, version: str) -> Text | None:
        """Why this version failed its last check, or why the plugin is set aside."""
        with suppress(Problem):  # A rollback must work without our records too.
            check = self.records.checks(self.name).get(name)
            if check and check.version == version and check.cause:
                return check.cause.text
            return next((entry.cause.text for entry in self.aside() if entry.name == name), None)
        return None

    def forget_returned(self) -> None:
        """A plugin that is on again is no longer set aside, however it came back and whatever happens to it later."""
        with suppress(Problem):
            for name in {entry.name for entry in self.records.aside(self.name)}:
                if name in read_package(self.folder).bundles:
                    self.forget_aside(name)

    def forget_aside(self, name: str) -> None:
        """Why a plugin was set aside says nothing of the copy that replaces it."""
        for entry in self.records.aside(self.name):
            if entry.file is None and entry.name == name:
                self.records.forget_aside(entry.id)

    def has_reins(self) -> bool:
        with suppress(Problem):  # A torn package.json starts nothing.
            return layout.OURS[0] in read_package(self.folder).bundles
        return False

    def is_customised(self) -> bool:
        """Whether it has a plugin, or a patch file with rows."""
        rows = any(map(layout.has_rows, (self.folder / PATCH, self.home.path / PATCH)))
        return rows or bool(layout.third_party(read_package(self.folder)))

    @contextmanager
    def change_lock(self, say: Callable[[Text], None] = lambda _: None) -> Iterator[None]:
        """One change at a time in a home, from its first trial to its last write."""
        if self.is_locked_by_dsh:
            yield
            self.snapshots.tidy()
            return
        desktop.require_closed(self.folder)
        lock = filelock.FileLock(private_dir(self.home.reins) / "plugins.lock")
        try:
            lock.acquire(timeout=0)
        except filelock.Timeout:
            say(Text("plugins.doing_wait"))
            lock.acquire()
        try:
            yield
            self._unfinished.unlink(missing_ok=True)
            self.forget_returned()
            self.snapshots.tidy()
        finally:
            lock.release()

    def writer_lock(self) -> AbstractContextManager[None]:
        return nullcontext() if self.is_locked_by_dsh else writer_lock(self.folder)

    def record_good_start(
        self, began: float, files: Mapping[str, bytes | None], idle: Mapping[str, str]
    ) -> Snapshot | None:
        """A DSH that began then has completed a turn. `files` are the manifest and patches that it started with.

        Nothing is kept if a package has changed since, or a file was already damaged: that state has never started.
        """
        if any(data is not None and mend.refusal(self.folder / name, data) for name, data in files.items()):
            return None
        started = Package(self.folder / MANIFEST, (files[MANIFEST] or b"{}").decode())
        with self.snapshots.locked():
            changed = any(
                max(found.st_mtime, found.st_ctime if found.st_nlink == 1 else 0) > began
                for name, found in layout.walk(self.folder)
                if name.startswith(f"{MODULES}/") and name.endswith(f"/{MANIFEST}")
            )
            if changed or started.dependencies != read_package(self.folder).dependencies:
                return None
            made = self.snapshots.take("good", instead=files)
        self.snapshots.tidy()
        self.forget_returned()
        names = layout.third_party(started)
        versions = {name: str(layout.manifest_of(self.folder / MODULES / name).get("version", "")) for name in names}
        rows = {name: id for name in names for module, id in idle.items() if f"{module}/".startswith(f"{name}/")}
        if names:
            rows |= {name: row_id(name) for name in names if row_id(name) in idle.values()}  # Its stand-in.
        self.records.ran(self.name, Run(time.time(), versions, rows))
        return made

    def rollback_target(self, id: int | None, *, undo: bool = False) -> Snapshot:
        """By default the newest that differs from the profile, passing over states that were fled from."""
        if id is not None:
            return self.snapshots.get(id)
        if (unfinished := self._read_unfinished()) and unfinished.undo == undo:
            return self.snapshots.get(unfinished.target)
        listed = [each for each in self.snapshots.list() if not undo or each.reason == "rollback"]
        now = self.snapshots.current() if listed else {}
        for snapshot in sorted(listed, key=lambda each: each.reason in ("rollback", "aside", "interrupted")):
            if self.snapshots.tree(snapshot) != now:
                return snapshot
        raise Refused("plugins.no_undo" if undo else "plugins.no_way_back")

    def rollback(self, target: Snapshot, *, undo: bool = False) -> Snapshot:
        """Gives the snapshot that undoes it."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with self.change_lock(), writer_lock(self.folder), self.snapshots.locked():
            wanted = self.snapshots.tree(target)
            unfinished = self._read_unfinished()
            present = self.snapshots.take("interrupted" if unfinished else "rollback", str(target.id))
            before = self.snapshots.get(unfinished.before) if unfinished else present
            write_atomic(self._unfinished, msgspec.json.encode(_Unfinished(target.id, before.id, undo)))
            now = self.snapshots.tree(present)
            try:
                swap.restore(self.snapshots, wanted, now)
            except (OSError, Problem, KeyboardInterrupt):
                with suppress(OSError, Problem):
                    swap.restore(self.snapshots, now, self.snapshots.current())
                    if not unfinished:
                        self._unfinished.unlink()
                raise
        return before

    def _read_unfinished(self) -> _Unfinished | None:
        """It lapses with any other change, which its undo would otherwise take back too, or in another format."""
        with suppress(OSError, msgspec.DecodeError):
            found = msgspec.json.decode(self._unfinished.read_bytes(), type=_Unfinished)
            listed = self.snapshots.list()
            since = {each.reason for each in listed if each.id > found.before}
            if {found.target, found.before} <= {each.id for each in listed} and since <= {"interrupted", "good"}:
                return found
        return None

    def remove(self, name: str) -> tuple[Snapshot, int]:
        """Gives the snapshot from before, and the number of patch rows cleared."""
        self.require_plugin(name)
        siblings = (folder for folder in self.home.profiles.iterdir() if folder != self.folder)
        shared = any(name in layout.table(layout.manifest_of(folder), "dependencies") for folder in siblings)
        with self.change_lock(), writer_lock(self.folder):
            before = self.snapshots.take("remove", name)
            patches = [self.folder / PATCH, *([] if shared else [self.home.path / PATCH])]
            return before, self.remove_files(name, patches)

    def remove_files(self, name: str, patches: Sequence[Path] = ()) -> int:
        """Call it inside `writer_lock`. DSH updates a plugin by removing it first, so it names no patch to clear."""
        self.require_plugin(name)
        cleared = installing.uninstall(self.folder, name, patches)
        rows.clear(self.folder, name)  # Any sooner, a running DSH would load the plugin into itself.
        pnpm.refresh_lock(self.folder)
        return cleared

    def require_plugin(self, name: str) -> None:
        package = read_package(self.folder) if (self.folder / MANIFEST).exists() else None
        if not package or name not in (*package.bundles, *package.dependencies) or not layout.is_package_name(name):
            raise BadInput("plugins.not_installed", name=name, profile=self.name)
        if not layout.is_plugin(name, package):
            raise Refused("plugins.not_removable", name=name)

    def set_aside(self, findings: "Sequence[Finding]") -> list[Text]:
        said = []
        with self.change_lock(), writer_lock(self.folder):
            self.snapshots.take("aside", ", ".join(finding.blamed.name for finding in findings))
            for finding in sorted(findings, key=lambda each: -each.blamed.position):  # A cut moves the rows after it.
                part, cause = finding.blamed, finding.fault.cause
                if company := [other.name for other in finding.parts if other != part]:
                    cause = Text("plugins.only_with", others=", ".join(company), cause=cause)
                position = part.position if part.file else read_package(self.folder).bundles.index(part.name)
                file = str(part.file) if part.file else None
                entry = SetAside(part.name, time.time(), StoredText.of(cause), file, position)
                set_aside.take_out(self.folder, entry, self.records.set_aside(self.name, entry))
                key = "plugins.row_set_aside" if part.file else "plugins.set_aside"
                said.append(Text(key, name=part.name, path=part.file, cause=cause, option=self.option))
        return said

    def set_aside_failed(self, name: str) -> Snapshot:
        """For a plugin that is on, and known to be at fault. Gives the snapshot from before."""
        with self.change_lock(), writer_lock(self.folder):
            status = next((each for each in self.plugins() if (each.name, each.health) == (name, "failed")), None)
            if not status:
                raise Refused("plugins.not_failing", name=name)
            before = self.snapshots.take("aside", name)
            position = read_package(self.folder).bundles.index(name)
            entry = SetAside(name, time.time(), StoredText.of(status.detail), None, position)
            set_aside.take_out(self.folder, entry, self.records.set_aside(self.name, entry))
        return before

    def put_back(self, entries: Sequence[SetAside]) -> Snapshot:
        """Call it inside `change_lock`. Gives the snapshot from before."""
        with writer_lock(self.folder):
            before = self.snapshots.take("restore", entries[0].name)
            for entry in reversed(entries):
                set_aside.put_back(self.folder, entry)
        return before

    def mend(self, *, thorough: bool) -> list[Text]:
        """`thorough` also takes a file that has no plain cure from the last good snapshot. Originals are kept."""
        said = mend.mend(self.home, self.name)
        for damage in mend.damaged(self.home, self.name) if thorough else ():
            good = self.snapshots.last_good()
            tree = self.snapshots.tree(good) if good else {}
            name = next(name for name in EDITED if self.snapshots.path_of(name) == damage.path)
            if not good or name not in tree:
                raise Refused("plugins.unmendable", damage=damage.text)
            with writer_lock(self.folder):
                kept = mend.replace(damage.path, next(self.snapshots.files(tree[name])).data)
            said.append(Text("plugins.mended_from", damage=damage.text, id=good.id, kept=kept))
        return said
