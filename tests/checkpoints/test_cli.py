"""`reins changes` and `reins undo`, with no DSH running."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from dsh_reins.app import App
from tests.checkpoints.support import Agent, write


@pytest.fixture
def agent(stage):
    write(stage.workspace, {"src/a.txt": "one\n", "报告.md": "mine\n"})
    made = Agent(stage.home.path, stage.workspace)
    yield made
    made.checkpoints.folders.close()


def test_changes_are_listed_and_taken_back_only_with_consent(agent, reins, stage):
    assert json.loads(reins("changes", "--json").stdout)["changes"] == []
    agent.does("echo two > src/a.txt; printf x > $'\\xff\\e[31m'")
    agent.does("rm 报告.md")
    rows = json.loads(reins("changes", "s", "--json").stdout)["changes"]
    assert [(row["turn"], row["path"], row["kind"], row["lost"]) for row in rows] == [
        (1, "\\xff\x1b[31m", "created", False),
        (1, "src/a.txt", "modified", False),
        (2, "报告.md", "deleted", True),
    ]
    shown = reins("changes", "--diff").stdout
    assert "-one\n+two\n" in shown and "\x1b" not in shown
    assert "restore   报告.md" in reins("undo", status=1).stdout and not (stage.workspace / "报告.md").exists()
    done = json.loads(reins("undo", "--yes", "--json").stdout)
    assert (stage.workspace / "报告.md").read_text() == "mine\n"
    reins("undo", "s", "--call", done["undo"], "--yes")
    assert not (stage.workspace / "报告.md").exists()
    assert "只能选一个" in reins("undo", "--all", "--turn", 1, status=2, env={"LC_ALL": "zh_CN.UTF-8"}).stderr
    assert "nobody" in reins("undo", "nobody", status=2).stderr


def test_a_terminal_is_asked_about_a_file_that_both_changed(agent, reins, stage):
    agent.does("echo two > src/a.txt; rm 报告.md")
    write(stage.workspace, {"src/a.txt": "three\n"})
    assert "--overwrite" in reins("undo", "--path", "src", "--yes", status=1).stdout
    user, terminal = os.openpty()
    os.write(user, b"y\ny\n")
    argv = [sys.executable, "-m", "dsh_reins", "undo", "--path", "a.txt"]
    done = subprocess.run(
        argv, stdin=terminal, capture_output=True, env=stage.env, cwd=stage.workspace / "src", check=True
    )
    os.close(user)
    os.close(terminal)
    assert b"Take back src/a.txt all the same?" in done.stderr
    assert (stage.workspace / "src/a.txt").read_text() == "one\n" and not (stage.workspace / "报告.md").exists()


def test_each_command_that_status_prints_deals_with_its_own_item(agent, reins, stage):
    def commands():
        items = json.loads(reins("status", "--json").stdout)["attention"]
        return [[shlex.split(action["command"]) for action in item["actions"]] for item in items]

    agent.does("rm src/a.txt")
    agent.does("rm 报告.md")
    (restore, _), (_, dismiss) = newer, _ = commands()
    assert "报告.md" not in reins(*dismiss).stdout and commands() == [newer]
    reins(*restore, "--yes")
    assert commands() == [] and (stage.workspace / "报告.md").exists()


def test_the_session_that_the_user_went_back_to_is_the_one_that_is_meant(agent, reins, stage):
    agent.does("rm 报告.md")
    lineage = App(stage.home).lineage
    lineage.add_generation("s", "next")
    for current in ("next", "s"):
        lineage.make_current(current)
        assert json.loads(reins("changes", "--json").stdout)["session"] == current
        assert [item.session for item in agent.changes.attention()] == [current]
