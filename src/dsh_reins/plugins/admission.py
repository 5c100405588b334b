"""The changes that let code into a profile. Each is tried in a copy first, and follows a snapshot."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from dsh_reins.dsh.home import Home
from dsh_reins.dsh.profile import read_package, read_text
from dsh_reins.errors import BadInput, Refused
from dsh_reins.locale import Text
from dsh_reins.plugins import installing, layout, set_aside, swap
from dsh_reins.plugins.check import Check, check_change, check_earlier
from dsh_reins.plugins.findings import Report, fault
from dsh_reins.plugins.layout import EXEMPTIONS, MANIFEST, MODULES
from dsh_reins.plugins.profile import Profile
from dsh_reins.plugins.records import SetAside
from dsh_reins.plugins.rollback_preview import brings_in
from dsh_reins.plugins.snapshots import Snapshot
from dsh_reins.plugins.source import pnpm
from dsh_reins.plugins.source.candidate import Candidate, Sources, installed
from dsh_reins.plugins.trial.home import TrialHome, scratch_folder
from dsh_reins.plugins.trial.lab import Lab, Part

_CANNOT_TRY = ("plugins.no_baseline", "plugins.trial_broke")
_NAMED = 3


class Admitted(NamedTuple):
    report: Report
    before: Snapshot | None
    """None if it was refused, and nothing changed."""


class Consent(NamedTuple):
    agree: Callable[[Text], None]
    """Returns only if the user says yes."""
    overrule: Callable[[Report], bool] = lambda report: False
    """Whether to go ahead with what has not passed."""


class Admission:
    def __init__(self, profile: Profile, lab: Lab, consent: Consent) -> None:
        self._profile = profile
        self._lab = lab
        self._consent = consent

    def add(
        self, spec: str, fetching: pnpm.Fetching, create: Callable[[], None], *, switch_on: bool = True
    ) -> Admitted:
        """`create` makes the profile, if there is none yet."""
        lab = self._lab
        with self._profile.change_lock(lab.say), scratch_folder() as scratch:
            sources = Sources(scratch, lab.home, lab.folder, lab.say, fetching)
            candidate = sources.get(spec, installed_first=False)
            check, report = self._check(candidate, lambda: sources.complete(candidate))
            if not self._admits(report):
                return Admitted(report, None)
            sources.complete(candidate)
            is_as_tried = check.is_current()
            if not (lab.folder / MANIFEST).exists():
                create()
            before = self._install(candidate, None if candidate.published else sources.pack(candidate), switch_on)
            self._profile.forget_aside(candidate.name)
            self._record(report, admitted=True)
            if is_as_tried and report.verdict == "pass":
                check.keep_as_baseline()
            return Admitted(report, before)

    def _install(self, candidate: Candidate, tarball: Path | None, switch_on: bool) -> Snapshot:
        profile = self._profile
        self._lab.say(Text("plugins.doing_install", name=candidate.name))
        with profile.writer_lock():
            before = profile.snapshots.take("add", candidate.name)
            try:
                installing.install(profile.folder, candidate, tarball, switch_on=switch_on)
                pnpm.refresh_lock(profile.folder)
            except BaseException:
                swap.restore_packages(profile.snapshots, profile.snapshots.tree(before))
                raise
        return before

    def clear_bundle(self, name: str) -> Admitted:
        """Before DSH switches a bundle on."""
        if not self._is_third_party(name):
            return self._clear(name, self._try_change(name, lambda trial: trial.switch_on(name)))
        if self._needs_no_trial(name):
            return self._clear(name, Report(name, "", None, ()))
        return self._clear(name, self._try_installed(name), is_plugin=True)

    def _needs_no_trial(self, name: str) -> bool:
        """It has passed beside these very plugins, or this ends an install whose refusal the user has overruled."""
        profile = self._profile
        last = profile.last_check(name)
        if not last or last.beside != self._beside(name) or any(entry.name == name for entry in profile.aside()):
            return False
        is_new = [(each.reason, each.subject) for each in profile.snapshots.list()[:1]] == [("add", name)]
        return last.verdict == "pass" or (last.overruled and is_new)

    def clear_exemption(self, package: str, dsh_version: str) -> Admitted:
        """Before DSH loads a plugin that it has skipped as made for another DSH. `package` is `name@version`."""

        def exempt(trial: TrialHome) -> None:
            path = trial.profile / EXEMPTIONS
            granted = layout.json_object(path) | {package: [dsh_version]}
            path.unlink(missing_ok=True)  # It may be a link to the real one.
            path.write_text(json.dumps(granted), encoding="utf-8")

        return self._clear(package, self._try_change(package, exempt))

    def clear_row(self, row: str) -> Admitted:
        """Before DSH switches one row on."""
        return self._clear(row, self._try_change(row, lambda trial: trial.rows.append({"id": row, "disabled": False})))

    def _clear(self, name: str, report: Report, *, is_plugin: bool = False) -> Admitted:
        admitted = self._admits(report)
        if is_plugin:
            self._record(report, admitted=admitted)
        return Admitted(report, self._profile.snapshots.take("enable", name) if admitted else None)

    def restore(self, name: str) -> Admitted:
        """Bring back what was set aside under this name."""
        profile = self._profile
        if not (entries := [entry for entry in profile.aside() if entry.name == name]):
            raise BadInput("plugins.not_aside", name=name)
        with profile.change_lock(self._lab.say):
            is_plugin = any(entry.file is None for entry in entries)
            report = self._try_installed(name) if is_plugin else self._try_rows(name, entries)
            admitted = self._admits(report)
            if is_plugin:
                self._record(report, admitted=admitted)
            return Admitted(report, profile.put_back(entries) if admitted else None)

    def refusal_of_rollback(self, target: Snapshot) -> Report | None:
        """A running DSH loads at once whatever a rollback brings in, so that is tried first."""
        profile, lab = self._profile, self._lab
        if not (names := brings_in(profile, target)):
            return None
        name = ", ".join(names[:_NAMED]) + ", …" * (len(names) > _NAMED)
        with scratch_folder(lab.home.reins) as scratch:  # A snapshot may hold keys, and no trial can read there.
            profile.snapshots.unpack(target, Home(scratch).profile(lab.profile))
            report = _or_untried(name, "", lambda: check_earlier(lab, name, Home(scratch), self._consent.agree))
        return None if self._admits(report) else report

    def _try_rows(self, name: str, entries: list[SetAside]) -> Report:
        patches: dict[Path, str] = {}
        for entry in reversed(entries):
            path = Path(entry.file or "")
            patches[path] = set_aside.with_row_back(patches.get(path) or read_text(path), path, entry)
        return self._try_change(name, lambda trial: self._lab.copy_patches(trial, instead=patches))

    def _try_installed(self, name: str) -> Report:
        return self._check(installed(self._lab.folder, name), lambda: None)[1]

    def _try_change(self, name: str, change: Callable[[TrialHome], None]) -> Report:
        return _or_untried(name, "", lambda: check_change(self._lab, name, change, self._consent.agree))

    def _check(self, candidate: Candidate, complete: Callable[[], None]) -> tuple[Check, Report]:
        """A trial counts only beside the plugins that the profile has now, so it is repeated if they have changed."""
        while True:
            packages, check = self._lab.packages(), Check(self._lab, candidate)
            report = _or_untried(candidate.name, candidate.version, partial(check.run, complete, self._consent.agree))
            if report.fault or packages == self._lab.packages():
                return check, report

    def _admits(self, report: Report) -> bool:
        return report.verdict == "pass" or (report.can_be_overruled and self._consent.overrule(report))

    def _record(self, report: Report, *, admitted: bool) -> None:
        if not admitted and report.fault and report.fault.code == "untried":  # That says nothing of the plugin.
            return
        overruled = admitted and report.verdict != "pass"
        self._profile.record_check(report, self._lab.runtime.version, self._beside(report.name), overruled=overruled)

    def _beside(self, name: str) -> str:
        return self._lab.key([Part(name)])

    def _is_third_party(self, name: str) -> bool:
        package = read_package(self._lab.folder)
        is_there = layout.is_package_name(name) and (self._lab.folder / MODULES / name).is_dir()
        return is_there and layout.is_plugin(name, package)


def _or_untried(name: str, version: str, run: Callable[[], Report]) -> Report:
    """A profile that cannot be tried refuses every change, so the user must be able to overrule that too."""
    try:
        return run()
    except Refused as problem:
        if problem.code not in _CANNOT_TRY:
            raise
        return Report(name, version, fault("start", "untried", why=problem.text), ())
