"""Killed at any step, a handoff finishes or rolls back, with no prompt lost and no twin session."""

import json
import random
import threading
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import psutil
import pytest

from benchmarks.running import worker_of
from dsh_reins.app import App
from dsh_reins.demo.stage import Stage, until
from dsh_reins.dsh import logs
from dsh_reins.dsh.scripted import Reply, ScriptedModel
from dsh_reins.setup.install import install
from tests.handoff.support import FULL, brief_of, chain, hand_off, idle, messages, reporting, requests_of, successor
from tests.handoff.support_stalling import manifest_with

STEPS = [
    *("before begin", "before create", "after create", "after readBack"),
    *("after place", "after schedules", "after carryOn", "before link", "after archive"),
]
SEED = 1
"""Deals the steps between killing the worker and killing DSH. Both always get each side of the commit point."""
COMMIT = ["before create", "after create"]
DEALT = random.Random(SEED).sample([step for step in STEPS if step not in COMMIT], len(STEPS) - len(COMMIT))


class Rig:
    """One home for the module. The DSH that recovers from one test's kill serves the next test."""

    def __init__(self, stage):
        self.stage, self.orders = stage, stage.root / "orders"
        self.orders.mkdir()
        install(stage.home, "web", stage.runtime, manifest_with(self.orders))
        self.running = ExitStack()
        self.restart()

    def restart(self):
        self.running.close()
        plugin = Path(__file__).with_name("support_stalling.mjs").as_uri()
        row = {"id": "stalling", "name": plugin, "config": {"folder": str(self.orders)}}
        self.web = self.running.enter_context(self.stage.web(rows=[{"insert": [row]}]))


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with ScriptedModel() as model:
        made = Rig(Stage(tmp_path_factory.mktemp("faults"), model))
        with made.running:
            yield made


def kill_worker(web):
    worker = worker_of(web)
    worker.kill()
    until(lambda: not worker.is_running())


def stalled_at(web, orders, step):
    """A full session that is stuck at this step of its move, with a claimed prompt."""
    source = web.session()
    web.play(source, reporting(FULL, "Full."))
    (orders / source).write_text(step)
    web.api.prompt(source, "The claimed prompt.")
    until((orders / f"{source}.reached").exists)
    return source


def is_queued(web, session, text):
    return any(text in str(event.data) for event in web.stage.events(session, "agent/inbox/spliced"))


def stalled(web, orders, steps):
    """One full session for each step, stuck there with a claimed prompt and a queued one."""
    sources = []
    for step in steps:
        source = stalled_at(web, orders, step)
        web.api.prompt(source, "The queued prompt.")
        until(partial(is_queued, web, source, "The queued prompt."))
        sources.append(source)
    return sources


def assert_each_moved_once(web, sources):
    for source in sources:
        target = successor(web, source)
        until(lambda: len(messages(web.stage, target, "user")) >= 2)  # noqa: B023
        assert messages(web.stage, target, "user") == ["The claimed prompt.", "The queued prompt."]
        assert len(messages(web.stage, source, "user")) == 1
    parents = [logs.header(log).parent_session for log in logs.all_logs(web.stage.home)]
    assert sorted(parent for parent in parents if parent in sources) == sorted(sources)
    until(lambda: not App(web.stage.home).handoff.unfinished())  # The journal is written after the prompts move.


def test_the_worker_is_killed_mid_move_and_a_second_dsh_leaves_its_moves_alone(rig):
    sources = stalled(rig.web, rig.orders, COMMIT + DEALT[:3])
    with rig.stage.web() as second:
        second.play(second.session(), "Hello.")
        assert [chain(second, source)[1]["state"] for source in sources[:2]] == ["unfinished"] * 2
    assert App(rig.stage.home).handoff.unfinished() == []
    kill_worker(rig.web)
    assert_each_moved_once(rig.web, sources)


@pytest.mark.parametrize(("how", "steps"), [("kill", COMMIT + DEALT[3:]), ("terminate", COMMIT)])
def test_dsh_is_ended_mid_move(rig, how, steps):
    sources = stalled(rig.web, rig.orders, steps)
    unrecorded = stalled_at(rig.web, rig.orders, "before journal")
    until(lambda: len(rig.stage.events(unrecorded, "agent/inbox/spliced")) == 4)  # Two prompts, each sent and claimed.
    worker = worker_of(rig.web)
    getattr(worker.parent(), how)()
    rig.web.process.wait(60)
    until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    until(lambda: App(rig.stage.home).handoff.unfinished())
    rig.restart()
    rig.web.api.prompt(unrecorded, "The queued prompt.")
    assert_each_moved_once(rig.web, [*sources, unrecorded])


def test_one_sessions_handoff_does_not_wait_for_anothers(rig):
    web, slow, quick = rig.web, rig.web.session(), rig.web.session()
    web.play(slow, reporting(FULL, "Full."))
    web.play(quick, "Hello.")
    order = rig.orders / f"{slow}.slow"
    order.touch()
    web.api.prompt(slow, "Go on.")
    until((rig.orders / f"{slow}.slow.reached").exists)
    hand_off(web, quick)
    assert chain(web, slow)[1]["state"] == "unfinished"
    order.unlink()
    idle(web, successor(web, slow), 2)


def test_a_stop_during_a_move_cancels_the_prompt_and_keeps_it_on_record(rig, monkeypatch):
    web, asked, go = rig.web, threading.Event(), threading.Event()
    source = web.session()
    web.play(source, reporting(FULL, "Full."))

    def slow_notes(request):
        return asked.set() or Reply("Notes.", hold=go) if "notes" in request.system else "-"

    monkeypatch.setattr(rig.stage.model, "side", slow_notes)
    web.api.prompt(source, "Sent before the stop.")
    until(asked.is_set)
    web.api.call("session/cancel", request={"sessionId": source})
    until(lambda: len(chain(web, source)) == 1)
    go.set()
    web.api.prompt(source, "Sent after the stop.")
    target = successor(web, source)
    idle(web, target, 2)
    assert messages(rig.stage, source, "user")[-1] == "Sent before the stop."
    assert messages(rig.stage, target, "user") == ["Sent after the stop."]
    assert "Sent before the stop." in brief_of(rig.stage, target)


@pytest.mark.parametrize("step", ["after create", "after schedules"])
def test_a_stop_after_the_new_session_exists_leaves_it_idle(rig, step):
    web = rig.web
    source = stalled_at(web, rig.orders, step)
    web.api.call("session/cancel", request={"sessionId": source})
    until(lambda: len(rig.stage.events(source, "turn/end")) == 2)
    kill_worker(web)  # Its thread would stay stuck.
    target = successor(web, source)
    assert requests_of(rig.stage, target) == []
    web.play(target, "Corrected.", saying="No, the other one.")
    assert messages(rig.stage, target, "user") == ["The claimed prompt.", "No, the other one."]
    assert len(requests_of(rig.stage, target)) == 1


def test_a_silent_worker_loses_no_prompt(rig):
    web, source = rig.web, rig.web.session()
    web.play(source, reporting(FULL, "Full."))
    worker_of(web).suspend()
    web.api.prompt(source, "Sent to a silent worker.")
    target = successor(web, source)
    idle(web, target, 2)
    assert messages(rig.stage, target, "user") == ["Sent to a silent worker."]


def test_a_damaged_state_file_or_switching_reins_off_loses_no_prompt(rig):
    """Last on the rig, which it spoils."""
    web, damaged, held = rig.web, rig.web.session(), rig.web.session()
    web.play(held, reporting(FULL, "Full."))
    worker_of(web).suspend()  # Or it might write over the damage, or die of it, first.
    for path in rig.stage.home.reins.glob("state.db*"):
        path.write_bytes(b"not a database" * 100)
    kill_worker(web)
    web.play(damaged, reporting(FULL, "Full."))
    web.play(damaged, "Fine.", saying="Sent with no state file.")
    assert "Sent with no state file." in requests_of(rig.stage, damaged)[-1].text

    worker_of(web).suspend()
    web.api.prompt(held, "Sent as Reins goes.")
    web.api.call("pluginManager/setBundleEnabled", name="dsh-reins", enabled=False)
    idle(web, held, 2)
    assert messages(rig.stage, held, "user")[-1] == "Sent as Reins goes."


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
