"""Approvals that were missed and given later."""

import pytest

from dsh_reins.app import App
from dsh_reins.errors import Refused
from tests.review.support import PUSH, Desk, finished, says


@pytest.fixture
def absent(desk):
    desk.configure("[sandbox]\nenabled = false")  # Contained code needs no review.
    desk.dsh.answers, desk.dsh.user = [finished(says("ask"))], None
    return desk


def missed(desk):
    return [item.actions[0].params["id"] for item in desk.app.review.attention() if item.kind == "refused"]


def test_an_approval_given_later_allows_that_call_once_in_its_chain_after_a_restart(absent):
    assert [absent.bash(PUSH).allow for _ in range(2)] == [False, False]
    [number] = missed(absent)
    absent.app.review.approve([number])
    assert PUSH in absent.dsh.woken[0]["text"]
    assert missed(absent) == []
    later = Desk(App(absent.app.home, absent.dsh), absent.dsh, absent.workspace)
    assert not later.bash(PUSH, session="other").allow
    assert not later.bash(f"{PUSH} --tags").allow
    assert not later.bash(PUSH, escalate="danger-full-access").allow
    assert [later.bash(PUSH).allow for _ in range(2)] == [True, False]


@pytest.mark.parametrize(
    ("command", "file", "text"),
    [
        ("make ship", "Makefile", "ship:\n\tgit push origin {}\n"),
        (f"python check.py && {PUSH}", "check.py", "print('{}')\n"),
    ],
)
def test_it_does_not_hold_once_the_code_has_changed(absent, command, file, text):
    (absent.workspace / file).write_text(text.format("staging"))
    absent.bash(command)
    absent.app.review.approve(missed(absent))
    (absent.workspace / file).write_text(text.format("production"))
    assert not absent.bash(command).allow
    (absent.workspace / file).write_text(text.format("staging"))
    assert absent.bash(command).allow


def test_approving_and_dismissing_each_have_a_way_back(absent):
    absent.bash(PUSH)
    [number] = missed(absent)
    review, permits = absent.app.review, absent.app.permits
    review.answer(number, "dismissed")
    assert missed(absent) == []
    review.approve([number])
    [permit] = permits.listed("s1")
    permits.withdraw(permit.id)
    assert missed(absent) == [number]
    assert not absent.bash(PUSH).allow
    with pytest.raises(Refused, match="no missed question"):
        review.approve([999])


def test_a_question_shows_as_waiting_until_it_is_answered(desk):
    desk.dsh.answers, seen = [finished(says("ask"))], []
    desk.dsh.approval_ask = lambda _: seen.extend(App(desk.app.home).review.attention()) or {"answer": "rejected"}
    desk.bash(PUSH)
    assert [(item.kind, item.session) for item in seen] == [("question", "s1")]
    assert desk.app.review.attention() == []


def test_while_the_user_is_away_no_question_waits(absent, monkeypatch):
    monkeypatch.setattr(absent.app.unattended, "is_away", lambda session: True)
    assert "user is away" in absent.bash(PUSH).reason
    assert absent.dsh.questions == []
    assert len(missed(absent)) == 1


def test_a_question_keeps_its_number_when_the_agent_tries_again(absent):
    absent.bash(PUSH)
    listed = missed(absent)
    absent.bash(PUSH)
    assert missed(absent) == listed


def test_an_approval_given_while_the_reviewer_thinks_is_not_lost(absent):
    absent.bash(PUSH)
    absent.dsh.answers = [lambda: absent.app.review.approve(missed(absent)) and finished(says("deny"))]
    assert absent.bash(PUSH).allow


def test_a_script_that_is_approved_later_runs_once(absent):
    (absent.workspace / "job.py").write_text("import subprocess\nsubprocess.run(['echo', 'sent'])\n")
    assert not absent.bash("python job.py").allow
    absent.app.review.approve(missed(absent))
    assert [absent.bash("python job.py").allow for _ in range(2)] == [True, False]


@pytest.mark.parametrize("padding", [0, 2 << 20])
@pytest.mark.parametrize("command", ["cd ops && python check.py", "cd ops; ./check.py", "python 'ops/check.py'"])
def test_a_changed_script_is_noticed_wherever_it_is_and_however_large(absent, command, padding):
    script = absent.workspace / "ops" / "check.py"
    script.parent.mkdir()
    script.write_text("#!/usr/bin/env python\nprint(1)\n" + "#" * padding)
    absent.bash(f"{command} && {PUSH}")
    absent.app.review.approve(missed(absent))
    script.write_text("#!/usr/bin/env python\nprint(22)\n" + "#" * padding)
    assert not absent.bash(f"{command} && {PUSH}").allow


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("mcp__hub__repo", {"action": "delete", "name": "shop-live"}),
        ("bash", {"command": PUSH, "workdir": "shop-live"}),
    ],
)
def test_the_user_sees_all_that_a_missed_call_acts_on(absent, tool, arguments):
    absent.call(tool, arguments)
    assert "shop-live" in absent.app.review.approvals.listed("s1")[0].question.action
    assert "shop-live" in absent.app.review.log("s1", "all", 1)[0].action


def test_answering_a_missed_question_shows_that_the_user_is_back(absent):
    absent.bash(PUSH)
    assert absent.app.unattended.is_away("s1")
    absent.app.review.approve(missed(absent))
    assert not absent.app.unattended.is_away("s1")
