"""Finding culprits, by hand and in `reins up`."""

import json
import random
import socket
import sys
from contextlib import closing, contextmanager
from itertools import combinations

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from dsh_reins.app import App
from dsh_reins.cli.plugins import command
from dsh_reins.demo.stage import until
from dsh_reins.dsh.launch import DshProcess, url_in
from dsh_reins.dsh.profile import read_package
from dsh_reins.dsh.runtime import Runtime
from dsh_reins.dsh.web import WebApi
from dsh_reins.plugins import bisection
from dsh_reins.plugins.records import Records
from dsh_reins.plugins.search import smallest_failing
from dsh_reins.plugins.trial.browser import find_browser
from dsh_reins.plugins.trial.lab import Lab, Part
from dsh_reins.plugins.trial.record import Observation, Page, Row, Start
from tests.plugins.support import contents, installed, plugin, profile, settings

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


@given(st.sets(st.integers(0, 15), min_size=1, max_size=3), st.none() | st.integers(0, 15))
def test_the_search_finds_exactly_those_that_fail_together(guilty, suspect):
    assert set(smallest_failing(range(16), lambda some: guilty <= set(some), suspect)) == guilty


def test_a_failure_that_does_not_repeat_blames_nobody():
    assert smallest_failing(range(16), lambda some: False) == []


@pytest.mark.slow
def test_bisect_finds_a_plugin_and_a_patch_row_that_fail_only_together(app, monkeypatch):
    observe = Lab.observe  # Real starts, without the turn and the restart that would follow each one that passes.
    monkeypatch.setattr(Lab, "observe", lambda lab, without, steps, patience: observe(lab, without, (), patience))
    folder = profile(app.home, "- {id: picky, config: {mode: 2}}\n")
    installed(folder, "picky", "export function apply(_, config) { if (config?.mode) process.exit(4) }")
    before = contents(folder)
    result = CliRunner().invoke(command, ["bisect", "--json", "--yes", "--home", str(app.home.path)])
    done = json.loads(result.stdout)
    assert result.exit_code == 1
    assert done["culprits"] == ["picky"] and [(row["index"], row["id"]) for row in done["rows"]] == [(0, "picky")]
    assert contents(folder) == before


@contextmanager
def rescuing(stage, last_words, **env):
    """`reins up`, once it has said this and then started DSH again. The URLs before that are of no use."""
    args = ["up", "--no-open", "--port", "0", "--dsh", *stage.runtime.argv]
    with DshProcess(Runtime((sys.executable, "-m", "dsh_reins")), args, env=stage.env | env) as process:

        def url():
            assert process.returncode is None, process.output
            return next(filter(None, map(url_in, process.output.partition(last_words)[2].splitlines())), None)

        assert WebApi(until(url, 280)).create(cwd=str(stage.workspace))
        yield process.output


@posix
@pytest.mark.skipif(not find_browser(), reason="needs Chrome, Edge or Chromium")
def test_up_mends_a_file_and_sets_aside_a_crash_and_then_a_blank_page(stage, reins):
    folder = profile(stage.home, "")
    installed(folder, "blank", client="return { apply() { throw new Error('no') } }")
    installed(folder, "fatal", "export function apply() { process.exit(0) }")
    with rescuing(stage, "reins plugins restore blank") as said:
        assert "is empty" in said and "Set aside the plugin fatal" in said and "page does not load" in said
    assert not {"blank", "fatal"} & {*read_package(folder).bundles}
    assert "stays set aside" in reins("plugins", "restore", "fatal", "--yes", status=1).stdout
    assert "fatal" not in read_package(folder).bundles


@posix
def test_up_sets_aside_a_plugin_that_hangs(stage):
    folder = profile(stage.home)
    installed(folder, "stuck", "export const apply = () => new Promise(() => {})")
    settings(stage.home, patience=0.1)
    with closing(App(stage.home).store) as store:
        Records(store).remember("start web", 0.1)
    with rescuing(stage, "reins plugins restore stuck") as said:
        assert "taking too long" in said and "stuck was still loading" in said
    assert "stuck" not in read_package(folder).bundles


UP = Start(1, True, None, "")


def rescue_where(app, monkeypatch, behaviour):
    """A rescue whose trials are played by `behaviour(plugins that are on, patience)`, since real hangs take minutes."""
    folder = profile(app.home)
    installed(folder, "a", client="return {}")
    installed(folder, "b")

    def observe(self, without, steps, patience):
        return behaviour({name for name in read_package(folder).bundles[2:] if Part(name) not in without}, patience)

    monkeypatch.setattr(Lab, "observe", observe)
    monkeypatch.setattr("dsh_reins.plugins.rescue.WebApi", lambda url, timeout: None)
    said = []
    runtime = Runtime((sys.executable,), "0")
    return app.plugins.rescue("web", runtime, [], said.append), lambda: read_package(folder).bundles[2:]


def needs(seconds):
    hung = Start(23, False, None, "", (Row("b", "b", "loading"),))
    return lambda on, patience: Observation(hung if "b" in on and patience < seconds else UP)


def test_a_slow_start_is_not_a_hang(app, monkeypatch):
    rescue, bundles = rescue_where(app, monkeypatch, needs(40))
    assert rescue.patience() < 40
    assert rescue.failed("", None) and bundles() == ["a", "b"] and rescue.patience() == float("inf")
    rescue.started("", 40)
    assert app.plugins.rescue("web", None, [], print).patience() > 40


def test_a_dsh_that_freezes_after_its_url_counts_as_hung(app, monkeypatch):
    frozen = Start(1, True, None, "", stall="at apply (node_modules/b/index.js:2)")
    rescue, bundles = rescue_where(app, monkeypatch, lambda on, patience: Observation(frozen if "b" in on else UP))
    monkeypatch.setattr("dsh_reins.plugins.rescue.WebApi", WebApi)
    settings(app.home, patience=0.1)
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        assert rescue.started(f"http://127.0.0.1:{deaf.getsockname()[1]}/", 0.01)
    assert rescue.failed("", 0) and bundles() == ["a"]


def test_a_plugin_that_fails_only_in_trials_is_spared(app, monkeypatch):
    def behaviour(on, patience):
        crash = "".join(f"Error: no\n    at node_modules/{name}/index.js:1" for name in sorted(on)[:1])
        return Observation(Start(1, False, 1, "", crash=crash) if on else UP)

    rescue, bundles = rescue_where(app, monkeypatch, behaviour)
    assert rescue.failed("Error: no\n    at file:///home/profiles/web/node_modules/b/index.js:1", 1)
    assert bundles() == ["a"]


def test_nothing_is_set_aside_when_the_baseline_fails_too(app, monkeypatch):
    rescue, bundles = rescue_where(app, monkeypatch, lambda on, patience: Observation(Start(1, False, 1, "no")))
    assert not rescue.failed("", 1) and bundles() == ["a", "b"]


def test_a_blank_page_is_set_aside_and_a_row_that_merely_fails_is_not(app, monkeypatch):
    monkeypatch.setattr("dsh_reins.plugins.trial.browser.find_browser", lambda: "chromium")

    def behaviour(on, patience):
        start = Start(1, True, None, "", (Row("b", "b", "failed"),) * ("b" in on))
        return Observation(start, page=Page("failed" if "a" in on else "ok"))

    rescue, bundles = rescue_where(app, monkeypatch, behaviour)
    assert rescue.started("", 1) and rescue.failed("", 0) and bundles() == ["b"]
    assert not rescue.started("", 1)


SIXTEEN = [f"p{number}" for number in range(16)]


@pytest.fixture
def search(app, monkeypatch):
    """Bisects sixteen plugins, where `crash(those that are on)` gives an error or None. Also gives the trials."""
    folder = profile(app.home)
    for name in SIXTEEN:
        installed(folder, name)
    lab = app.plugins.lab("web", Runtime((sys.executable,), "0"), lambda step: None)
    monkeypatch.setattr(lab, "baseline", lambda without, steps: Observation(UP))

    def run(crash):
        trials = []

        def observe(without, steps, patience):
            trials.append(on := set(SIXTEEN) - {part.name for part in without})
            return Observation(UP if (error := crash(on)) is None else Start(1, False, 1, "", crash=error))

        monkeypatch.setattr(lab, "observe", observe)
        findings = bisection.Bisection(lab, ()).run().findings
        return {frozenset(part.name for part in each.parts) for each in findings}, trials

    return run


def thrown_in(name):
    return f"Error: no\n    at node_modules/{name}/index.js:1"


def test_one_of_sixteen_takes_six_trials_in_all_or_three_if_it_is_named(search):
    for name in SIXTEEN:
        for error, most in (("", 6), (thrown_in(name), 3)):
            found, trials = search(lambda on, name=name, error=error: error if name in on else None)
            assert found == {frozenset([name])} and len(trials) <= most
            assert sum(name in on for on in trials) >= 2
            assert set().union(*(on for on in trials if name not in on)) == set(SIXTEEN) - {name}
    assert search(lambda on: None) == (set(), [set(SIXTEEN)])


def test_any_two_are_found_whether_they_fail_together_or_each_alone(search):
    for one, other in random.Random(7).sample(list(combinations(SIXTEEN, 2)), 30):
        pair = frozenset([one, other])
        for error in ("", thrown_in(one)):
            assert search(lambda on, pair=pair, error=error: error if pair <= on else None)[0] == {pair}
        assert search(lambda on, pair=pair: "" if pair & on else None)[0] == {frozenset([one]), frozenset([other])}


def test_a_crash_that_another_part_keeps_from_happening_is_not_blamed(search):
    def crash(on):
        return thrown_in("p1") if "p1" in on and "p15" not in on else "" if "p9" in on else None

    assert search(crash)[0] == {frozenset(["p9"])}


@pytest.mark.parametrize(
    "unlucky",
    [Observation(Start(1, True, None, "", stall="?")), Observation(UP, restart=UP, reopen="timed out")],
)
def test_a_baseline_that_stalled_or_did_not_reopen_is_made_again(app, monkeypatch, unlucky):
    profile(app.home)
    seen = iter([unlucky, fine := Observation(UP, restart=UP)])
    monkeypatch.setattr(Lab, "observe", lambda *_: next(seen))
    lab = app.plugins.lab("web", Runtime((sys.executable,), "0"), lambda step: None)
    assert [lab.baseline([], ("turn", "restart")) for _ in range(3)] == [unlucky, fine, fine]


def test_a_baseline_from_before_an_install_still_serves(app, monkeypatch):
    folder = profile(app.home)
    monkeypatch.setattr(Lab, "observe", lambda *_: Observation(UP))
    lab = app.plugins.lab("web", Runtime((sys.executable,), "0"), lambda step: None)
    lab.baseline([], ())
    installed(folder, "a", dependencies={"library": "1"})
    plugin(folder / "node_modules", "library")
    lab.baseline([Part("a")], ())
    installed(folder, "off", on=False)
    lab.baseline([Part("a")], ())
    lab.adopt((), (), Observation(UP), "off")
    package = read_package(folder)
    package.bundles.append("off")
    package.save()
    lab.baseline([], ())
    assert lab.baselines == 1
    lab.baseline([Part("a"), Part("off")], ())
    assert lab.baselines == 1
    plugin(folder / "node_modules", "@deepseek-ai/dsh-tools")
    lab.baseline([Part("a"), Part("off")], ())
    assert lab.baselines == 2


@pytest.mark.parametrize(
    ("first", "left"), [("dsh: fatal uncaught exception: Error: late", ["a"]), ("Error: logged", ["a", "b"])]
)
def test_after_a_later_crash_only_a_fatal_stack_that_names_a_plugin_sets_it_aside(app, monkeypatch, first, left):
    rescue, on = rescue_where(app, monkeypatch, None)
    file = app.home.profile("web") / "node_modules/b/index.js"
    rescue.crashed(f"{first}\n    at Timeout._onTimeout ({file.as_uri()}:3:9)\n    at node:internal/timers:1:1")
    assert on() == left
