"""Calls as DSH logged them, and the short form in which one is shown."""

import sys
from collections.abc import Container, Iterable, Iterator
from typing import Any

import msgspec
from msgspec import Struct

from dsh_reins.dsh.events import Event, InnerCallStart, ToolCall, decoded
from dsh_reins.redact import excerpt

CALL_EVENTS = (ToolCall, InnerCallStart)
_SUBJECTS = ("command", "text", "code", "script", "pattern", "file_path", "path", "url", "cd", "action", "target")
_SUBJECT_SAYS_ALL = ("bash", "pwsh", "run_code", "write", "edit", "str_replace_editor")
"""Apart from `workdir`, their other arguments are a file's text or the agent's prose."""
ARGUMENT_CHARS = 2000
_READ_AHEAD = 8192


class PastCall(Struct, frozen=True):
    id: str
    time: float
    tool: str
    arguments: Any


def past_call(event: Event, call: ToolCall | InnerCallStart) -> PastCall:
    try:
        arguments = msgspec.json.decode(call.arguments or "{}")
    except (msgspec.DecodeError, RecursionError):
        arguments = None
    return PastCall(call.call_id, event.time, call.name, arguments)


def past_calls(events: Iterable[Event], ids: Container[str] | None = None) -> Iterator[PastCall]:
    """The calls that those events begin, or only the ones with the given ids."""
    for event, data in decoded(events, *CALL_EVENTS):
        if isinstance(data, CALL_EVENTS) and (ids is None or data.call_id in ids):
            yield past_call(event, data)


def subject(arguments: object, limit: int) -> str:
    """What a call acts on, redacted: its command or its paths, and none of the agent's prose."""
    given = arguments if isinstance(arguments, dict) else {}
    return _short(" ".join(given[key] for key in _SUBJECTS if isinstance(given.get(key), str)), limit)


def summary(arguments: object, limit: int) -> str:
    """For the user: the subject, or all the arguments of a call that has none."""
    return subject(arguments, limit) or (_short(msgspec.json.encode(arguments).decode(), limit) if arguments else "")


def in_full(tool: str, arguments: object) -> str:
    """For a user who may approve the call: its subject, and below it any other argument that says what it does."""
    given = arguments if isinstance(arguments, dict) else {}
    names = ["workdir"] if tool in _SUBJECT_SAYS_ALL else [name for name in given if name not in _SUBJECTS]
    others = {name: given[name] for name in names if given.get(name) not in (None, "")}
    if not others or not subject(arguments, 1):
        return summary(arguments, ARGUMENT_CHARS)
    below = summary(others, ARGUMENT_CHARS // 2)
    return f"{subject(arguments, ARGUMENT_CHARS - len(below) - 1)}\n{below}"


def _short(text: str, limit: int) -> str:
    """A long command loses its middle: what follows a long message or a heredoc is often the part that matters."""
    # Redaction reads far enough past each cut to see any secret that crosses it, and no further.
    reach = limit + _READ_AHEAD
    start = excerpt(text[:reach], sys.maxsize)
    if len(text) <= reach and len(start) <= limit:
        return start
    end = start if len(text) <= reach else excerpt(text[-reach:], sys.maxsize)
    return without_middle(f"{start[:limit]} {end[-limit:]}", limit)


def without_middle(text: str, limit: int) -> str:
    half = (limit - 1) // 2
    return text if len(text) <= limit else f"{text[:half]}…{text[len(text) - half :]}"
