"""Finding culprits, by hand and in `reins up`."""

import json
import socket
import sys

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from dsh_reins.cli.plugins import command
from dsh_reins.dsh.profile import read_package
from dsh_reins.dsh.runtime import Runtime
from dsh_reins.dsh.web import WebApi
from dsh_reins.plugins import bisection
from dsh_reins.plugins.search import smallest_failing
from dsh_reins.plugins.trial.lab import Lab, Part
from dsh_reins.plugins.trial.record import Observation, Page, Row, Start
from tests.plugins.support import STOCK, contents, installed, profile, settings
from tests.setup.support import up


@given(st.sets(st.integers(0, 15), min_size=1, max_size=3), st.none() | st.integers(0, 15))
def test_the_search_finds_exactly_those_that_fail_together(guilty, suspect):
    assert set(smallest_failing(range(16), lambda some: guilty <= set(some), suspect)) == guilty


@pytest.mark.parametrize("guilty", range(16))
def test_one_of_sixteen_takes_five_trials_after_the_first(guilty):
    tried = set()
    assert smallest_failing(range(16), lambda some: tried.add(tuple(some)) or guilty in some) == [guilty]
    assert len(tried) <= 5


def test_a_failure_that_does_not_repeat_blames_nobody():
    assert smallest_failing(range(16), lambda some: False) == []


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


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_up_mends_a_file_sets_a_crashing_plugin_aside_and_starts(stage, reins):
    folder = profile(stage.home, "")
    installed(folder, "calm")
    installed(folder, "fatal", "export function apply() { process.exit(0) }")
    with up(stage) as web:
        assert web.session()
        said = web.process.output
    assert "is empty" in said and "Set aside the plugin fatal" in said and "reins plugins restore fatal" in said
    assert "calm" in read_package(folder).bundles and "fatal" not in read_package(folder).bundles
    reins("plugins", "restore", "fatal")
    assert read_package(folder).bundles[:4] == [*STOCK, "calm", "fatal"]


UP = Start(1, True, None, "")


def rescue_where(app, monkeypatch, behaviour):
    """A rescue whose trials are played by `behaviour(plugins that are on, patience)`, since real hangs take minutes."""
    folder = profile(app.home)
    installed(folder, "a", client="return {}")
    installed(folder, "b")

    def observe(self, without, steps, patience):
        return behaviour({name for name in "ab" if Part(name) not in without}, patience)

    monkeypatch.setattr(Lab, "observe", observe)
    monkeypatch.setattr("dsh_reins.dsh.web.WebApi", lambda url, timeout: None)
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


def test_a_hang_is_set_aside(app, monkeypatch):
    rescue, bundles = rescue_where(app, monkeypatch, needs(float("inf")))
    assert rescue.failed("", None) and bundles() == ["a"]


def test_a_dsh_that_freezes_after_its_url_counts_as_hung(app, monkeypatch):
    frozen = Start(1, True, None, "", stall="at apply (node_modules/b/index.js:2)")
    rescue, bundles = rescue_where(app, monkeypatch, lambda on, patience: Observation(frozen if "b" in on else UP))
    monkeypatch.setattr("dsh_reins.dsh.web.WebApi", WebApi)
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


def test_two_separate_culprits_are_both_found(app, monkeypatch):
    def behaviour(on, patience):
        return Observation(
            Start(1, False, 1, "") if "b" in on else Start(1, True, None, "", (Row("a", "a", "failed"),) * ("a" in on))
        )

    rescue_where(app, monkeypatch, behaviour)
    runtime = Runtime((sys.executable,), "0")
    outcome = bisection.Bisection(app.plugins.lab("web", runtime, lambda step: None), ()).run()
    assert [finding.parts for finding in outcome.findings] == [(Part("b"),), (Part("a"),)]
