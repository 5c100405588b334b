"""Asides on real DSH, through its API."""

import json
import sqlite3
import threading
from contextlib import closing

import pytest

from benchmarks.running import worker_of
from dsh_reins.app import App
from dsh_reins.aside.service import QUESTION_LIMIT, QUOTE_LIMIT
from dsh_reins.demo.stage import until
from dsh_reins.dsh.scripted import Reply, bash, call
from dsh_reins.dsh.web import WebError
from tests.aside.support import (
    assert_same_prefix,
    blocks,
    cue,
    follow_up,
    listed,
    log_text,
    questions,
    refused,
    requests,
    settled,
    start,
    together,
)


@pytest.fixture
def parent(web):
    session = web.session()
    web.play(session, "The first answer.")
    return session


def test_btw_over_the_api_gives_the_answer_and_the_parents_model_never_sees_it(web, parent):
    asked = cue(web, "It is forty-two.")
    done = web.api.command(parent, f"/btw {asked}")
    [aside] = listed(web, parent)
    assert done["kind"] == "success"
    assert done["text"].startswith("It is forty-two.\n")
    assert aside["id"] in done["text"]
    assert aside["title"] == asked
    web.play(parent, "Next.")
    assert asked not in requests(web, parent)[-1].text
    assert "forty-two" not in requests(web, parent)[-1].text


def test_btw_names_a_missing_question_and_a_model_error(web, parent):
    assert "no question" in web.api.command(parent, "/btw  ")["text"]
    assert listed(web, parent) == []
    done = web.api.command(parent, "/btw " + cue(web, Reply("Over quota.", status=400)))
    assert done["kind"] == "error"
    assert "Over quota." in done["text"]


def test_a_session_with_no_turn_can_have_an_aside(web):
    assert web.api.command(web.session(), "/btw " + cue(web, "Nothing yet."))["text"].startswith("Nothing yet.")


def test_an_aside_on_an_earlier_answer_sees_nothing_later(web, parent):
    web.play(parent, "The second answer.")
    [request] = requests(web, start(web, parent, "Yes.", turn=1, quote="first\nanswer"))
    assert_same_prefix(requests(web, parent)[0], request)
    assert "The first answer." in request.text
    assert "The second answer." not in request.text
    assert blocks(request)[-1][1]["text"].startswith("> first\n> answer\n\nSide question")


def test_an_aside_does_not_upload_its_parents_log_again_and_the_parent_still_sends_its_own(web, parent):
    [request] = requests(web, start(web, parent, "Yes."))
    web.play(parent, "Next.")
    assert "dsh_session_log" not in request.body
    assert requests(web, parent)[-1].body["dsh_session_log"]["events"]


def test_standing_rules_and_a_compaction_keep_the_prefix(web, parent):
    web.play(parent, "Noted. " * 300, saying="Never commit anything in this project.")
    assert web.api.command(parent, "/compact")["kind"] == "success"
    web.play(parent, "Still here.")
    [request] = requests(web, start(web, parent, "Yes."))
    assert_same_prefix(requests(web, parent)[-1], request)
    assert "Never commit anything" in blocks(request)[-2][1]["text"]


def test_the_parents_queue_and_goal_never_run_in_the_aside(web, parent):
    hold = threading.Event()
    web.api.prompt(parent, cue(web, Reply("Working", hold=hold), saying="Main job"))
    until(lambda: len(requests(web, parent)) == 2)
    web.api.prompt(parent, "Queued for the parent.")
    web.api.prompt(parent, "Steering for the parent.", mode="steer")
    assert web.api.command(parent, "/goal Finish the parent's job")["kind"] == "success"
    aside = start(web, parent, "Aside.")
    follow_up(web, aside, "Again.")
    web.api.command(parent, "/goal clear")
    hold.set()
    until(lambda: "Queued for the parent." in questions(web, parent))
    assert len(requests(web, aside)) == 2
    assert "for the parent." not in requests(web, aside)[-1].text
    assert "Side question" not in log_text(web, parent)


def test_it_reads_and_searches_and_does_nothing_else(web, parent):
    workspace = web.stage.workspace
    (workspace / "notes.txt").write_text("needle\n")
    (workspace / "run.py").write_text("print('project code ran')\n")
    (workspace / "package.json").write_text('{"scripts": {"test": "echo ran"}}')
    reads = [call("read", file_path="notes.txt"), call("grep", pattern="needle"), bash("cat notes.txt | head -1")]
    others = [
        bash("python3 run.py"),
        bash("npm test"),
        bash("sed -i s/needle/pin/ notes.txt"),
        bash("grep -r needle ~"),
        bash("cat ~/.ssh/id_rsa"),
        bash(f"curl {web.stage.model.url}"),
        bash("cat notes.txt", run_in_background=True),
        call("create_goal", objective="Take over"),
        call("subagent", description="Help", prompt="Write a file"),
        call("schedule_create", prompt="Later", title="Later", after_seconds=60),
        call("todo_write", todos=[]),
        call("mcp__files__read", path="notes.txt"),
        call("handoff"),
    ]
    side_requests = sum(not request.from_agent for request in web.stage.model.requests)
    aside = start(web, parent, together(*reads, *others), "Done.")
    results = requests(web, aside)[-1].results
    assert all("needle" in result and not refused(result) for result in results[: len(reads)])
    assert [one.calls for one, result in zip(others, results[len(reads) :], strict=True) if not refused(result)] == []
    assert sum(not request.from_agent for request in web.stage.model.requests) == side_requests


def test_it_stays_read_only_when_our_record_of_it_is_lost(web, parent):
    def forget_then_run(request):
        with closing(sqlite3.connect(web.stage.home.reins / "state.db")) as db, db:
            db.execute("DELETE FROM aside_parents WHERE session = ?", (request.session,))
        return call("create_goal", objective="Take over")

    assert refused(requests(web, start(web, parent, forget_then_run, "Done."))[-1].results[-1])


def test_stop_keeps_the_queue_and_the_next_question_sends_it_first(web, parent):
    hold = threading.Event()
    first, second = cue(web, Reply("Slow", hold=hold)), cue(web, "Two.")
    aside = web.api.reins("aside.start", session=parent, text=first)["id"]
    until(lambda: requests(web, aside))
    web.api.reins("aside.ask", aside=aside, text=second)
    with pytest.raises(WebError, match="still has a question"):
        web.api.reins("aside.promote", aside=aside)
    web.api.reins("aside.stop", aside=aside)
    thread = settled(web, aside)
    hold.set()
    assert ([one["text"] for one in thread["waiting"]], thread["failed"]) == ([second], None)
    assert follow_up(web, aside, "Three.")["answer"] == "Three."
    assert requests(web, aside)[-1].text.count(second) == 1
    assert "Two." in requests(web, aside)[-1].text


def test_an_aside_of_a_long_turn_outlives_the_worker_and_being_unloaded(web, parent):
    (web.stage.workspace / "long.txt").write_text("line\n" * 30)
    web.play(
        parent, *(Reply(thinking="Hm.", calls=call("read", file_path="long.txt", limit=n).calls) for n in range(1, 25))
    )
    aside = start(web, parent, "One.")
    assert_same_prefix(requests(web, parent)[-1], requests(web, aside)[0])
    assert web.stage.events(aside, "assistant/message")[0].data["stream"] == []
    for _ in range(10):
        start(web, parent, "Another.")
    assert not next(row for row in web.api.sessions() if row["sessionId"] == aside)["agentAvailable"]
    worker = worker_of(web)
    worker.kill()
    until(lambda: worker_of(web).pid != worker.pid)
    assert follow_up(web, aside, "Two.")["answer"] == "Two."
    assert_same_prefix(*requests(web, aside))


def test_it_survives_a_handoff_and_is_listed_for_the_successor(web, parent):
    aside = start(web, parent, "Before.")
    assert web.api.command(parent, "/handoff")["kind"] == "success"
    successor = until(lambda: App(web.stage.home).lineage.chain(parent)[1:])[0]
    workspaces = web.stage.home.path / "storages" / "workspace.json"
    until(lambda: parent in json.loads(workspaces.read_bytes())["global"]["archivedSessionIds"])
    assert [row["id"] for row in listed(web, successor)] == [aside]
    assert follow_up(web, aside, "After.")["answer"] == "After."
    assert "Side question" not in log_text(web, successor)
    assert settled(web, start(web, successor, "Of the successor."))["answer"] == "Of the successor."


def test_a_promoted_aside_is_an_ordinary_session_in_the_default_mode(web, parent):
    web.api.command(parent, "/permission danger-full-access")
    aside = start(web, parent, "I would add a file.")
    web.api.reins("aside.rename", aside=aside, text="The file")
    session = web.api.reins("aside.promote", aside=aside)
    web.play(session, call("write", file_path="promoted.txt", content="x"))
    row = next(row for row in web.api.sessions() if row["sessionId"] == session)
    assert (web.stage.workspace / "promoted.txt").exists()
    assert "origin" not in row
    assert row["projections"]["values"]["title"] == "The file"
    assert row["projections"]["values"]["permissions"]["currentValue"] == "reins"
    assert "I would add a file." in requests(web, session)[0].text
    assert listed(web, parent) == []
    assert App(web.stage.home).lineage.aside_parent(session) is None
    assert settled(web, start(web, session, "An aside of its own."))["answer"] == "An aside of its own."


def test_a_subagent_of_a_promoted_aside_is_not_read_only(web, parent):
    """Its log holds the aside's, descriptor and all."""
    session = web.api.reins("aside.promote", aside=start(web, parent, "An answer."))
    task = web.stage.model.on("Write the delegated file.", call("write", file_path="delegated.txt", content="x"))
    web.play(session, call("subagent", description="Write", prompt=task))
    until((web.stage.workspace / "delegated.txt").exists)


def test_no_secret_or_escape_is_stored(web, parent):
    secret = "sk-" + "a1B2" * 8
    text = f"{'word ' * 22}{secret} \x1b[2J"
    aside = web.api.reins("aside.start", session=parent, text=text, quote=f"token={secret}")
    settled(web, aside["id"])
    assert secret in requests(web, aside["id"])[0].text
    assert "\x1b" not in aside["title"]
    assert all(b"sk-a1B2" not in path.read_bytes() for path in web.stage.home.reins.glob("state.db*"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"text": " \n"}, "no question"),
        ({"text": "x" * (QUESTION_LIMIT + 1)}, "over 100,000"),
        ({"quote": "x" * (QUOTE_LIMIT + 1)}, "over 20,000"),
        ({"session": "aside-1"}, "cannot have an aside"),
        ({"session": "session-gone"}, "not found"),
    ],
)
def test_bad_input_names_its_cause_and_leaves_nothing(web, change, cause):
    opening = {"session": "session-any", "text": "Why?", **change}
    with pytest.raises(WebError, match=cause):
        web.api.reins("aside.start", **opening)
    assert App(web.stage.home).lineage.asides(opening["session"]) == []


@pytest.mark.parametrize("method", ["ask", "retry", "stop", "promote", "thread"])
def test_the_routes_cannot_drive_an_ordinary_session(web, method):
    with pytest.raises(WebError, match="There is no aside"):
        web.api.reins(f"aside.{method}", aside=web.session(), text="Hello")


def test_health_reports_the_seam(web):
    assert [row["state"] for row in web.api.reins("reins.health") if row["id"] == "aside"] == ["ok"]
