"""What the commands, `reins up` and the Reins page ask about plugins."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from dsh_reins.config import Config
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.host import Link, publish
from dsh_reins.dsh.profile import read_package
from dsh_reins.dsh.runtime import Runtime
from dsh_reins.errors import Problem, Refused
from dsh_reins.health import Check as Row
from dsh_reins.locale import Text
from dsh_reins.plugins import layout, mend
from dsh_reins.plugins.admission import Admission, Admitted, Consent
from dsh_reins.plugins.bisection import Bisection, Outcome, browser_matters
from dsh_reins.plugins.check import Check
from dsh_reins.plugins.findings import Report
from dsh_reins.plugins.jobs import Jobs
from dsh_reins.plugins.profile import Profile
from dsh_reins.plugins.profile_state import profile_names
from dsh_reins.plugins.records import Records
from dsh_reins.plugins.rescue import Rescue
from dsh_reins.plugins.settings import PluginSettings
from dsh_reins.plugins.snapshots import Snapshot
from dsh_reins.plugins.source.candidate import Sources, installed
from dsh_reins.plugins.source.pnpm import Fetching
from dsh_reins.plugins.trial import confine
from dsh_reins.plugins.trial.home import scratch_folder
from dsh_reins.plugins.trial.lab import Lab, Part
from dsh_reins.store import Store

Say = Callable[[Text], None]


class Installer(NamedTuple):
    """What plugins need of the installer."""

    create: Callable[[Path, Runtime], None]
    """Makes the profile in this folder."""
    repair: Callable[[Path, Runtime], None]
    """Makes that profile's page load, on a runtime that needs it."""


class Plugins:
    def __init__(self, home: Home, store: Store, config: Config, link: Link, installer: Installer) -> None:
        self.home = home
        self.records = Records(store)
        self.jobs = Jobs(link)
        self._config = config
        self._link = link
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

    def check(self, lab: Lab, spec: str, *, agree: Say, scripts: bool = False) -> Report:
        """The bare name of an installed plugin means that copy. `agree` returns only if the user says yes."""
        with scratch_folder() as scratch:
            sources = Sources(scratch, self.home, lab.folder, lab.say, _fetching(scripts))
            candidate = sources.get(spec, installed_first=True)
            if not candidate.installed:
                return Check(lab, candidate).run(lambda: sources.complete(candidate), agree)
        return self.check_installed(lab, candidate.name, agree=agree)

    def check_installed(self, lab: Lab, name: str, *, agree: Say) -> Report:
        profile = self.profile(lab.profile)
        stamp, beside = layout.code_stamp(lab.folder, name), lab.key([Part(name)])
        report = Check(lab, installed(lab.folder, name)).run(lambda: None, agree)
        if stamp == layout.code_stamp(lab.folder, name):
            profile.record_check(report, lab.runtime.version, beside)
        return report

    def add(self, lab: Lab, spec: str, consent: Consent, *, scripts: bool = False) -> Admitted:
        create = partial(self._installer.create, lab.folder, lab.runtime)
        return Admission(self.profile(lab.profile), lab, consent).add(spec, _fetching(scripts), create)

    def restore(self, lab: Lab, name: str, consent: Consent) -> Admitted:
        return Admission(self.profile(lab.profile), lab, consent).restore(name)

    def refusal_of_rollback(self, lab: Lab, target: Snapshot, consent: Consent) -> Report | None:
        return Admission(self.profile(lab.profile), lab, consent).refusal_of_rollback(target)

    def follow_change(self, name: str) -> None:
        """For a running DSH whose plugins may have changed behind our back."""
        profile = self.profile(name)
        profile.forget_returned()
        publish(self._link, "plugins")
        publish(self._link, "attention")
        with suppress(Problem):  # Its health row names a damaged file.
            if self.settings().background:
                self.jobs.sweep(profile.unchecked)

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
        rows = [row for name in profile_names(self.home) for row in self._troubles(self.profile(name))]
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
            statuses = profile.plugins()
            if unchecked := [status.name for status in statuses if status.health == "unchecked"]:
                detail = Text("plugins.health_unchecked", names=", ".join(unchecked))
                remedy = Text("plugins.run_check", name=unchecked[0], option=profile.option)
                rows.append(Row("plugins", title, "warn", detail, remedy))
            for status in statuses:
                is_accepted = status.last_check and status.last_check.overruled
                if status.health == "partial" and not is_accepted:
                    detail = Text("plugins.health_failed", name=status.name, cause=status.detail)
                    remedy = Text("plugins.run_check_again", name=status.name, option=profile.option)
                    rows.append(Row("plugins", title, "warn", detail, remedy))
                if status.health == "failed":
                    detail = Text("plugins.health_failed", name=status.name, cause=status.detail)
                    remedy = Text("plugins.run_remove", name=status.name, option=profile.option)
                    rows.append(Row("plugins", title, "warn", detail, remedy))
        for entry in profile.aside():
            detail = Text("plugins.health_aside", name=entry.name, cause=entry.cause.text)
            remedy = Text("plugins.run_restore", name=entry.name, option=profile.option)
            rows.append(Row("plugins", title, "warn", detail, remedy))
        return rows


def _fetching(scripts: bool) -> Fetching:
    return Fetching("all" if scripts else "none")
