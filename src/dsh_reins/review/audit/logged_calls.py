"""Calls as DSH logged them, and the short form in which one is shown."""

from typing import Any

import msgspec
from msgspec import Struct

from dsh_reins.dsh.logs import Event
from dsh_reins.redact import excerpt

CALL_EVENTS = ("tool/call", "tool/ptc-dispatch-start")
_SUBJECTS = ("command", "text", "code", "script", "pattern", "file_path", "path", "url", "cd", "action", "target")
_READ_AHEAD = 8192


class PastCall(Struct, frozen=True):
    id: str
    time: float
    tool: str
    arguments: Any


def past_call(event: Event) -> PastCall:
    """A call inside `run_code` has its arguments parsed; any other has them as the model's own text."""
    data = event.data
    arguments = data.get("arguments")
    if isinstance(arguments, str):
        try:
            arguments = msgspec.json.decode(arguments or "{}")
        except (msgspec.DecodeError, RecursionError):
            arguments = None
    return PastCall(data.get("subCallId") or data.get("callId", ""), event.time, data.get("name", ""), arguments)


def subject(arguments: object, limit: int) -> str:
    """What a call acts on, redacted: its command or its paths, and none of the agent's prose."""
    given = arguments if isinstance(arguments, dict) else {}
    return _short(" ".join(given[key] for key in _SUBJECTS if isinstance(given.get(key), str)), limit)


def summary(arguments: object, limit: int) -> str:
    """For the user: the subject, or all the arguments of a call that has none."""
    return subject(arguments, limit) or (_short(msgspec.json.encode(arguments).decode(), limit) if arguments else "")


def _short(text: str, limit: int) -> str:
    # Redaction reads far enough past the cut to see any secret that crosses it, and no further.
    return excerpt(text[: limit + _READ_AHEAD], limit)
