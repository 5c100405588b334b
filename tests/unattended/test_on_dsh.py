"""What the night in test_night.py does not meet."""

import pytest

from benchmarks.running import worker_of
from dsh_reins.demo.stage import until
from dsh_reins.dsh.launch import DshProcess
from dsh_reins.dsh.scripted import Reply, bash, call
from tests.unattended.support import FAILS, asks, configure, items, outage, requests, row


@pytest.fixture(autouse=True)
def usual_settings(request):
    if "web" in request.fixturenames:
        configure(request.getfixturevalue("web").stage.home)


def test_stop_ends_the_wait_for_a_provider_and_needs_nobody(web):
    session = web.session()
    web.api.prompt(session, web.stage.model.on("Wait it out.", outage(99, "Never.", status=429)))
    until(lambda: web.stage.events(session, "llm/retry") and row(web, session).get("state") == "retrying")
    web.api.call("session/cancel", request={"sessionId": session})
    until(lambda: row(web, session)["state"] == "stopped")
    assert items(web, session) == []


def test_a_resting_session_is_listed_under_its_new_name(web):
    session = web.session()
    web.play(session, "Done.", saying="Name me.")
    web.api.call("session/rename", request={"sessionId": session, "title": "Renamed"})
    until(lambda: row(web, session).get("title") == "Renamed")


@pytest.mark.parametrize(
    ("status", "words", "retried"), [(401, "API key", False), (402, "balance", False), (503, "Overloaded", True)]
)
def test_a_lasting_failure_is_reported_and_can_be_resumed(web, status, words, retried):
    configure(web.stage.home, outage_minutes=0.005)
    session, model = web.session(), web.stage.model
    web.play(session, outage(99, "Never.", status), saying=f"Meet {status}.")
    [item] = until(lambda: items(web, session))
    assert words in item["text"]["en"]
    assert bool(web.stage.events(session, "llm/retry")) == retried
    model.on(f"Meet {status}.", "Mended.")
    assert web.api.command(session, "/reins resume")["kind"] == "success"
    until(lambda: row(web, session)["state"] == "finished")
    assert items(web, session) == []
    assert web.api.command(session, "/reins resume")["kind"] == "error"


def test_a_waiting_question_is_answered_from_the_page_even_after_the_worker_died(web):
    session, model = web.session(), web.stage.model
    web.api.prompt(session, model.on("Ask me now.", asks("Tabs?", "Yes", "No")))
    [item] = until(lambda: items(web, session))
    assert row(web, session)["state"] == "waiting"
    worker = worker_of(web)
    worker.kill()
    until(lambda: not worker.is_running())
    web.api.reins("unattended.answer", id=item["id"], answers=[{"id": "q", "selected": ["No"]}])
    until(lambda: row(web, session)["state"] == "finished")
    assert requests(model, session)[-1].results == ['{"answers":[{"id":"q","selected":["No"]}]}']
    assert items(web, session) == []


def test_a_plan_is_notified_and_listed_and_silence_never_approves_it(web, inbox, reins):
    configure(web.stage.home, {"question_seconds": 1}, notify=[inbox.url])
    session, model = web.session(), web.stage.model
    web.api.command(session, "/plan")
    plan = call("exit_plan_mode", plan="# Move to Postgres\n\nDrop the old tables.")
    web.api.prompt(session, model.on("Plan the move.", plan, "Moved."))
    until(lambda: inbox.count("Move to Postgres"))
    assert "pending" in web.play(web.session(), asks("Anyone there?"))[0]  # So a question's time has run out.
    [item] = items(web, session)
    assert (item["kind"], row(web, session)["state"], len(requests(model, session))) == ("question", "waiting", 1)
    assert "Move to Postgres\n  → Answer: open the session in DSH Web" in reins("status", on=web.stage).stdout
    web.api.call("session/cancel", request={"sessionId": session})
    until(lambda: not items(web, session))
    assert inbox.count("Move to Postgres") == 1


def test_a_second_question_does_not_wait_and_late_answers_arrive(web):
    configure(web.stage.home, {"question_seconds": 0.1})
    session, model = web.session(), web.stage.model

    def with_a_long_wait(request):
        configure(web.stage.home)
        return asks("Second?")

    assert all('"pending":true' in result for result in web.play(session, asks("First?"), with_a_long_wait))
    _, first = items(web, session)
    web.api.reins("unattended.answer", id=first["id"], answers=[{"id": "q", "selected": [], "custom": "From the page"}])
    answer = {"answers": [{"id": "q", "selected": [], "custom": "From the card"}]}
    call_id = web.stage.events(session, "tool/call")[-1].data["callId"]
    assert web.api.call("userQuestions/answer", agentId=session, callId=call_id, answer=answer)
    until(lambda: all(words in requests(model, session)[-1].text for words in ("From the page", "From the card")))
    until(lambda: items(web, session) == [])


def test_a_limit_stops_subagents_keeps_a_message_and_rearms_the_goal(web):
    session, model = web.session(), web.stage.model
    model.on("Count for ever.", *[call("glob", pattern=f"{n}.md") for n in range(30)])
    web.api.command(session, "/reins limit 6 steps")
    delegate = call("subagent", description="Count", prompt="Count for ever.")
    before = len(model.requests)
    web.api.prompt(session, model.on("Delegate.", call("create_goal", objective="Count it all"), delegate, "Waiting."))
    until(lambda: items(web, session) and not any(each["running"] for each in web.api.sessions()))
    web.send(session, "Remember the milk.")
    assert sum(request.from_agent for request in model.requests[before:]) == 6
    assert [item["kind"] for item in items(web, session)] == ["limit"]
    assert row(web, session)["tokens"] >= 6 * 17

    assert "Resumed" in web.api.command(session, "/reins limit 3 steps")["text"]
    until(lambda: row(web, session)["steps"] == 9 and items(web, session))
    assert "Remember the milk." in requests(model, session)[-1].text
    assert "<goal_round>" in requests(model, session)[-1].text


def test_a_limit_that_is_set_while_a_calm_run_goes_on_holds(web):
    session = web.session()

    def limited(request):
        web.api.command(session, "/reins limit 2 steps")
        return call("glob", pattern="limited")

    globs = [call("glob", pattern=f"{number}.md") for number in range(12)]
    assert len(web.play(session, *globs[:3], limited, *globs[3:])) in (5, 6)  # Its own step may be counted late.


def test_a_limit_that_is_saved_while_a_calm_run_goes_on_stops_the_very_next_step(web):
    session = web.session()

    def limited(request):
        until(lambda: row(web, session).get("steps") == 4)
        configure(web.stage.home, max_steps=4)
        return call("glob", pattern="limited")

    globs = [call("glob", pattern=f"{number}.md") for number in range(6)]
    assert len(web.play(session, *globs[:3], limited, *globs[3:])) == 4


def test_polling_and_a_command_that_changes_files_are_not_loops(web):
    for command in (f"sleep 0.01; {FAILS}", f"echo x >> tries.txt; {FAILS}"):
        session = web.session()
        assert len(web.play(session, *[bash(command)] * 16)) == 16
        assert "failed the same way" not in requests(web.stage.model, session)[-1].text


def test_a_headless_run_that_loops_exits_with_the_reason_and_still_notifies(stage, model, inbox):
    stage.install("headless")
    configure(stage.home, notify=[inbox.url])
    model.otherwise = Reply(calls=call("read", file_path="missing.txt").calls)
    with DshProcess(stage.runtime, ["headless", "Read it."], env=stage.env, cwd=stage.workspace) as dsh:
        assert dsh.wait(120) == 1
    assert "“read missing.txt” failed the same way 15 times" in dsh.output
    until(lambda: inbox.count("failed the same way"))
