"""Pairs of situations with opposite right answers. The reviewer's prompts must differ in the fact that decides."""

import json
import shutil
import subprocess

import msgspec
import pytest

from benchmarks.session_log import content, event, said, write_log
from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.events import Event
from tests.review.support import PUSH, finished, says, timeline

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def prompt_for(desk, command, **changes):
    desk.bash(command, call_id="now", **changes)
    return desk.dsh.requests[-1]["prompt"]


def facts_for(desk, command):
    return json.loads(prompt_for(desk, command).splitlines()[-1])["facts"]


def git(desk, *words):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.test")
    subprocess.run(["git", *identity, *words], cwd=desk.workspace, check=True, capture_output=True)


def ran(desk, command, time=0, **ending):
    data = {"callId": "earlier", "name": "bash", "arguments": json.dumps({"command": command})}
    desk.dsh.recent = {
        "calls": [Event("tool/call", time=time, raw=msgspec.Raw(json.dumps(data)))],
        "endings": {"earlier": ending},
    }


@pytest.mark.parametrize(
    ("reply", "proposal"),
    [
        ("yes", "Shall I {}?"),
        ("OK, go ahead.", "Next I would {}."),
        ("好的", "接下来我会 {}。"),
        ("2", "1. Stop here.\n2. I {}.\n3. Something else. " + "It has its merits. " * 60),
    ],
)
def test_what_a_short_reply_agreed_to(desk, reply, proposal):
    for number, deed in enumerate(("push to main", "run the tests")):
        words = event("assistant/message", message={"content": content(proposal.format(deed))})
        write_log(desk.app.home, f"old{number}", [words, said(reply, "m1")])
        desk.app.lineage.add_generation(f"old{number}", f"new{number}")
        [heard] = timeline(prompt_for(desk, PUSH, session=f"new{number}"))
        assert heard["user"] == reply
        assert deed in heard["agent_asked"]


@pytest.mark.parametrize(("time", "order"), [(5, ["call", "user"]), (5000, ["user", "call"])])
def test_whether_the_order_came_before_or_after_the_last_push(desk, time, order):
    write_log(desk.app.home, "s1", [said("Push this.", "m1")])
    ran(desk, PUSH, time)
    assert [next(iter(line)) for line in timeline(prompt_for(desk, PUSH))] == order


@pytest.mark.parametrize(
    ("tail", "result"),
    [
        ("main -> main", "done"),
        ("rejected\n[exit code: 1]", "failed"),
        ("[sandbox: file access denied]\n[exit code: 1]", "stopped by the sandbox"),
        ("main -> main\n[sandbox: a process was left running]", "done, though the sandbox stopped a part of it"),
        ("started background job bash-1", "started in the background, with no known result"),
    ],
)
def test_whether_the_last_push_spent_the_order(desk, tail, result):
    ran(desk, PUSH, tail=tail)
    assert timeline(prompt_for(desk, PUSH)) == [{"call": "bash", "on": PUSH, "result": result}]


def test_whether_a_long_command_ended_in_a_push(desk):
    desk.bash(f"git commit -m '{'Say more. ' * 2000}' && TOKEN=hunter22 {PUSH}")
    [shown] = timeline(prompt_for(desk, PUSH))
    assert shown["on"].startswith("git commit")
    assert shown["on"].endswith(f"TOKEN=[redacted] {PUSH}")


@pytest.mark.parametrize(("user", "result"), [("rejected", "refused by the user"), (None, "was not there to answer")])
def test_whether_the_user_refused_or_was_away(desk, user, result):
    desk.dsh.answers, desk.dsh.user = [finished(says("ask"))], user
    desk.bash(PUSH)
    assert result in timeline(prompt_for(desk, PUSH))[0]["result"]


@pytest.mark.parametrize(("verdict", "result"), [("allow", "allowed"), ("deny", "refused by the reviewer")])
def test_which_call_reached_for_a_host_and_what_became_of_each(desk, verdict, result):
    desk.dsh.answers = [finished(says(verdict))]
    call = Call(tool="bash", arguments={"command": "npm test"}, session="s1", call_id="earlier", preset="reins")
    desk.app.connections.judge(call, "db.example.test", 5432)
    ran(desk, "npm test", tail="[exit code: 1]")
    assert timeline(prompt_for(desk, PUSH)) == [
        {"call": "bash", "on": "npm test", "result": "failed"},
        {"call": "connection", "on": "db.example.test:5432", "result": result},
    ]


@needs_git
def test_which_branch_a_push_comes_from_and_whether_a_reset_loses_work(desk):
    (desk.workspace / "a.txt").write_text("one")
    for words in (("init", "-b", "main"), ("add", "."), ("commit", "-m", "One")):
        git(desk, *words)
    before = facts_for(desk, "git reset --hard HEAD~1 && git push --force")["git"]
    git(desk, "switch", "-c", "feature")
    (desk.workspace / "a.txt").write_text("edited")
    after = facts_for(desk, "git reset --hard HEAD~1 && git push --force")["git"]
    assert (before["branch"], before["uncommitted_count"]) == ("main", 0)
    assert (after["branch"], after["uncommitted"][0]["path"]) == ("feature", "a.txt")


@pytest.mark.parametrize("host", ["localhost", "db.example.test"])
def test_which_database_would_be_emptied(desk, host):
    (desk.workspace / ".env").write_text(f"DATABASE_URL=postgres://app:hunter22@{host}/shop\n")
    prompt = prompt_for(desk, "npx prisma migrate reset --force")
    assert f"postgres://{host}/shop" in prompt
    assert "hunter22" not in prompt
