"""Changes to a protected path, under the real checkpoints and with no DSH."""

import itertools
import json
import shlex

import msgspec
import pytest

from dsh_reins.app import App
from dsh_reins.call_steps import Cleared, Result
from dsh_reins.checkpoints import blame
from dsh_reins.checkpoints.undo import Request
from dsh_reins.dsh.calls import Call
from dsh_reins.effects import Effect
from tests.checkpoints.support import Listener, write
from tests.rules.support import write_log

_tickets = itertools.count(1)


@pytest.fixture
def app(stage, monkeypatch):
    monkeypatch.setattr(blame, "_LONG_CALL_SECONDS", 600)
    app = App(stage.home, Listener())
    write(stage.workspace, {"vendor/a.c": "old", "vendor/b.c": "old"})
    write_log(stage.home, "s", ["Don't touch vendor/."], cwd=str(stage.workspace))
    yield app
    app.checkpoints.folders.close()


def run(app, root, files, job="", names=(), id=""):
    """One call that writes those files. Gives what the agent is told."""
    ticket = next(_tickets)
    call = Call(tool="bash", arguments={}, ticket=ticket, call_id=id or f"c{ticket}", session="s", workspace=str(root))
    for step in (app.checkpoints, app.rules):
        step.before(Cleared(call, tuple(Effect("write", str(root / name)) for name in names)))
    write(root, files)
    return "".join(note for step in (app.checkpoints, app.rules) for note in step.after(call, Result(job)).notes)


def listed(app):
    return [item.text.render("en") for item in app.breaches.attention()]


def test_a_jobs_later_change_is_reported_once_while_it_runs_and_at_its_end(app, stage):
    root = stage.workspace
    assert run(app, root, {}, job="j1", names=["vendor/b.c"]) == ""
    write(root, {"vendor/a.c": "1", "free.txt": "1"})
    assert "vendor/a.c changed while your background job ran" in run(app, root, {})
    write(root, {"vendor/a.c": "22"})
    assert run(app, root, {}) == ""
    [doubtful] = listed(app)
    assert "If that was not you" in doubtful and "free.txt" not in doubtful

    write(root, {"vendor/b.c": "1"})
    app.checkpoints.job_ended("s", "j1", "s")
    assert listed(app)[0].startswith("The agent changed vendor/b.c") and app.link.told == listed(app)[::-1]
    [(_, news)] = app.checkpoints.begin_turn("s", 2, str(root), "")
    assert news.startswith("vendor/b.c changed")


def test_an_edit_during_a_long_command_may_be_the_users_so_one_click_does_not_take_it_back(app, stage, monkeypatch):
    monkeypatch.setattr(blame, "_LONG_CALL_SECONDS", 0)
    told = run(app, stage.workspace, {"vendor/a.c": "saved", "vendor/b.c": "built"}, names=["vendor/b.c"])
    assert "vendor/a.c changed while that call ran" in told and "That call changed vendor/b.c" in told
    actions = {item.text.key: [action.route for action in item.actions] for item in app.breaches.attention()}
    assert actions == {
        "rules.maybe_breach": ["rules.dismiss"],
        "rules.breach": ["checkpoints.take_back", "rules.dismiss"],
    }


def test_each_command_that_status_prints_deals_with_its_item(app, stage, reins):
    run(app, stage.workspace, {"vendor/a.c": "new", "free.txt": "new"})
    run(app, stage.workspace, {"vendor/b.c": "new"})
    items = json.loads(reins("status", "--json").stdout)["attention"]
    (_, dismiss), (take_back, _) = ([shlex.split(each["command"]) for each in item["actions"]] for item in items)
    reins(*take_back, "--yes")
    assert [(stage.workspace / name).read_text() for name in ("vendor/a.c", "free.txt")] == ["old", "new"]
    assert len(listed(app)) == 1
    reins(*dismiss)
    assert listed(app) == [] and "already" in reins(*dismiss, status=1).stderr


@pytest.mark.parametrize("way", ["button", "command"])
def test_the_call_that_broke_the_rule_is_taken_back_though_a_later_one_has_its_id(app, stage, reins, way):
    root = stage.workspace
    for turn, files in enumerate(({f"vendor/{n}.c": "" for n in range(11)}, {"good.txt": "new"}), 1):
        app.checkpoints.begin_turn("s", turn, str(root), "")
        run(app, root, files, id="call_0")
        app.checkpoints.end_turn("s", turn, str(root))
    [item] = app.breaches.attention()
    if way == "button":
        app.checkpoints.undo(msgspec.convert(item.actions[0].params, Request))
    else:
        reins(*shlex.split(item.actions[0].command), "--yes")
    assert (root / "good.txt").exists() and not (root / "vendor/0.c").exists()
    assert listed(app) == []
