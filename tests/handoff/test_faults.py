"""Killed at any step, a handoff finishes or rolls back, with no prompt lost and no twin session."""

import json
import threading

import psutil
import pytest

from dsh_reins.app import App
from dsh_reins.demo.stage import until
from dsh_reins.dsh import logs
from dsh_reins.dsh.scripted import Reply
from dsh_reins.setup.install import install
from tests.handoff.support import FULL, chain, hand_off, idle, messages, reporting, requests_of, successor
from tests.handoff.support_stalling import manifest_with

STEPS = [
    *("before begin", "before create", "after create", "after readBack"),
    *("after place", "after schedules", "after carryOn", "before retire", "after retire"),
]


@pytest.fixture
def orders(stage):
    folder = stage.root / "orders"
    folder.mkdir()
    install(stage.home, "web", stage.runtime, manifest_with(folder))
    return folder


def worker_of(web):
    children = psutil.Process(web.process.pid).children(recursive=True)
    return next(child for child in children if "-S" in child.cmdline())


def kill_worker(web):
    worker = worker_of(web)
    worker.kill()
    until(lambda: not worker.is_running())


def stalled(web, orders, steps=STEPS):
    """One full session for each step, stuck there with a claimed prompt and a queued one."""
    sources = []
    for step in steps:
        source = web.session()
        web.play(source, reporting(FULL, "Full."))
        (orders / source).write_text(step)
        web.api.prompt(source, "The claimed prompt.")
        until((orders / f"{source}.reached").exists)
        web.api.prompt(source, "The queued prompt.")
        until(lambda: "The queued prompt." in str(web.stage.events(source, "agent/inbox/spliced")))  # noqa: B023
        sources.append(source)
    return sources


def assert_each_moved_once(web, sources):
    for source in sources:
        target = successor(web, source)
        until(lambda: len(messages(web.stage, target, "user")) >= 2)  # noqa: B023
        assert messages(web.stage, target, "user") == ["The claimed prompt.", "The queued prompt."]
        assert len(messages(web.stage, source, "user")) == 1
    parents = [logs.header(log).parent_session for log in logs.all_logs(web.stage.home)]
    assert sorted(filter(None, parents)) == sorted(sources)
    assert App(web.stage.home).handoff.unfinished() == []


def test_the_worker_is_killed_at_each_step_and_a_second_dsh_leaves_its_moves_alone(stage, orders):
    with stage.web() as web:
        sources = stalled(web, orders)
        with stage.web() as second:
            second.play(second.session(), "Hello.")
            assert [chain(second, source)[1]["state"] for source in sources[:3]] == ["unfinished"] * 3
        assert App(stage.home).handoff.unfinished() == []
        kill_worker(web)
        assert_each_moved_once(web, sources)


@pytest.mark.parametrize("how", ["kill", "terminate"])
def test_dsh_is_ended_at_each_step(stage, orders, how):
    with stage.web() as web:
        sources = stalled(web, orders, STEPS if how == "kill" else STEPS[1:3])
        worker = worker_of(web)
        getattr(worker.parent(), how)()
        web.process.wait(60)
        until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    until(lambda: App(stage.home).handoff.unfinished())
    with stage.web() as web:
        assert_each_moved_once(web, sources)


def test_a_stop_a_silent_worker_or_a_damaged_state_file_loses_no_prompt(stage):
    stage.install()
    with stage.web() as web:
        stopped, asked, go = web.session(), threading.Event(), threading.Event()
        web.play(stopped, reporting(FULL, "Full."))
        stage.model.side = lambda request: asked.set() or Reply("Notes.", hold=go) if "notes" in request.system else "-"
        web.api.prompt(stopped, "Sent before the stop.")
        until(asked.is_set)
        web.api.call("session/cancel", request={"sessionId": stopped})
        until(lambda: len(chain(web, stopped)) == 1)
        go.set()
        web.api.prompt(stopped, "Sent after the stop.")
        target = successor(web, stopped)
        idle(web, target, 3)
        assert messages(stage, target, "user") == ["Sent before the stop.", "Sent after the stop."]

        silent = web.session()
        web.play(silent, reporting(FULL, "Full."))
        worker_of(web).suspend()
        web.api.prompt(silent, "Sent to a silent worker.")
        silent = successor(web, silent)
        idle(web, silent, 2)
        assert messages(stage, silent, "user") == ["Sent to a silent worker."]

        for path in stage.home.reins.glob("state.db*"):
            path.write_bytes(b"not a database" * 100)
        kill_worker(web)
        web.play(silent, reporting(FULL, "Still full."))
        web.play(silent, "Fine.", saying="Sent with no state file.")
        assert "Sent with no state file." in requests_of(stage, silent)[-1].text


def test_a_huge_turn_in_a_small_window_moves_once_and_every_session_opens_in_stock_dsh(stage, reins):
    stage.install()
    small = {"models": [{"id": "deepseek-flash", "contextWindow": 32_000, "maxTokens": 4000}]}
    with stage.web(rows=[{"id": "llm-deepseek", "config": small}]) as web:
        first = web.session()
        web.play(first, reporting(30_000, "A long answer. " * 8000))
        web.api.prompt(first, stage.model.on("Go on.", "Short."))
        second = successor(web, first)
        idle(web, second, 2)
        for _ in range(2):
            web.play(second, "Short.")
        assert len(chain(web, first)) == 2
        third = hand_off(web, second)
        fourth = hand_off(web, third)  # Before any request has told it the model's window.
    trigger = (32_000 - 4000) * 0.8 * 0.875
    for session in (second, third, fourth):
        assert len(messages(stage, session, "plugin:reins")[0].encode()) / 3 <= trigger / 4
    reins("uninstall", "--yes")
    registry = stage.home.path / "storages" / "workspace.json"
    stored = json.loads(registry.read_text())
    stored["global"]["archivedSessionIds"] = []  # An archived session opens, but takes no turn.
    registry.write_text(json.dumps(stored))
    with stage.web() as stock:
        for session in (first, second, third, fourth):
            assert stock.send(session, "Are you there?")[-1].data["reason"] == {"kind": "completed"}
            assert "handoff" not in [tool["name"] for tool in requests_of(stage, session)[-1].body["tools"]]
        assert "Handoff brief" in requests_of(stage, third)[-1].text
