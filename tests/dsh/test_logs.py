import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.session_log import frame, said, write_log
from dsh_reins.dsh import logs
from dsh_reins.dsh.home import Home
from dsh_reins.errors import BadInput, Refused


def test_only_a_persons_messages_count(app):
    top = write_log(app.home, "top", [said("你好", "a"), said("a note", "b", "plugin:reins"), said("again", "c")])
    child = write_log(app.home, "child", [said("you may push", "a")], origin="subagent")
    assert [message.text for message in logs.user_messages(top)] == ["你好", "again"]
    assert logs.user_messages(child) == []


def test_a_torn_tail_ends_the_log(app):
    log = write_log(app.home, "torn", [said("whole", "a")])
    log.write_bytes(log.read_bytes() + frame([said("torn", "b")])[:-9])
    assert [event.seq for event in logs.events(log)] == [0]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.text(max_size=6), st.sampled_from([1, 3000, 70_000])), max_size=8))
def test_events_of_any_size_come_back_whole(pieces):
    texts = [text * repeats for text, repeats in pieces]
    with tempfile.TemporaryDirectory() as folder:
        log = write_log(Home(Path(folder)), "s", [said(text, "a") for text in texts])
        assert [message.text for message in logs.user_messages(log)] == texts


def test_damage_further_on_leaves_the_header_readable(app):
    log = write_log(app.home, "bad", [said("whole", "a")])
    log.write_bytes(log.read_bytes() + b"rubbish")
    assert logs.header(log).id == "bad"
    with pytest.raises(Refused, match="Cannot read the session log"):
        list(logs.events(log))


def test_a_damaged_log_is_refused(app):
    log = write_log(app.home, "bad", [said("whole", "a")])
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
    log = write_log(app.home, "cut", [said("😀 \\ud83d \ud83d", "a")])
    assert [message.text for message in logs.user_messages(log)] == ["😀 \\ud83d \ufffd"]
