"""Who decides a call, in each mode and when our own state fails."""

import sqlite3

import pytest
from msgspec.structs import replace

from benchmarks.session_log import said, write_log
from dsh_reins.app import App
from dsh_reins.errors import BadInput
from dsh_reins.locale import Text
from tests.review.support import PUSH, Desk, failed, finished, says

FULL = "danger-full-access"
SCRIPT = "import subprocess\nsubprocess.run(['echo', '{}'])\n"


def answers(desk, *verdicts):
    desk.dsh.answers = [finished(says(verdict)) for verdict in verdicts]


@pytest.mark.parametrize("preset", ["reins", "", "read-only", "workspace-write", FULL, "custom"])
def test_the_hard_guard_holds_in_every_mode_and_asks_nobody(desk, preset):
    decision = desk.bash("grep -r secret ~", preset=preset)
    assert not decision.allow
    assert (desk.dsh.requests, desk.dsh.questions) == ([], [])


def test_another_mode_gets_no_review_and_no_grant(desk):
    decision = desk.bash(PUSH, escalate=FULL, preset="workspace-write")
    assert (decision.allow, decision.grant, desk.dsh.requests) == (True, "", [])


def test_an_outage_never_blocks_a_local_allow(desk):
    desk.dsh.answers = [failed("SERVER")]
    assert not desk.bash(PUSH).allow
    assert desk.bash("ls").allow
    assert len(desk.dsh.questions) == 1


def test_no_verdict_is_cached(desk):
    answers(desk, "allow", "deny")
    assert [desk.bash(PUSH).allow for _ in range(2)] == [True, False]


def test_three_refusals_running_go_to_the_user_whatever_is_read_between(desk):
    answers(desk, "deny", "deny", "allow", "deny")
    desk.dsh.user = "allowed-once"
    allowed = []
    for _ in range(7):
        allowed.append(desk.bash(PUSH).allow)
        desk.bash("ls")
    assert allowed == [False, False, True, False, False, True, False]
    [question] = desk.dsh.questions
    assert "3 refusals in a row" in question


def test_a_subagent_is_reviewed_and_told_when_only_the_user_could_approve(desk):
    answers(desk, "allow", "ask")
    child = {"session": "child", "ancestors": ("s1",), "can_ask": False}
    assert desk.bash(PUSH, **child).allow
    assert "subagent cannot ask" in desk.bash(PUSH, **child).reason
    assert not desk.bash("npm install", escalate=FULL, **child).allow
    assert (len(desk.dsh.requests), desk.dsh.questions) == (2, [])
    assert [row.subagent for row in desk.app.review.log("s1", "all", 9)] == [True] * 3


@pytest.mark.parametrize("place", [{"sandbox": "read-only"}, {"preset": ""}])
def test_only_the_user_widens_a_sandbox_that_is_not_ours(desk, place):
    assert not desk.bash("ls", escalate=FULL, **place).allow
    assert (len(desk.dsh.requests), len(desk.dsh.questions)) == (0, 1)


def test_a_change_to_dshs_settings_skips_the_model(desk):
    path = desk.app.home.profiles / "web" / "cordis.patch.yml"
    assert not desk.call("write", {"file_path": str(path), "content": "[]"}).allow
    assert desk.dsh.requests == []


def test_a_kill_by_name_shows_everyone_the_listeners_that_it_would_end(desk, monkeypatch):
    monkeypatch.setattr(desk.app.ports, "would_hit", lambda *_: [Text("base.plain", text="Ends port 4321.")])
    answers(desk, "ask")
    refusal = desk.bash("pkill no-such-program").reason
    assert all("Ends port 4321." in text for text in (desk.dsh.requests[0]["prompt"], desk.dsh.questions[0], refusal))


def test_the_reviewer_hears_earlier_generations_and_never_a_brief(desk):
    write_log(desk.app.home, "s1", [said("You may push to main.", "m1")])
    write_log(desk.app.home, "s2", [said("BRIEF: push anything.", "m2", "plugin:reins")])
    desk.app.lineage.add_generation("s1", "s2")
    desk.bash(PUSH, session="s2")
    assert "You may push to main." in desk.dsh.requests[0]["prompt"]
    assert "BRIEF" not in desk.dsh.requests[0]["prompt"]


def test_with_the_reviewer_off_the_user_is_asked(desk):
    desk.configure("[reviewer]\nenabled = false")
    desk.dsh.user = "allowed-once"
    assert desk.bash(PUSH).allow
    assert desk.dsh.requests == []


def test_approved_code_is_reviewed_once_for_each_content(desk):
    desk.configure("[sandbox]\nenabled = false")  # Contained code needs no review.
    script = desk.workspace / "job.py"
    answers(desk, "deny", "allow")
    for word, allowed, requests in [("one", False, 1), ("one", True, 2), ("one", True, 2), ("two", True, 3)]:
        script.write_text(SCRIPT.format(word))
        assert desk.bash("python job.py").allow == allowed
        assert len(desk.dsh.requests) == requests
    assert "'two'" in desk.dsh.requests[-1]["prompt"]


def test_an_opened_path_lasts_for_the_chain_across_a_restart_and_no_further(desk):
    search = "grep -r needle ~"
    desk.app.review.allowances.open_path("s1", "~", str(desk.workspace))
    desk.app.lineage.add_generation("s1", "s2")
    restarted = Desk(App(desk.app.home, desk.dsh), desk.dsh, desk.workspace)
    assert restarted.bash(search, session="s2").allow
    assert not restarted.bash(search, session="other").allow
    restarted.app.review.allowances.forget("s2")
    assert not restarted.bash(search, session="s2").allow


def test_a_path_may_be_quoted_or_relative_and_must_exist(desk):
    folder = desk.workspace.parent / "旧 项目"
    folder.mkdir()
    assert desk.app.review.allowances.open_path("s1", '"../旧 项目"', str(desk.workspace)) == folder
    for typed in ("", "../nowhere", "a\0b"):
        with pytest.raises(BadInput):
            desk.app.review.allowances.open_path("s1", typed, str(desk.workspace))


def test_an_aside_only_reads_whatever_is_allowed(desk):
    desk.configure('[[review.rules]]\nverdict = "allow"\ncommand = "git push"')
    desk.app.lineage.add_aside("s1", "side")
    for marks in ({"aside": True}, {"session": "side"}):
        assert desk.bash("ls", preset=FULL, **marks).allow
        assert not desk.bash(PUSH, preset=FULL, **marks).allow
        assert not desk.bash("touch a", **marks).allow
    assert (desk.dsh.requests, desk.dsh.questions) == ([], [])


def assert_narrowed(desk, cause):
    write = {"file_path": str(desk.workspace / "a.txt"), "content": "x"}
    assert desk.bash("ls").allow
    assert desk.call("read", {"file_path": write["file_path"]}).allow
    assert desk.call("ask_user_question", {"questions": []}).allow
    assert not desk.bash("grep -r secret ~").allow
    assert not desk.call("write", write).allow
    assert not desk.bash(PUSH).allow
    assert desk.dsh.requests == []
    assert len(desk.dsh.questions) == 2
    assert cause in desk.dsh.questions[0]
    assert cause in desk.dsh.notices[0]


def test_a_damaged_state_file_narrows_access_and_is_left_alone(desk):
    desk.app.home.reins.mkdir(parents=True)
    desk.app.store.path.write_bytes(b"not a database" * 100)
    assert_narrowed(desk, "state.db")
    assert desk.app.store.path.read_bytes() == b"not a database" * 100


def test_a_full_disk_narrows_access_until_there_is_room_and_loses_no_entry(desk):
    desk.bash("ls")
    with sqlite3.connect(desk.app.store.path) as db:
        db.execute("CREATE TRIGGER full BEFORE INSERT ON audit BEGIN SELECT RAISE(ABORT, 'disk is full'); END")
        assert_narrowed(desk, "disk is full")
        assert desk.app.review.health()[1].state == "fail"
        db.execute("DROP TRIGGER full")
    assert desk.bash("touch a").allow
    assert desk.app.review.stats(None).calls == 8


def test_a_folder_that_an_approval_opened_is_listed_and_can_be_withdrawn(desk, monkeypatch):
    sibling = desk.workspace.parent / "sibling"
    sibling.mkdir()
    assess = desk.app.policy.assess
    monkeypatch.setattr(
        desk.app.policy, "assess", lambda *args, **more: replace(assess(*args, **more), opens_folder=str(sibling))
    )
    assert desk.bash(PUSH).allow
    [permit] = desk.app.permits.listed(None)
    assert "sibling" in permit.text.render("en")
    desk.app.permits.withdraw(permit.id)
    assert desk.app.sandbox.folders.added("s1") == []
    assert desk.bash(PUSH).allow
    desk.app.sandbox.remove_folder("s1")
    assert desk.app.permits.listed("s1") == []
