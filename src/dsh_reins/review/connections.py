"""Whether code in the sandbox may reach a host, or a local service that the agent did not start."""

import hashlib
import re
import threading
import time
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from weakref import WeakValueDictionary

from cachetools import LRUCache

from dsh_reins.dsh.calls import Call, Decision
from dsh_reins.dsh.host import Link
from dsh_reins.dsh.host.model import Cost
from dsh_reins.effects import Effect
from dsh_reins.errors import Problem
from dsh_reins.locale import Language, Text
from dsh_reins.review.audit.record import Decided, Outcome
from dsh_reins.review.case import Case
from dsh_reins.review.deciders import Deciders
from dsh_reins.review.gate import Objection
from dsh_reins.review.policy.assessment import Assessment
from dsh_reins.review.service import Review
from dsh_reins.review.settings import HostSettings
from dsh_reins.review.wording import joined

_WEB_PORTS = (80, 443)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_LONGEST_WAIT = 90_000
"""Seconds: more than a review and a question can take together."""


class Connections:
    def __init__(
        self,
        review: Review,
        deciders: Deciders,
        link: Link,
        settings: Callable[[], HostSettings],
        objection: Objection,
        language: Callable[[str], Language],
    ) -> None:
        self._review = review
        self._deciders = deciders
        self._link = link
        self._settings = settings
        self._objection = objection
        self._language = language
        self._turns: WeakValueDictionary[tuple[str, str], threading.Semaphore] = WeakValueDictionary()
        self._audited: LRUCache[tuple[str, str], None] = LRUCache(1000)
        self._lock = threading.Lock()

    def judge(self, call: Call, host: str, port: int, *, local: bool = False, program: str = "") -> Decision:
        """Once for each session. A Unix socket has its path as `host`, and the port 0."""
        host = "localhost" if local and port else host.rstrip(".")
        host = host.lower() if port else host
        name = host if not port or (port in _WEB_PORTS and not local) else f"{host}:{port}"
        hosts = _LOOPBACK if local and port else (host,)
        spellings = (*hosts, *(f"{each}:{port}" for each in hosts))
        with self._lock:
            turn = self._turns.setdefault((call.top_session, name), threading.Semaphore())
        self._link.extend(_LONGEST_WAIT)
        with turn:  # Code opens several connections at once, and the user is asked about one.
            try:
                why_not = self._why_not(call, name, spellings, local, program)
            except Problem as problem:
                why_not = problem.text
        if why_not is None:
            return Decision(allow=True)
        reason = joined(Text("review.host_blocked", host=name), why_not)
        return Decision(allow=False, code="network", reason=reason.render(self._language(call.top_session)))

    def _why_not(self, call: Call, name: str, spellings: tuple[str, ...], local: bool, program: str) -> Text | None:
        session, began = call.top_session, time.time()
        settings, allowed = self._settings(), self._review.allowances.of(session)
        concern = Text(
            "review.reaches_local" if local else "review.reaches_host", host=name, program=program or call.tool
        )
        effects = (Effect("network", spellings[0]),)
        rule = self._objection(session, effects) or ""
        # A permission yields to a standing rule until the two have been weighed together.
        weighed = hashlib.sha256(f"{name}\n{rule}".encode(errors="replace")).hexdigest()
        permission_holds = not rule or self._review.allowances.is_cleared(session, weighed)
        cost = Cost()
        if _matches(settings.deny, spellings):
            outcome = Outcome(False, "rules", (Text("review.host_denied"),))
        elif permission_holds and _matches(settings.allow, spellings):
            outcome = Outcome(True, "rules")
        elif permission_holds and name in allowed.hosts:
            return None
        elif name in allowed.blocked_hosts:
            return Text("review.host_refused_before")
        elif self._review.approvals.state_of(session, name) in ("missed", "dismissed"):
            return Text("review.host_unanswered")
        elif call.aside:
            outcome = Outcome(False, "rules", (Text("review.aside"),))
        else:
            found = Assessment("review", "network", concern, effects=effects)
            concerns = [Text("review.standing_rule", rule=rule), concern] if rule else [concern]
            outcome = self._deciders.decide(Case(call, found, concerns, standing_rule=rule, connection=name), cost)
            if outcome.by != "nobody":
                self._review.allowances.remember_host(session, name, allowed=outcome.allowed)
            if outcome.allowed and rule:
                self._review.allowances.clear(session, [weighed])
        if outcome.by != "rules" or self._is_first_sight(session, name):
            self._review.audit.record(
                Decided(call, "network", concern, outcome, began, time.time(), cost, connection=name)
            )
        if outcome.allowed:
            return None
        return joined(*outcome.notes, Text("review.no_way_round") if outcome.by != "nobody" else None)

    def _is_first_sight(self, session: str, name: str) -> bool:
        """The settings are asked for every connection, and the audit shows their answer once."""
        with self._lock:
            is_new = (session, name) not in self._audited
            self._audited[session, name] = None
        return is_new


def _matches(patterns: Iterable[str], spellings: Iterable[str]) -> bool:
    """Brackets are those of an IPv6 address, as in `[::1]:5432`."""
    plain = (re.sub(r"^\[(.*:.*)\]", r"\1", pattern.lower()) for pattern in patterns)
    return any(fnmatchcase(name.lower(), pattern) for pattern in plain for name in spellings)
