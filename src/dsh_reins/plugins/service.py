"""What the commands, `reins up` and the Reins page ask about plugins."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from dsh_reins.config import Config
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.profile import read_package, writer_lock
from dsh_reins.dsh.runtime import Runtime
from dsh_reins.errors import Problem, Refused
from dsh_reins.health import Check as Row
from dsh_reins.locale import Text
from dsh_reins.plugins import installing, layout, mend, swap
from dsh_reins.plugins.bisection import Bisection, Outcome, browser_matters
from dsh_reins.plugins.check import Check
from dsh_reins.plugins.findings import Report
from dsh_reins.plugins.profile import Profile
from dsh_reins.plugins.records import LastCheck, Records, StoredText
from dsh_reins.plugins.rescue import Rescue
from dsh_reins.plugins.settings import PluginSettings
from dsh_reins.plugins.snapshots import Snapshot
from dsh_reins.plugins.source import pnpm
from dsh_reins.plugins.source.candidate import Candidate, Sources
from dsh_reins.plugins.trial import confine
from dsh_reins.plugins.trial.home import scratch_folder
from dsh_reins.plugins.trial.lab import Lab
from dsh_reins.store import Store

Say = Callable[[Text], None]


class Installer(NamedTuple):
    """What plugins need of the installer."""

    create: Callable[[Path, Runtime], None]
    """Makes the profile in this folder."""
    repair: Callable[[Path, Runtime], None]
    """Makes that profile's page load, on a runtime that needs it."""


class Added(NamedTuple):
    report: Report
    before: Snapshot | None
    """None if nothing was installed."""


class Plugins:
    def __init__(self, home: Home, store: Store, config: Config, installer: Installer) -> None:
        self.home = home
        self.records = Records(store)
        self._config = config
        self._installer = installer

    def settings(self) -> PluginSettings:
        return self._config.section("plugins", PluginSettings)

    def profile(self, name: str) -> Profile:
        return Profile(self.home, name, self.records, self.settings)

    def lab(self, profile: str, runtime: Runtime, say: Say, overlays: Sequence[Path] = ()) -> "Lab":
        patience, repair = self.settings().patience, self._installer.repair
        return Lab(
            self.home, profile, runtime, self.records, patience=patience, repair=repair, say=say, overlays=overlays
        )

    def check(self, lab: "Lab", spec: str, *, agree: Say, scripts: bool = False, record: bool = True) -> Report:
        """The bare name of an installed plugin means that copy. `agree` returns only if the user says yes."""
        with scratch_folder() as scratch:
            sources = Sources(scratch, self.home, lab.folder, lab.say, scripts)
            candidate = sources.get(spec, installed_first=True)
            report = Check(lab, candidate).run(lambda: sources.complete(candidate), agree)
        if candidate.installed and record:
            self._record(lab, report)
        return report

    def add(self, lab: "Lab", spec: str, *, agree: Say, scripts: bool = False) -> Added:
        profile = self.profile(lab.profile)
        with profile.change_lock(lab.say), scratch_folder() as scratch:
            sources = Sources(scratch, self.home, lab.folder, lab.say, scripts)
            candidate = sources.get(spec, installed_first=False)
            check = Check(lab, candidate)
            report = check.run(lambda: sources.complete(candidate), agree)
            if report.fault or not check.base:
                return Added(report, None)
            if report.not_run:
                stages = ", ".join(result.stage for result in report.not_run)
                agree(Text("plugins.ask_not_run", name=report.name, stages=stages, why=report.not_run[0].why))
            if not (lab.folder / layout.MANIFEST).exists():
                self._installer.create(lab.folder, lab.runtime)
            tarball = None if candidate.published else sources.pack(candidate)
            return self._install(profile, lab, check, report, candidate, tarball)

    def _install(
        self, profile: Profile, lab: "Lab", check: "Check", report: Report, candidate: "Candidate", tarball: Path | None
    ) -> Added:
        lab.say(Text("plugins.doing_install", name=candidate.name))
        before = profile.snapshots.take("add", candidate.name)
        kept = False
        try:
            with writer_lock(lab.folder):
                installing.install(lab.folder, candidate, tarball)
                pnpm.refresh_lock(lab.folder)
            report = check.again(report)
            kept = report.fault is None
        finally:
            if not kept:
                with writer_lock(lab.folder):
                    swap.restore_packages(profile.snapshots, profile.snapshots.tree(before))
        if kept:
            self._record(lab, report)
        return Added(report, before if kept else None)

    def _record(self, lab: "Lab", report: Report) -> None:
        fault, not_run = report.fault, tuple(result.stage for result in report.not_run)
        cause = StoredText.of(fault.cause) if fault else None
        stage = fault.stage if fault else None
        verdict: Literal["pass", "fail", "partial"] = "partial" if not_run and not fault else report.verdict
        check = LastCheck(time.time(), report.version, lab.runtime.version, verdict, stage, cause, not_run)
        self.records.checked(lab.profile, report.name, check)

    def bisect(self, lab: "Lab", *, agree: Say) -> "Outcome":
        if damaged := mend.damaged(self.home, lab.profile):
            return Outcome([], (), damaged=tuple(damaged))
        if not confine.sandbox():
            agree(Text("plugins.ask_unconfined", name=lab.profile))
        return Bisection(lab, ("turn", "restart", "browser") if browser_matters(lab) else ("turn", "restart")).run()

    def mend(self, profile: str) -> list[Text]:
        """Before a start, which cannot even install without a manifest."""
        said = mend.mend(self.home, profile)
        if mend.needs_mending(self.home, profile):
            with suppress(Refused):  # The installer names the file.
                said += self.profile(profile).mend(thorough=True)
        return said

    def rescue(self, profile: str, runtime: Runtime, patches: Sequence[Path], say: Say) -> Rescue:
        def progress(step: Text) -> None:
            if step.key == "plugins.doing_bisect":
                say(step)

        return Rescue(self.profile(profile), lambda: self.lab(profile, runtime, progress, patches), say)

    def health(self) -> list[Row]:
        folders = sorted(path.parent for path in self.home.profiles.glob(f"[!.]*/{layout.MANIFEST}"))
        rows = [row for folder in folders for row in self._troubles(self.profile(folder.name))]
        return rows or [Row("plugins", Text("plugins.title"), "ok", Text("plugins.health_ok"))]

    def _troubles(self, profile: Profile) -> list[Row]:
        title = Text("plugins.title")
        if damaged := mend.damaged(self.home, profile.name):
            remedy = Text("plugins.run_mend", option=profile.option)
            return [Row("plugins", title, "fail", damage.text, remedy) for damage in damaged]
        rows = []
        with suppress(Problem):  # The installation's own row names a manifest of the wrong shape.
            for path in layout.stray_core(profile.folder, read_package(profile.folder)):
                stray = Refused("plugins.stray_core", path=path)
                rows.append(Row("plugins", title, "warn", stray.reason, stray.hint))
            for status in profile.plugins():
                if status.health == "failed":
                    detail = Text("plugins.health_failed", name=status.name, cause=status.detail)
                    remedy = Text("plugins.run_remove", name=status.name, option=profile.option)
                    rows.append(Row("plugins", title, "warn", detail, remedy))
        for entry in profile.aside():
            detail = Text("plugins.health_aside", name=entry.name, cause=entry.cause.text)
            remedy = Text("plugins.run_restore", name=entry.name, option=profile.option)
            rows.append(Row("plugins", title, "warn", detail, remedy))
        return rows
