"""When a change is tried, and what is remembered of it. A stand-in gives each trial's verdict."""

import subprocess
import sys
import time

import pytest

from dsh_reins.app import App
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.profile import edit_package, read_package
from dsh_reins.dsh.runtime import embedded_runtime
from dsh_reins.errors import Refused
from dsh_reins.locale import Text
from dsh_reins.plugins import presence, swap
from dsh_reins.plugins.admission import Admission, Consent
from dsh_reins.plugins.check import Check
from dsh_reins.plugins.findings import Report, StageResult, fault
from dsh_reins.plugins.job import Request, Result
from dsh_reins.plugins.jobs import Jobs
from dsh_reins.plugins.layout import third_party
from dsh_reins.plugins.records import SetAside, StoredText
from dsh_reins.plugins.source import pnpm
from tests.plugins.support import contents, installed, plugin, profile, unasked

PASSED = Report("p", "1.0.0", None, ())
FAILED = Report("p", "1.0.0", fault("alive", "late_crash", error="boom", status=1), ())
CRASHED = StoredText("It crashed.", "它崩溃了。")


class Bench:
    def __init__(self, root):
        self.app = App(Home(root / ".dsh"))
        self.folder = profile(self.app.home)
        self.profile = self.app.plugins.profile("web")
        self.lab = self.app.plugins.lab("web", embedded_runtime(), lambda step: None)
        self.source = plugin(root, "p")
        self.verdict = PASSED
        self.trials = 0

    def trial(self):
        self.trials += 1
        if isinstance(self.verdict, Exception):
            raise self.verdict
        return self.verdict

    def admission(self, *, overrule=False):
        return Admission(self.profile, self.lab, Consent(unasked, lambda report: overrule))

    def install(self, *, overrule=False):
        """As DSH's page does, which switches it on in a second step."""
        return self.admission(overrule=overrule).add(str(self.source), pnpm.Fetching(), lambda: None, switch_on=False)

    def set_aside(self):
        self.profile.records.set_aside("web", SetAside("p", time.time(), CRASHED))

    def health(self):
        return {status.name: status.health for status in self.profile.plugins()}


@pytest.fixture
def bench(tmp_path, monkeypatch):
    made = Bench(tmp_path)
    monkeypatch.setattr(Check, "run", lambda *_: made.trial())
    monkeypatch.setattr(pnpm, "users_pnpm", lambda: None)
    yield made
    made.app.store.close()


def test_an_overruled_install_is_switched_on_once_without_another_refusal(bench):
    bench.verdict = FAILED
    bench.install(overrule=True)
    assert bench.admission().clear_bundle("p").before and bench.trials == 1
    assert not bench.admission().clear_bundle("p").before and bench.trials == 2


def test_a_plugin_that_passed_is_tried_again_once_it_has_been_set_aside(bench):
    bench.install()
    assert bench.admission().clear_bundle("p").before and bench.trials == 1
    bench.set_aside()
    bench.verdict = FAILED
    assert not bench.admission().clear_bundle("p").before


def test_a_new_copy_is_not_blamed_for_what_set_the_old_one_aside(bench):
    installed(bench.folder, "p", on=False)
    bench.set_aside()
    bench.profile.remove("p")
    bench.install()
    assert bench.health() == {"p": "off"} and not bench.app.plugin_troubles.attention()


def test_a_profile_that_cannot_be_tried_leaves_its_plugin_unchecked(bench):
    installed(bench.folder, "p", on=False)
    bench.verdict = Refused("plugins.no_baseline", error="another plugin crashes")
    assert not bench.admission().clear_bundle("p").before
    with edit_package(bench.folder) as package:
        package.bundles.append("p")
    assert bench.health() == {"p": "unchecked"}


def test_doctor_warns_of_a_check_that_was_cut_short(bench):
    installed(bench.folder, "p")
    bench.verdict = Report("p", "1.0.0", None, (StageResult("turn", "not-run", Text("plugins.why_baseline")),))
    bench.app.plugins.check_installed(bench.lab, "p", agree=unasked)
    [row] = bench.app.plugins.health()
    assert "Not run: turn" in row.detail.render("en")


def test_a_killed_rollback_is_not_taken_up_after_a_change_through_dsh(bench, monkeypatch):
    target = bench.profile.snapshots.take("good")
    installed(bench.folder, "older")
    with monkeypatch.context() as killed, pytest.raises(SystemExit):
        killed.setattr(swap, "restore", lambda *_: sys.exit())
        bench.profile.rollback(target)
    bench.profile.is_locked_by_dsh = True
    bench.install()
    bench.profile.is_locked_by_dsh = False
    bench.profile.rollback(bench.profile.rollback(target))
    assert set(read_package(bench.folder).dependencies) == {"older", "p"}


def test_a_rollback_is_tried_only_if_it_brings_something_in_and_as_it_will_be(bench, monkeypatch):
    tried = []

    def check_earlier(lab, name, earlier, agree):
        assert earlier.path.is_relative_to(lab.home.path), "It may hold keys, and a trial can read other folders."
        with lab.trial_home(instead=earlier) as trial:
            tried.append((name, contents(trial.profile / "node_modules/p"), third_party(read_package(trial.profile))))
        return FAILED

    monkeypatch.setattr("dsh_reins.plugins.admission.check_earlier", check_earlier)
    empty = bench.profile.snapshots.take("good")
    old = contents(installed(bench.folder, "p", "// the old one"))
    with_old = bench.profile.snapshots.take("good")
    installed(bench.folder, "p", "// the new one")
    installed(bench.folder, "q")
    assert not bench.admission().refusal_of_rollback(empty) and not tried
    assert bench.admission().refusal_of_rollback(with_old) == FAILED and tried == [("p", old, ["p"])]
    assert not bench.admission(overrule=True).refusal_of_rollback(with_old)


def test_a_dsh_counts_as_running_on_its_own_profile_until_its_worker_is_killed(app):
    code = "from dsh_reins.dsh.home import Home; from dsh_reins.plugins import presence; import sys; "
    code += "presence.announce(Home.find(sys.argv[1]), 'web'); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, app.home.path], **pipes) as worker:
        worker.stdout.readline()
        assert presence.is_running(app.home, "web") and not presence.is_running(app.home, "other")
        worker.kill()
    assert not presence.is_running(app.home, "web")


def test_an_overrule_lasts_while_dsh_goes_through_its_mirrors_and_no_longer(monkeypatch):
    seen = []

    def drive(_, job):
        seen.append(job.request.overruled)
        if job.request.registry == "down":
            return Result("failed", CRASHED, pnpm_output="ETIMEDOUT")
        return Result("done", CRASHED) if job.request.overruled else Result("refused", CRASHED, signature="boom")

    monkeypatch.setattr(Jobs, "_drive", drive)
    monkeypatch.setattr("dsh_reins.plugins.jobs.publish", lambda *_: None)
    jobs = Jobs(None)
    jobs.run(Request("install", "p"), "first")
    jobs.overrule("first", repeat=False)
    for registry in ("down", "mirror", "mirror"):
        jobs.run(Request("install", "p", registry=registry))
    assert seen == ["", "boom", "boom", ""]
