"""Runs as the bundle reports them, with no DSH."""

import json
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.inbox import listening
from dsh_reins.attention import Item
from dsh_reins.demo.stage import until
from dsh_reins.dsh.host.handoff import Owed
from dsh_reins.dsh.host.unattended import (
    Agent,
    Asked,
    Failure,
    Finished,
    Named,
    Question,
    Rested,
    Settled,
    Spent,
    Started,
    Step,
)
from dsh_reins.errors import BadInput, Refused
from dsh_reins.handoff.journal import Journal, Move
from dsh_reins.locale import Text
from dsh_reins.unattended import limits, notices
from dsh_reins.wiring.unattended import status_of
from tests.unattended.support import configure


def steps_taken(app, session, most=20, **more):
    return next((n for n in range(most) if app.unattended.step(Step(session=session, **more)).pause), most)


@pytest.mark.parametrize(
    ("typed", "amounts"),
    [
        ("2h", {"time": 7200}),
        ("1h30m", {"time": 5400}),
        ("time 90 minutes", {"time": 5400}),
        ("steps=50 tokens=2m", {"steps": 50, "tokens": 2e6}),
        ("steps 50 5m", {"steps": 50, "time": 300}),
        ("30m, 1,500 Steps 1.5M tokens", {"time": 1800, "steps": 1500, "tokens": 1.5e6}),
        ("2小时 500步 20万tokens", {"time": 7200, "steps": 500, "tokens": 2e5}),
    ],
)
def test_limits_as_people_type_them(typed, amounts):
    assert limits.parse(typed) == amounts


@pytest.mark.parametrize("typed", ["50", "0 steps", "-5 steps", "5 steps 6 steps", "2 months", "9" * 400 + "h", "soon"])
def test_an_unclear_limit_is_refused(typed):
    with pytest.raises(BadInput, match="2M tokens"):
        limits.parse(typed)


@given(st.text("0123456789.,hmsk 步=stepoknim", max_size=14))
def test_any_text_is_a_positive_limit_or_a_clear_refusal(typed):
    try:
        amounts = limits.parse(typed)
    except BadInput:
        return
    assert all(amount >= 1 for amount in amounts.values())


def test_a_verdict_is_calm_only_with_no_limit_and_no_recent_failure(app):
    def is_calm(*failed):
        calls = tuple(Finished("bash", {"command": "make"}, each, "") for each in failed)
        return app.unattended.step(Step(session="s", preset="reins", calls=calls)).is_calm

    assert [is_calm(False), is_calm(True), is_calm(*[False] * 4), is_calm(False)] == [True, False, False, True]
    app.unattended.set_limits("s", "100 steps")
    assert not is_calm(False)


def test_a_limit_counts_subagents_handoffs_and_asides(app):
    configure(app.home, max_steps=5)
    assert steps_taken(app, "a", most=2) == 2
    assert steps_taken(app, "child", most=2, ancestors=("a",)) == 2
    app.lineage.add_generation("a", "b")
    assert steps_taken(app, "b") == 1
    assert steps_taken(app, "child", ancestors=("a",)) == 0
    assert [(item.kind, item.session) for item in app.unattended.attention()] == [("limit", "b")]
    assert steps_taken(app, "stock", preset="workspace-write") == 20

    app.unattended.set_limits("b", "off")
    app.unattended.set_limits("b", "100 tokens")
    app.lineage.add_aside("b", "aside")
    app.unattended.hear([Spent(session="aside", tokens=99)])
    assert steps_taken(app, "b") == 20
    assert app.unattended.attention() == []
    app.unattended.hear([Spent(session="a", tokens=1)])
    assert steps_taken(app, "b") == 0


def test_a_run_follows_the_user_back_to_an_earlier_generation(app):
    journal = Journal(app.store, app.lineage)
    move = Move(source="a", target="b", time=1, worker=1, by="user", title="", tokens=0, step=0, owed=Owed((), 0))
    journal.begin(move)
    steps_taken(app, "b", most=1)
    assert [row.session for row in status_of(app).sessions()] == ["b"]
    move = journal.update(move, state="retired")
    assert [row.session for row in status_of(app).sessions()] == ["b"]

    journal.update(move, state="restored")  # As the first release left it.
    journal.settle_restores()
    app.unattended.hear([Started(session="a", dsh=os.getpid()), Rested(session="a", outcome="error", code="QUOTA")])
    assert [(item.kind, item.session) for item in status_of(app).attention()] == [("error", "a")]
    assert [(row.session, row.state) for row in status_of(app).sessions()] == [("a", "error")]


def test_only_working_time_counts(app, monkeypatch):
    clock = [2e9]
    monkeypatch.setattr("time.time", lambda: clock[0])
    configure(app.home, max_minutes=10)
    for minutes, paused in ((6, False), (3, False), (1, True)):
        app.unattended.hear([Started(session="a", dsh=os.getpid())])
        clock[0] += minutes * 60
        assert bool(app.unattended.step(Step(session="a")).pause) == paused
        app.unattended.hear([Rested(session="a", outcome="completed")])
        clock[0] += 3600


def test_a_night_spent_waiting_for_a_plans_approval_uses_up_no_time_limit(app, monkeypatch):
    clock = [2e9]
    monkeypatch.setattr("time.time", lambda: clock[0])
    configure(app.home, max_minutes=10)
    app.unattended.hear([Started(session="a", dsh=os.getpid())])
    app.unattended.step(Step(session="a"))
    clock[0] += 60
    app.unattended.hear([Asked(session="a", call_id="c", questions=(), timed=False, plan="# Plan")])
    clock[0] += 8 * 3600
    assert [(row.state, row.seconds) for row in status_of(app).sessions()] == [("waiting", 60)]
    assert "with 9 min left" in list(app.unattended.describe("a"))[-1].render("en")
    app.unattended.hear([Settled(session="a", call_id="c", outcome="answered")])
    assert not app.unattended.step(Step(session="a")).pause


def test_status_says_where_to_answer_and_resume_and_that_the_settings_are_unusable(app, reins):
    question = Question("q", "Which database?", ("SQLite", "Postgres"))
    asked = Asked(session="a", call_id="c", questions=(question,), timed=True)
    app.unattended.hear([asked, Rested(session="b", outcome="error", code="QUOTA")])
    configure(app.home, max_steps="many")
    said = reins("status").stdout
    for words in ("SQLite | Postgres", "type /reins resume in the session", "`reins up", "max_steps"):
        assert words in said


def test_a_slip_in_the_settings_lifts_no_limit(app):
    configure(app.home, max_steps=3)
    assert steps_taken(app, "a", most=1) == 1
    configure(app.home, max_steps="many")
    assert steps_taken(app, "a") == 2


def test_a_resume_that_fails_leaves_the_item(app):
    app.unattended.hear([Rested(session="a", outcome="error", code="QUOTA", error="Insufficient Balance")])
    [item] = app.unattended.attention()
    assert "balance or quota is used up" in item.text.render("en")
    with pytest.raises(Refused, match="running DSH"):
        app.unattended.resume(item.id)
    assert app.unattended.attention() == [item]


@pytest.mark.parametrize(
    ("facts", "outcome"),
    [
        ({"code": "TRANSPORT", "seconds": 3599}, "retry"),
        ({"code": "STREAM_CLOSED"}, "retry"),
        ({"code": "RATE_LIMIT", "status": 429}, "retry"),
        ({"code": "INVALID_REQUEST", "status": 502}, "retry"),
        ({"code": "SERVER", "seconds": 3600}, "give up"),
        ({"code": "AUTH", "status": 401}, "stock"),
        ({"code": "QUOTA", "status": 503}, "stock"),
        ({"code": "EMPTY_RESPONSE"}, "stock"),
        ({"code": "SERVER", "preset": "workspace-write"}, "stock"),
    ],
)
def test_which_failures_are_waited_out(app, facts, outcome):
    recovery = app.unattended.recovery(Failure(session="a", **facts))
    assert (bool(recovery.retry), recovery.give_up) == (outcome == "retry", outcome == "give up")


def test_questions_stop_waiting_while_the_user_is_away(app):
    assert app.unattended.patience(Agent(session="a")) == 600
    app.unattended.went_unanswered("a")
    assert app.unattended.patience(Agent(session="b")) == 1
    assert app.unattended.patience(Agent(session="b", preset="read-only")) == -1
    app.unattended.is_back()
    assert not app.unattended.is_away("a")


def test_a_long_run_is_announced_once_when_its_last_subagent_rests(app):
    configure(app.home, long_run_minutes=0)
    child = {"session": "child", "ancestors": ("a",)}
    app.unattended.hear(
        [Started(session="a", dsh=1), Started(**child, dsh=1), Rested(session="a", outcome="completed")]
    )
    assert app.unattended.notices.after(0)[1] == []
    app.unattended.hear([Rested(**child, outcome="completed")] * 2)
    assert [notice.body["en"] for notice in app.unattended.notices.after(0)[1]] == ["Finished after 0 s."]


def test_status_shows_a_dead_dshs_work_and_an_item_can_be_dismissed_and_put_back(app, reins):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as dsh:
        app.unattended.hear([Started(session="a", dsh=dsh.pid, title="Port \x1b[2J it")])
        app.unattended.step(Step(session="a"))
        assert app.unattended.attention() == []
        dsh.communicate(b"\n")
    status = json.loads(reins("status", "--json").stdout)
    assert [row["state"] for row in status["sessions"]] == ["interrupted"]
    [item] = status["attention"]
    reins("status", "dismiss", item["id"])
    assert "Nothing needs you" in reins("status").stdout
    reins("status", "restore", item["id"])
    said = reins("status").stdout
    assert "DSH ended while" in said and "\x1b" not in said


def test_no_plan_or_question_is_said_to_wait_in_a_dead_dsh(app):
    plan = Asked(session="a", call_id="1", questions=(), timed=False, plan="# Plan")
    question = Asked(session="a", call_id="2", questions=(Question("q", "Tabs?"),), timed=True)
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as dsh:
        app.unattended.hear([Started(session="a", dsh=dsh.pid), plan, question])
        dsh.communicate(b"\n")
    before = app.unattended.attention()
    assert [each.kind for each in before] == ["interrupted", "question"]
    app.unattended.recover()
    assert {each.id: each.actions for each in app.unattended.attention()} == {each.id: each.actions for each in before}


def item(number, text="Look."):
    return Item(id=f"test-{number}", kind="error", time=1, text=Text("base.plain", text=text))


def test_a_notice_is_short_redacted_sent_once_and_waits_for_no_service(app, inbox):
    configure(app.home, notify=[inbox.url])
    inbox.answering.clear()
    secrets = "sk-" + "a1b2c3d4" * 4, "Zx81kQp0aLm3Vb7TyHn2Rw5Ec9Ud4Gf6"
    for _ in range(2):
        app.unattended.announce(item(1, f"{secrets[0]} http://127.0.0.1:3080/?token={secrets[1]} {'word ' * 500}"))
    [notice] = until(lambda: inbox.notices)
    assert len(notice["message"]) <= notices.BODY_CHARACTERS
    assert not any(secret in notice["message"] for secret in secrets)
    assert app.unattended.notices.after(0)[0] == 1


def test_a_refused_notice_is_sent_again_only_to_the_service_that_refused(app, inbox, monkeypatch):
    monkeypatch.setattr(notices, "RETRY_WAITS", (0,) * 50)
    with listening() as down:
        down.status = 503
        configure(app.home, notify=[inbox.url, down.url])
        app.unattended.announce(item(1))
        until(lambda: app.unattended.notices.failures)
        down.status = 200
        until(lambda: not app.unattended.notices.failures)
    assert len(inbox.notices) == 1 and len(down.notices) > 1


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("Deploy this service using ghp_Ab3dEf6hIj9kLm2nOp5qRs8tUv1wXy4z", "Deploy this service using [redacted]"),
        ("Please reconfigure everything sk-9f8e7d6c5b4a39281706", "Please reconfigure everything [redacted]"),
        ("Migrate postgres://admin:Tr0ub4dor3horse7@db/app", "Migrate postgres://admin:[redacted]"),
        ("Refactor the authentication middleware thoroughly", "Refactor the authentication middleware t"),
    ],
)
def test_a_secret_that_dsh_cut_in_a_title_is_not_shown(app, typed, shown):
    app.unattended.step(Step(session="a", title=typed[:40]))
    assert [row.title for row in status_of(app).sessions()] == [shown]


def test_a_renamed_session_shows_its_new_name_and_keeps_its_place(app):
    for session in "ab":
        app.unattended.step(Step(session=session, title=session))
    app.unattended.hear([Named(session="a", title="password=hunter2hunter2"), Named(session="unused", title="c")])
    assert [row.title for row in status_of(app).sessions()] == ["b", "password=[redacted]"]
    assert app.unattended.records.run("unused") is None


def test_a_source_that_the_system_refuses_hides_no_other(app, monkeypatch):
    configure(app.home, max_steps=1)
    steps_taken(app, "a")
    monkeypatch.setattr(app.changes, "attention", (app.home.path / "missing").read_text)
    assert [each.kind for each in status_of(app).attention()] == ["limit", "error"]


def test_a_run_pauses_even_if_no_notice_can_be_sent(app, inbox, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/moved/python")
    configure(app.home, max_steps=1, notify=[inbox.url])
    assert steps_taken(app, "a") == 1
    assert [each.kind for each in app.unattended.attention()] == ["limit"]


def test_a_flood_of_notices_ends_with_one_that_says_so(app, inbox, monkeypatch):
    monkeypatch.setattr(notices, "BURST", 2)
    configure(app.home, notify=[inbox.url])
    for number in range(6):
        app.unattended.announce(item(number))
    until(lambda: inbox.count("held back") and inbox.count("Look."))
    assert len(inbox.notices) == 2


def test_the_test_notice_names_a_failing_url_without_its_secret(stage, reins, inbox):
    assert "No URL is set" in reins("notify", "test", status=1).stderr
    configure(stage.home, notify=[inbox.url, "nonsense://hunter2hunter2"])
    said = reins("notify", "test", status=1).stdout
    assert said == "URL 1 (json): the notice was sent.\nURL 2 (nonsense): Apprise does not understand this URL.\n"
    assert inbox.count("This is a test") == 1
