"""A home that commit c774e16 wrote opens whole. `write_home.py` tells what is in it.

When a stored format changes, write a migration. The archive and the facts asserted here stay as they are.
"""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from dsh_reins.app import App
from dsh_reins.cli import root
from dsh_reins.demo.stage import Stage
from dsh_reins.dsh.scripted import ScriptedModel, bash
from tests.upgrade.archive import unpack

STANDING = [
    "Never commit without asking me.",
    "Always use four spaces.",
    "不要删除日志文件。",
    "Never push to main.",
    "Never install dependencies.",
]
DROPPED = "Do not touch the vendor folder."


class OldHome(Stage):
    def __init__(self, folder, model):
        unpack(Path(__file__).with_name("c774e16.tar.xz"), folder / "user")
        super().__init__(folder, model)
        self.ids = json.loads((self.user_home / "sessions.json").read_text())
        self.first, self.second, self.third = self.ids["chain"]

    def reins(self, *args, status=0):
        result = CliRunner().invoke(root, list(map(str, args)), env=self.env, catch_exceptions=False)
        assert status is None or result.exit_code == status, result.output
        return result.stdout

    def json(self, *args, status=0):
        return json.loads(self.reins(*args, "--json", status=status))


@pytest.fixture
def old(tmp_path, model):
    return OldHome(tmp_path, model)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """Today's Reins, installed into the old home and running."""
    with ScriptedModel() as model:
        home = OldHome(tmp_path_factory.mktemp("old"), model)
        home.install()
        with home.web() as web:
            yield web


def test_rules_keep_the_users_edits(old):
    view = old.json("rules", old.third)
    assert sorted(rule["text"] for rule in view["rules"]) == sorted(STANDING)
    assert [rule["text"] for rule in view["ended"]] == [DROPPED]
    assert [rule["text"] for rule in old.json("rules", old.ids["alone"])["rules"]] == ["Do not edit the README."]


def test_the_chain_keeps_its_generations_and_briefs(old):
    listed = old.reins("handoff", "list", "--json")
    assert listed.index(old.first) < listed.index(old.second) < listed.index(old.third)
    brief = old.reins("handoff", "show", old.second)
    assert "Finish the notes" in brief and "Always use four spaces." in brief


def test_the_audit_keeps_each_decision(old):
    rows = old.json("review", "log", old.third)["decisions"]
    assert [(row["action"], row["verdict"], row["by"], row["rule"]) for row in rows[:7]] == [
        ("说明.md", "allow", "rules", "workspace-write"),
        ("frobnicate build", "allow", "model", "unknown-program"),
        ("quuxify sync", "allow", "model", "unknown-program"),
        ("git commit -m work", "deny", "model", "standing-rule"),
        ("grep -r x ~", "deny", "guard", "wide-search"),
        ("make deploy", "deny", "rules", "user-deny"),
        ("说明.md", "allow", "rules", "read-only"),
    ]
    assert [row["session"] for row in rows] == [old.first] * 6 + [old.ids["aside"]] + [old.second] * 7
    assert "The user said not to commit." in rows[3]["reason"]


def test_settings_still_hold(old):
    def verdict(command):
        return old.json("review", "check", command, "--shell", "bash", "--workspace", old.workspace, status=None)

    assert "Deploys go through CI." in verdict("make deploy")["reason"]
    assert verdict("quuxify sync")["verdict"] == "allow"
    assert verdict("frobnicate build")["verdict"] == "review"
    assert verdict(f"grep -r x {old.user_home}/datasets")["verdict"] != "deny"


def test_the_logs_alone_give_each_aside_its_parent(old):
    def parents():
        app = App(old.home)
        with closing(app.store):
            return [app.lineage.aside_parent(old.ids[name]) for name in ("aside", "archived")]

    recorded = parents()
    assert set(recorded) <= set(old.ids["chain"])
    shutil.rmtree(old.home.reins)
    assert parents() == recorded


def test_plugins_keep_their_checks_and_what_was_set_aside(old):
    listed = old.json("plugins", "list")
    health = {plugin["name"]: plugin["health"] for plugin in listed["plugins"]}
    assert health == {"kept-plugin": "ok", "crashing-plugin": "set-aside"}
    assert "process.exit" in listed["set_aside"][0]["cause"]


def test_every_snapshot_can_be_rolled_back_to(old):
    snapshots = old.json("plugins", "snapshots")["snapshots"]
    assert [(each["id"], each["reason"], each["subject"]) for each in snapshots] == [
        (4, "aside", "crashing-plugin"),
        (3, "remove", "removed-plugin"),
        (2, "add", "removed-plugin"),
        (1, "add", "kept-plugin"),
    ]
    held = {1: [], 2: ["kept-plugin"], 3: ["kept-plugin", "removed-plugin"], 4: ["kept-plugin"]}
    for number, names in held.items():
        old.reins("plugins", "rollback", number, "--yes")
        notes = old.home.profile("web").glob("node_modules/*/说明.txt")
        assert sorted(path.read_text() for path in notes) == names


def test_asides_keep_their_titles_and_answers(running):
    old = running.stage
    listed = {row["id"]: row for row in running.api.reins("aside.listed", session=old.third)}
    assert listed[old.ids["aside"]]["title"] == "About the notes"
    assert [listed[old.ids[name]]["archived"] for name in ("aside", "archived")] == [False, True]
    assert running.api.reins("aside.thread", aside=old.ids["aside"])["answer"] == "The notes are a draft."


def test_allowances_and_rules_still_decide_calls(running):
    old = running.stage
    status = running.api.command(old.third, "/reins")["text"]
    assert "frobnicate" in status and str(old.user_home / "archive") in status

    old.model.side = json.dumps({"verdict": "deny", "reason": "The reviewer was asked."})
    allowed, commit = running.play(old.third, bash("frobnicate build"), bash("git commit -m work"))
    assert "command not found" in allowed
    assert "The reviewer was asked." in commit and STANDING[0] in commit


def test_nothing_in_it_is_reported_as_damaged(running):
    running.stage.reins("sessions", "check")
    assert [row for row in running.api.reins("reins.health") if row["state"] == "fail" and row["id"] != "sandbox"] == []
