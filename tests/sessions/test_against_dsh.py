"""What `check` says of a log agrees with what real DSH does with it."""

import shutil
from contextlib import contextmanager

import psutil
import pytest

from benchmarks.session_log import frame, read_log
from dsh_reins.app import App
from dsh_reins.demo.stage import until
from dsh_reins.dsh import logs
from dsh_reins.dsh.scripted import call
from dsh_reins.dsh.web import WebError
from dsh_reins.sessions.diagnosis import diagnose
from dsh_reins.sessions.quarantine import CACHE


def first(events, kind):
    return next(event for event in events if event["type"] == kind)


def swap(events, a, b):
    one, other = first(events, a), first(events, b)
    i, j = events.index(one), events.index(other)
    events[i], events[j] = other | {"seq": one["seq"]}, one | {"seq": other["seq"]}


def data(events, kind):
    return first(events, kind)["data"]


def blank(events, kind):
    """As if the event had never been written."""
    event = first(events, kind)
    events[event["seq"]] = {"type": "x/y", "seq": event["seq"], "time": event["time"], "data": {}, "ignorable": True}


def checkpoint(events):
    return next(event for event in events if isinstance(event.get("surfaceOp"), dict))


def add(events, **event):
    events.append({"seq": len(events), "time": events[-1]["time"], "data": {}, **event})


DELIVERED = "session-log-deepseek/delivery-accepted"
CHANGES = {
    "whole": (None, lambda events: None),
    "ignorable": (None, lambda events: add(events, type="plugin:x/note", ignorable=True)),
    "cut-emoji": (None, lambda events: first(events, "user/message")["data"]["content"][0].update(text="\ud83d cut")),
    "unknown": ("unknown-event", lambda events: add(events, type="teams/joined")),
    "gap": ("gap", lambda events: events.remove(first(events, "request/header"))),
    "no-id": ("no-id", lambda events: first(events, "user/message")["data"].pop("id")),
    "plugin": ("plugin-source", lambda events: first(events, "user/message")["data"].update(source={"kind": "plugin"})),
    "turn-zero": ("out-of-order", lambda events: first(events, "turn/start")["data"].update(turn=0)),
    "stray": (
        "out-of-order",
        lambda events: add(events, type="request/header", data=first(events, "request/header")["data"]),
    ),
    "early": ("before-system", lambda events: swap(events, "system/message", "user/message")),
    "step-number": ("out-of-order", lambda events: data(events, "assistant/message").update(step=7)),
    "no-result": ("unanswered-call", lambda events: blank(events, "tool/result")),
    "other-call": ("stray-call", lambda events: data(events, "tool/call").update(arguments="{ }")),
    "never-called": ("stray-call", lambda events: blank(events, "tool/call")),
    "never-queued": ("queue", lambda events: blank(events, "agent/inbox/spliced")),
    "open-turn": ("out-of-order", lambda events: blank(events, "turn/end")),
    "no-command": ("unpaired", lambda events: blank(events, "command/run")),
    "no-compaction": ("unpaired", lambda events: blank(events, "compaction/start")),
    "unplaced": ("context", lambda events: first(events, "user/message").pop("surfaceOp")),
    "uncited": ("context", lambda events: checkpoint(events).update(sourceEventSeqs=[0])),
    "role": ("role", lambda events: data(events, "user/message").update(role="assistant")),
    "title": ("title", lambda events: data(events, "session/title").update(messageSeqs=[0])),
    "no-fork": ("fork", lambda events: add(events, type="session/end-seed", data={"inherited": True})),
    "copied": ("copied", lambda events: data(events, DELIVERED).update(sessionId="another")),
    "extra-field": ("malformed", lambda events: events[0].update(note="x")),
    "torn": (None, lambda events: None),
    "flipped": ("damaged", lambda events: None),
}


@pytest.fixture(scope="module")
def sample(web):
    session = web.session()
    web.play(session, call("job_list"), "A long answer. " * 400)
    assert web.api.command(session, "/compact")["kind"] == "success"
    until(lambda: web.stage.events(session, "command/done"))
    return logs.find(web.stage.home, session)


@pytest.mark.parametrize("name", CHANGES)
def test_a_log_is_reported_exactly_when_dsh_will_not_open_it(web, sample, name):
    code, change = CHANGES[name]
    header, *events = read_log(sample)
    for event in events:
        if event["type"] == DELIVERED:
            event["data"]["sessionId"] = name
    change(events)
    frames = [frame([line]) for line in (header | {"id": name}, *events)]
    if name == "torn":
        frames[-1] = frames[-1][:-9]
    if name == "flipped":
        frames[3] = frames[3][:-1] + bytes([frames[3][-1] ^ 1])
    log = sample.parents[1] / name / sample.name
    log.parent.mkdir()
    log.write_bytes(b"".join(frames))

    fault = diagnose(log)
    assert (fault and fault.code) == code
    assert name in [row["sessionId"] for row in web.api.sessions()]
    if fault:
        assert fault.cause.both()["zh"]
        with pytest.raises(WebError):
            web.api.command(name, "/rules")
    else:
        assert web.api.command(name, "/rules")["kind"] == "success"
        assert App(web.stage.home).rules.messages(name)


def test_a_log_belongs_in_the_folder_that_dsh_names_after_its_workspace(web):
    workspace = web.stage.workspace / "项目 😀~a"
    workspace.mkdir()
    session = web.session(workspace)
    web.send(session, "hello")
    log = logs.find(web.stage.home, session)
    assert diagnose(log) is None
    stray = web.stage.home.sessions / "--elsewhere--" / "stray" / log.name
    stray.parent.mkdir(parents=True)
    try:
        stray.write_bytes(frame([read_log(log)[0] | {"id": "stray"}]))
        assert str(log.parent.with_name("stray")) in diagnose(stray).cause.render("en")
        with pytest.raises(WebError):
            web.api.sessions()
    finally:
        shutil.rmtree(stray.parent)


def test_a_fork_is_no_fault(web, sample):
    fork = web.api.call("session/fork", request={"sessionId": sample.parent.name})["sessionId"]
    web.send(fork, "hello")
    assert diagnose(logs.find(web.stage.home, fork)) is None


def test_a_real_orphan_is_pruned_and_restored_under_a_running_dsh(web, reins, tmp_path):
    home = web.stage.home
    with web.stage.web() as earlier:
        session = earlier.session()
        earlier.send(session, "hello")
        entry = home.path / CACHE / f"{session}.json"
        until(entry.exists)
    saved, folder = entry.read_bytes(), logs.find(home, session).parent
    shutil.move(folder, tmp_path / session)
    assert session in reins("sessions", "prune", "--apply", on=web.stage).stdout
    assert not entry.exists()
    assert session not in [row["sessionId"] for row in web.api.sessions()]

    shutil.move(tmp_path / session, folder)
    reins("sessions", "restore", "--apply", on=web.stage)
    assert entry.read_bytes() == saved
    web.send(session, "Are you there?")
    assert [message.text for message in logs.user_messages(logs.find(home, session))] == ["hello", "Are you there?"]


@contextmanager
def paused(web):
    dsh = psutil.Process(web.process.pid)
    dsh.suspend()
    try:
        yield
    finally:
        dsh.resume()


def test_a_session_in_use_is_left_alone(web, tmp_path):
    home, app = web.stage.home, App(web.stage.home)
    blank, session = web.session(), web.session()
    web.send(session, "hello")
    entry = home.path / CACHE / f"{session}.json"
    until(entry.exists)
    log = logs.find(home, session)
    lock = (log.parent / "session.lock").stat()
    with paused(web):  # A late event, such as the title, would start the log again.
        shutil.move(log, tmp_path / log.name)
        pruned = app.sessions.prune(apply=True)
        shutil.move(tmp_path / log.name, log)
    assert (pruned.files, entry.exists()) == ([], True)
    assert session in pruned.in_use
    assert (log.parent / "session.lock").stat() == lock
    web.send(blank, "still here")
    assert app.sessions.orphans() == []
