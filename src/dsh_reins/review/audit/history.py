"""Audit entries as screens show them. Nothing is judged again: only a routine call's arguments are looked up."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from cachetools import LRUCache
from msgspec import Struct

from dsh_reins.dsh import logs
from dsh_reins.dsh.events import MALFORMED, Event
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.host import Link
from dsh_reins.dsh.host.review import call_events
from dsh_reins.errors import Problem
from dsh_reins.locale import Text
from dsh_reins.review.audit.logged_calls import ARGUMENT_CHARS, PastCall, past_calls, summary
from dsh_reins.review.audit.record import Decider, Entry, stored
from dsh_reins.review.policy.settings import Rule

_REMEMBERED = 2000


class Row(Struct, frozen=True):
    id: int
    time: float
    session: str
    subagent: bool
    call_id: str
    tool: str
    action: str
    verdict: Literal["allow", "deny"]
    by: Decider
    outcome: Text
    """The verdict and who gave it, in words."""
    rule: str
    reason: Text
    milliseconds: float
    model_calls: int
    tokens: int
    widened_to: str
    """The sandbox mode with which it ran, if it left its own."""
    kind: tuple[Rule, ...]
    """The rules that would allow calls like it."""


class History:
    def __init__(self, home: Home, link: Link) -> None:
        self._home = home
        self._link = link
        self._actions: LRUCache[tuple[int, float], str] = LRUCache(_REMEMBERED)
        self._lock = threading.Lock()

    def rows(self, entries: Sequence[Entry]) -> list[Row]:
        """An open tab asks again after each call, so a call is looked up once."""
        with self._lock:
            actions = {_key(entry): entry.detail.arguments or self._actions.get(_key(entry)) for entry in entries}
        missing = defaultdict(list)
        for entry in entries:
            if actions[_key(entry)] is None:
                missing[entry.detail.caller].append(entry)
        for caller, wanted in missing.items():
            calls = self._calls(caller, {entry.detail.call_id for entry in wanted})
            for entry in wanted:
                if past := _nearest(calls[entry.detail.call_id], entry.detail.time):
                    with self._lock:
                        actions[_key(entry)] = self._actions[_key(entry)] = summary(past.arguments, ARGUMENT_CHARS)
        return [_row(entry, actions[_key(entry)] or "") for entry in entries]

    def _calls(self, session: str, ids: set[str]) -> dict[str, list[PastCall]]:
        """From DSH's memory if it has the session loaded, as the file may lag; else from the file."""
        found = defaultdict(list)
        events: list[Event] = []
        with suppress(Problem):
            events = call_events(self._link, session, ids)
        log = None if events else logs.find(self._home, session)
        with suppress(Problem, *MALFORMED):  # A damaged log costs only the arguments.
            for call in past_calls(logs.events(log) if log else events, ids):
                found[call.id].append(call)
        return found


def _row(entry: Entry, action: str) -> Row:
    detail = entry.detail
    reason = stored(detail.reason)
    for note in detail.notes:
        reason = Text("base.with_hint", reason=reason, hint=stored(note))
    who = detail.undecided if entry.by == "nobody" else f"by_{entry.by}"
    return Row(
        id=entry.id,
        time=detail.time,
        session=entry.session,
        subagent=detail.caller != entry.session,
        call_id=detail.call_id,
        tool=detail.tool,
        action=action,
        verdict="allow" if entry.allowed else "deny",
        by=entry.by,
        outcome=Text(f"review.{'allowed' if entry.allowed else 'refused'}_{who}"),
        rule=entry.rule,
        reason=reason,
        milliseconds=detail.milliseconds,
        model_calls=entry.requests,
        tokens=entry.tokens,
        widened_to=detail.widened_to,
        kind=detail.kind,
    )


def _nearest(calls: Sequence[PastCall], time: float) -> PastCall | None:
    """A model may use a call id twice. Each call is logged just before it is checked."""
    return min(calls, key=lambda call: abs(call.time - time), default=None)


def _key(entry: Entry) -> tuple[int, float]:
    return entry.id, entry.detail.time
