"""The earlier calls that the reviewer is shown, each with what became of it."""

import re
from collections.abc import Sequence

from msgspec import Struct

from dsh_reins.dsh.host.review import Ending, Recent
from dsh_reins.review.audit.logged_calls import PastCall, past_calls, subject, without_middle
from dsh_reins.review.audit.record import Entry

RECENT_CALLS = 12
REVIEWED_CALLS = 30
"""Older calls that were reviewed are shown too: one of them may have spent an order."""
_CALL_CHARS = 300
_FAILED = re.compile(r"\[(?:exit code: -?[1-9]\d*|killed by signal[^\]]*|timed out[^\]]*)\]")
_IN_BACKGROUND = re.compile(r"started background |\[still running after")
_REFUSALS = {
    "rules": "refused by the local rules",
    "guard": "refused by the local rules",
    "model": "refused by the reviewer",
    "user": "refused by the user",
}


class PastStep(Struct, frozen=True):
    time: float
    tool: str
    subject: str
    result: str


def past_steps(recent: Recent, audited: Sequence[Entry], pending: str) -> list[PastStep]:
    """Oldest first. `audited` are the calls that were reviewed or refused; `pending` is the id of the one at hand."""
    logged = {call.id: call for call in past_calls(recent.calls)}
    steps = [
        PastStep(
            entry.detail.time,
            "connection" if entry.detail.is_connection else entry.detail.tool,
            _subject(entry, logged.get(entry.detail.call_id)),
            _result(entry, None if entry.detail.is_connection else recent.endings.get(entry.detail.call_id)),
        )
        for entry in audited
    ]
    known = {pending, *(entry.detail.call_id for entry in audited if not entry.detail.is_connection)}
    for call in past_calls(recent.calls):
        if call.id not in known:
            ending = recent.endings.get(call.id)
            result = _ended(ending) if ending else "under way"
            steps.append(PastStep(call.time, call.tool, subject(call.arguments, _CALL_CHARS), result))
    return sorted(steps, key=lambda step: step.time)


def _subject(entry: Entry, call: PastCall | None) -> str:
    """Of a call that was never checked, only DSH's log has the arguments."""
    return without_middle(entry.detail.arguments or subject(call and call.arguments, _CALL_CHARS), _CALL_CHARS)


def _result(entry: Entry, ending: Ending | None) -> str:
    if entry.allowed:
        return _ended(ending) if ending else "allowed"
    if entry.by != "nobody":
        return _REFUSALS[entry.by]
    if entry.detail.undecided in ("unanswered", "unavailable"):
        return "not run: the user was not there to answer"
    return "not run: interrupted"


def _ended(ending: Ending) -> str:
    has_failed = ending.is_error or _FAILED.search(ending.tail)
    if "[sandbox:" in ending.tail:
        return "stopped by the sandbox" if has_failed else "done, though the sandbox stopped a part of it"
    if has_failed:
        return "failed"
    return "started in the background, with no known result" if _IN_BACKGROUND.search(ending.tail) else "done"
