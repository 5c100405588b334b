"""Audit entries as screens show them, with each call's arguments taken from DSH's own log."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from cachetools import LRUCache
from msgspec import Struct

from dsh_reins.dsh import logs
from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.events import MALFORMED, Event
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.host import Link
from dsh_reins.dsh.host.review import call_events
from dsh_reins.errors import Problem
from dsh_reins.locale import Text
from dsh_reins.redact import redact
from dsh_reins.review.audit.logged_calls import PastCall, past_calls, summary
from dsh_reins.review.audit.record import ARGUMENT_CHARS, Decider, Entry, Words
from dsh_reins.review.policy.service import Policy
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
    kind: tuple[Rule, ...]
    """The rules that would allow calls like it."""


class History:
    def __init__(self, home: Home, link: Link, policy: Policy) -> None:
        self._home = home
        self._link = link
        self._policy = policy
        self._rows = LRUCache[tuple[int, float], Row](_REMEMBERED)
        self._lock = threading.Lock()

    def rows(self, entries: Sequence[Entry]) -> list[Row]:
        """An open tab asks again after each call, so a row is worked out once."""
        with self._lock:
            known = {key: self._rows[key] for key in map(_key, entries) if key in self._rows}
        missing = defaultdict(list)
        for entry in entries:
            if _key(entry) not in known:
                missing[entry.detail.caller].append(entry)
        for caller, wanted in missing.items():
            calls = self._calls(caller, {entry.detail.call_id for entry in wanted})
            for entry in wanted:
                known[_key(entry)] = self._row(entry, _nearest(calls[entry.detail.call_id], entry.detail.time))
        with self._lock:
            self._rows.update(known)
        return [known[_key(entry)] for entry in entries]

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

    def _row(self, entry: Entry, past: PastCall | None) -> Row:
        detail = entry.detail
        reason: Text = _stored(detail.reason)
        kind: tuple[Rule, ...] = ()
        if past:
            call = Call(
                tool=past.tool,
                arguments=past.arguments,
                cwd=detail.cwd,
                workspace=detail.workspace,
                sandbox=detail.sandbox,
            )
            found = self._policy.assess(call, disk=not (entry.local and entry.allowed))
            if found.rule == entry.rule:
                reason = found.reason
                if not entry.local and not found.user_only and not any(map(holds_secret, found.kind)):
                    kind = found.kind
        for note in detail.notes:
            reason = Text("base.with_hint", reason=reason, hint=_stored(note))
        return Row(
            id=entry.id,
            time=detail.time,
            session=entry.session,
            subagent=detail.caller != entry.session,
            call_id=detail.call_id,
            tool=detail.tool,
            action=summary(past.arguments, ARGUMENT_CHARS) if past else detail.arguments or "",
            verdict="allow" if entry.allowed else "deny",
            by=entry.by,
            outcome=Text(f"review.{'allowed' if entry.allowed else 'refused'}_by_{entry.by}"),
            rule=entry.rule,
            reason=reason,
            milliseconds=detail.milliseconds,
            model_calls=entry.requests,
            kind=kind,
        )


def holds_secret(rule: Rule) -> bool:
    """Such a rule is never offered: it would be shown and stored."""
    return redact(rule.command) != rule.command


def _nearest(calls: Sequence[PastCall], time: float) -> PastCall | None:
    """A model may use a call id twice. Each call is logged just before it is checked."""
    return min(calls, key=lambda call: abs(call.time - time), default=None)


def _key(entry: Entry) -> tuple[int, float]:
    return entry.id, entry.detail.time


def _stored(words: Words) -> Text:
    return Text("base.stored", **words)
