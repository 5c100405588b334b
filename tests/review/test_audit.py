import json
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from dsh_reins.app import App
from tests.review.support import PUSH, finished, says

TOKEN = "ghp_abcdefghij0123456789abcd"


def stored(desk):
    return b"".join(path.read_bytes() for path in desk.app.home.reins.glob("state.db*")).decode(errors="replace")


def test_a_routine_calls_arguments_are_kept_only_on_request(desk):
    desk.bash("echo MARK")
    assert desk.app.review.stats(None).calls == 1
    assert "MARK" not in stored(desk)
    desk.configure("[reviewer]\naudit_arguments = true")
    desk.bash("echo MARK")
    assert desk.app.review.log(None, "all", 1)[0].action == "echo MARK"


def test_a_reviewed_call_is_kept_without_its_secrets(desk):
    desk.dsh.answers = [finished(says("deny", f"It sends {TOKEN}."))]
    desk.bash(f"git push https://{TOKEN}@example.test/MARK")
    [row] = desk.app.review.log(None, "all", 9)
    assert row.action == "git push https://[redacted]@example.test/MARK"
    assert TOKEN not in stored(desk)


def test_history_says_what_was_shown_whatever_the_disk_says_now(desk):
    desk.configure("[sandbox]\nenabled = false")  # Contained code needs no review.
    makefile = desk.workspace / "Makefile"
    makefile.write_text("ship:\n\tgit push origin main:staging\n")
    desk.dsh.answers, desk.dsh.user = [finished(says("ask"))], "allowed-once"
    desk.bash("make ship")
    makefile.write_text("ship:\n\tgit push origin main:production\n")
    [row] = App(desk.app.home).review.log(None, "all", 9)
    assert "main:staging" in desk.dsh.questions[0]
    assert "main:staging" in row.reason.render("en")
    assert "production" not in row.reason.render("en")


def test_a_row_shows_that_the_call_left_the_sandbox_and_what_its_review_cost(desk):
    desk.dsh.answers = [finished(says("allow")) | {"tokens": 1234}]
    desk.bash(PUSH, escalate="danger-full-access")
    [row] = desk.app.review.log(None, "all", 9)
    assert (row.widened_to, row.tokens, desk.app.review.stats(None).tokens) == ("danger-full-access", 1234, 1234)


def test_a_refusal_that_the_bundle_left_is_recorded_once_and_redacted(desk):
    folder = desk.app.home.reins / "unchecked"
    folder.mkdir(parents=True)
    call = {"tool": "bash", "arguments": None, "session": "s1", "callId": "missed"}
    refusal = {"version": 1, "call": call, "why": {"en": f"It died: {TOKEN}", "zh": "已退出"}, "time": 1}
    (folder / "a.json").write_text(json.dumps(refusal))
    (folder / "newer.json").write_text(json.dumps(refusal | {"version": 2}))
    desk.bash("ls")
    assert [row.call_id for row in App(desk.app.home).review.log("s1", "all", 9)] == ["c1", "missed"]
    assert TOKEN not in stored(desk)
    assert [path.name for path in folder.iterdir()] == ["newer.json"]


def test_the_audit_is_bounded(desk):
    desk.configure("[reviewer]\naudit_entries = 5")
    for number in range(12):
        desk.bash("ls", call_id=f"c{number}")
    assert [row.call_id for row in desk.app.review.log(None, "all", 99)] == ["c11", "c10", "c9", "c8", "c7"]


def test_totals_and_filters_follow_the_chain(desk):
    desk.app.lineage.add_generation("s1", "s2")
    desk.bash("ls")
    desk.bash(PUSH)
    desk.bash("grep -r x ~", session="s2")
    desk.bash("ls", session="other")
    stats = desk.app.review.stats("s2")
    assert (stats.calls, stats.refused, stats.model_calls, stats.model_calls_saved) == (3, 1, 1, 2)
    assert stats.prompt_bytes > 1000
    assert [row.by for row in desk.app.review.log("s1", "reviewed", 9)] == ["model"]
    assert [row.by for row in desk.app.review.log("s1", "refused", 9)] == ["guard"]


def test_a_verdict_does_not_wait_for_a_locked_audit(desk):
    desk.bash("ls")
    with ThreadPoolExecutor(2) as pool, sqlite3.connect(desk.app.store.path) as other:
        desk.dsh.spawn = pool.submit
        other.execute("BEGIN IMMEDIATE")
        assert all(desk.bash("touch a").allow for _ in range(20))
        other.rollback()
    assert desk.app.review.stats(None).calls == 21
    assert desk.dsh.notices == []


@pytest.mark.parametrize("command", ["grep -r needle ~", "cat ~/.dsh/reins/state.db", "git push ~/.dsh/reins/state.db"])
def test_judging_a_call_that_names_our_state_keeps_our_lock_on_it(desk, command):
    desk.bash("ls")
    desk.bash(command)
    path = desk.app.store.path
    visit = "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.execute('SELECT * FROM formats'); db.close()"
    subprocess.run([sys.executable, "-c", visit, path], check=True)
    assert path.with_name("state.db-wal").exists()
