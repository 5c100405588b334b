"""Keeping and undoing with no shell, no links and no git, so that it runs on every OS."""

import os
import shutil
import stat
import sys

import pytest

from dsh_reins.checkpoints import blame
from tests.checkpoints.support import tree, write

START = {"report.md": "mine\r\n", "笔记/深/only.txt": "1", "run.bat": "2", "becomes folder": "3", ".git/HEAD": "main"}


def act(agent, change, **options):
    with agent.turn():
        call = agent.begin("change", **options)
        change()
        return agent.end(call)


def test_damage_is_taken_back_and_done_again(agent, agents, root):
    def damage():
        shutil.rmtree(root / "笔记")
        shutil.rmtree(root / ".git")
        (root / "becomes folder").unlink()
        (root / "run.bat").rename(root / "RUN.bat")
        write(root, {"report.md": "generated", "becomes folder/a": "4", "new/read-only": "5"})
        for name in ("report.md", "new/read-only"):
            (root / name).chmod(stat.S_IREAD)

    write(root, START)
    (root / "empty").mkdir()
    before = tree(root)
    assert "only.txt" in act(agent, damage)
    damaged = tree(root)
    agents().undo()
    assert tree(root) == before
    agent.undo("undo")
    assert tree(root) == damaged


def test_a_later_edit_is_kept(agent, root):
    write(root, START)
    act(agent, lambda: write(root, {"report.md": "generated", "笔记/深/only.txt": ""}))
    write(root, {"report.md": "rewritten by hand"})
    assert agent.undo() == {"report.md": "keep", "笔记/深/only.txt": "revert"}
    assert (root / "report.md").read_text() == "rewritten by hand"


def test_a_file_tool_that_spells_a_name_in_another_case_is_still_its_author(agent, root, monkeypatch):
    monkeypatch.setattr(blame, "_IGNORES_CASE", True)
    write(root, {"Café.md": "mine"})
    act(agent, lambda: write(root, {"Café.md": "generated"}), tool="write", names=["cafe\u0301.MD"])
    assert agent.undo() == {"Café.md": "revert"}


def test_staged_work_that_a_script_deletes_comes_back(agent, root):
    write(root, {".git/HEAD": "main", ".git/index": "staged"})
    act(agent, (root / ".git/index").unlink)
    assert agent.undo() == {".git": "revert"} and (root / ".git/index").read_text() == "staged"


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks open files")
def test_a_file_that_a_program_holds_open_is_reported_and_stays(agent, root):
    write(root, {"a": "mine"})
    act(agent, lambda: write(root, {"a": "generated"}))
    with open(root / "a"):
        assert [row.path for row in agent.checkpoints.undo(agent.request()).files if row.failed] == ["a"]
    assert os.listdir(root) == ["a"] and agent.undo() == {"a": "revert"}
