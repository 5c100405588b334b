"""A session's log that holds only messages."""

import itertools

from benchmarks import session_log

_clock = itertools.count(1)
_times = {}


def write_log(home, session, messages, cwd="/work/shop", **header):
    """A message is text, or (text, id), or (text, id, the kind of its source)."""
    named = ((each, f"{session}-{seq}") if isinstance(each, str) else each for seq, each in enumerate(messages))
    events = [session_log.said(*each) for each in named]
    for event in events:  # A message keeps its time when its log is written again, or it is copied to another.
        event["time"] = _times.setdefault((home.path, event["data"]["id"]), next(_clock))
    session_log.write_log(home, session, events, cwd=cwd, **header)
    return session
