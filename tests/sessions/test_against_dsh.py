"""What `check` says of a log agrees with what real DSH does with it."""

import shutil
from contextlib import contextmanager

import psutil
import pytest

from benchmarks.session_log import frame, read_log
from dsh_reins.app import App
from dsh_reins.demo.stage import until
from dsh_reins.dsh import logs
from dsh_reins.dsh.web import WebError
from dsh_reins.sessions.diagnosis import diagnose
from dsh_reins.sessions.quarantine import CACHE


def first(events, kind):
    return next(event for event in events if event["type"] == kind)


def swap(events, a, b):
    one, other = first(events, a), first(events, b)
    i, j = events.index(one), events.index(other)
    events[i], events[j] = other | {"seq": one["seq"]}, one | {"seq": other["seq"]}


def add(events, **event):
    events.append({"seq": len(events), "time": events[-1]["time"], "data": {}, **event})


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
    "torn": (None, lambda events: None),
    "flipped": ("damaged", lambda events: None),
}


@pytest.fixture(scope="module")
def sample(web):
    session = web.session()
    web.send(session, "hello")
    return logs.find(web.stage.home, session)


@pytest.mark.parametrize("name", CHANGES)
def test_a_log_is_reported_exactly_when_dsh_will_not_open_it(web, sample, name):
    code, change = CHANGES[name]
    header, *events = read_log(sample)
    for event in events:
        if event["type"].endswith("/delivery-accepted"):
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
