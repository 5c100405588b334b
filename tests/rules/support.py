"""A session's log that holds only messages."""

from benchmarks import session_log


def write_log(home, session, messages, cwd="/work/shop", **header):
    """A message is text, or (text, id), or (text, id, the kind of its source)."""
    named = ((each, f"{session}-{seq}") if isinstance(each, str) else each for seq, each in enumerate(messages))
    session_log.write_log(home, session, [session_log.said(*each) for each in named], cwd=cwd, **header)
    return session
