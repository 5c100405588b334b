import json

import pytest

from dsh_reins.dsh import logs
from dsh_reins.errors import BadInput, Refused


def said(seq, text, kind="user"):
    data = {"id": f"m{seq}", "content": [{"type": "text", "text": text}], "source": {"kind": kind}}
    return {"type": "user/message", "seq": seq, "time": 1, "data": data}


def write_log(home, session, *events, **header):
    log = home.sessions / "--work--" / session / "session.v4.jsonl.zstd"
    log.parent.mkdir(parents=True)
    lines = [{"type": "session", "version": 4, "id": session, **header}, *events]
    log.write_bytes(b"".join(logs.zstd.compress(json.dumps(line).encode() + b"\n") for line in lines))
    return log


def test_only_a_persons_messages_count(app):
    top = write_log(app.home, "top", said(0, "你好"), said(1, "a note", "plugin:reins"), said(2, "again"))
    child = write_log(app.home, "child", said(0, "you may push"), origin="subagent")
    assert [message.text for message in logs.user_messages(top)] == ["你好", "again"]
    assert logs.user_messages(child) == []


def test_a_torn_tail_ends_the_log(app):
    log = write_log(app.home, "torn", said(0, "whole"), said(1, "torn"))
    log.write_bytes(log.read_bytes()[:-9])
    assert [event.seq for event in logs.events(log)] == [0]


def test_a_damaged_log_is_refused(app):
    log = write_log(app.home, "bad", said(0, "whole"))
    log.write_bytes(b"junk" + log.read_bytes())
    with pytest.raises(Refused, match="Cannot read the session log"):
        list(logs.events(log))


def test_a_unique_part_of_an_id_is_enough(app):
    write_log(app.home, "session-abc1")
    write_log(app.home, "session-abd2")
    assert logs.resolve(app.home, "abc") == "session-abc1"
    for typed, cause in [("ab", "2 sessions"), ("zzz", "No session"), ("../x", "No session"), ("", "No session")]:
        with pytest.raises(BadInput, match=cause):
            logs.resolve(app.home, typed)


def test_text_cut_inside_an_emoji_still_reads(app):
    log = write_log(app.home, "cut", said(0, "😀 \\ud83d \ud83d"))
    assert [message.text for message in logs.user_messages(log)] == ["😀 \\ud83d \ufffd"]
