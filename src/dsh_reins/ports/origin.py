"""A process's origin: its claim to descend from a call, checked against DSH's log."""

import math
import time
from functools import cache
from itertools import dropwhile, islice
from typing import Literal, NamedTuple

from msgspec.structs import replace

from dsh_reins.locale import Text
from dsh_reins.ports.descent import Claim, Descent
from dsh_reins.ports.history import History, LoggedCall, Session, header_in
from dsh_reins.ports.kinds import within
from dsh_reins.ports.marker import Marker
from dsh_reins.ports.records import Origin, Owner
from dsh_reins.ports.system import Process
from dsh_reins.redact import redact

UNKNOWN = Origin(level="none", evidence=Text("ports.why_nothing"))
GUESSED = Text("ports.why_likeness")
"""The evidence for an origin that rests only on a process's folder and the time at which it began."""
LOG_DELAY = 5.0
"""Seconds in which DSH may not yet have written what it knows of a call."""
SESSIONS_COMPARED = 8
_STARTERS = ("bash", "pwsh", "run_code", "terminal_send")
_LIKELY_WITHIN = 2.0


class Traced(NamedTuple):
    origin: Origin
    owner: Owner | None = None
    """The job or terminal that it ran in. Whether that still lives is asked anew each time."""
    final: bool = True
    """Nothing that DSH logs later can change it."""


class Tracer:
    """For one scan."""

    def __init__(self, descent: Descent, history: History, slack: float, *, may_guess: bool) -> None:
        self._descent = descent
        self._history = history
        self._slack = slack
        self._may_guess = may_guess
        self._workspaces = cache(history.workspaces)
        self._written_in = cache(history.written_in)
        self._header_in = cache(header_in)
        self._session = cache(history.session)
        self._guess = cache(self._guess_by_folder_and_time)

    def trace(self, process: Process, claim: Claim | None) -> Traced:
        if claim:
            return self._confirm(process, claim)
        comparable = process.mine and process.cwd
        if comparable and not self._may_guess:
            return Traced(UNKNOWN, final=False)
        origin = self._guess(process.cwd, self._descent.began(process)) if comparable else UNKNOWN
        return Traced(origin, final=time.time() - process.started > LOG_DELAY)

    def _confirm(self, process: Process, claim: Claim) -> Traced:
        marker = claim.marker
        session = self._session(marker.session)
        if not session or not (call := _call_running(session, marker)):
            origin = Origin(level="none", evidence=Text("ports.why_unconfirmed"), marked=bool(process.marker))
            return Traced(origin, final=False)
        if claim.root and claim.root.shared:
            return self._in_helper(claim, session, call)
        if not self._descent.fits(claim, math.inf if marker.terminal else call.ended):
            return Traced(self._origin("inferred", "why_wrong_time", session, None if marker.terminal else call))
        if marker.terminal:
            origin = replace(self._origin("verified", "why_terminal", session, None), terminal=marker.terminal)
            return Traced(origin, Owner("terminal", marker.terminal, marker.session, marker.dsh))
        why = "why_marker" if process.marker else "why_root" if claim.root else "why_ancestor"
        owner = Owner("job", call.job, marker.session, marker.dsh, call.label) if call.settled == math.inf else None
        # Until the log has the call's result, it may also lack the call's job, and its end.
        final = call.returned < math.inf or bool(owner)
        return Traced(self._origin("verified", why, session, call), owner, final)

    def _in_helper(self, claim: Claim, session: Session, first: LoggedCall) -> Traced:
        """The runtime of `run_code` can be set to serve call after call, so descent from it names only the session."""
        calls = [call for call in session.calls if call.tool == first.tool and call.began >= first.began]
        line = claim.line[::-1]
        if line and claim.root and line[0].pid == claim.root.pid:
            # A sandbox's launchers and the helper itself all end in the same argument.
            last = line[0].argv[-1:]
            line = list(dropwhile(lambda member: member.argv[-1:] == last, line))
        if line:
            began = line[0].started - claim.drift
            calls = [call for call in calls if call.began - self._slack <= began <= call.returned + self._slack]
            calls = [first] if first.began <= began <= first.returned else calls
        if len(calls) == 1:
            final = bool(line) and calls[0].returned < math.inf
            return Traced(self._origin("verified", "why_helper_call", session, calls[0]), final=final)
        # Any other tool's helper may serve other sessions too.
        level: Literal["verified", "inferred"] = "verified" if first.tool == "run_code" else "inferred"
        return Traced(self._origin(level, "why_helper", session, None))

    def _guess_by_folder_and_time(self, cwd: str, began: float) -> Origin:
        folders = (
            folder
            for workspace, group in self._workspaces()
            if within(cwd, workspace)
            for written, folder in self._written_in(group)
            if written >= began - _LIKELY_WITHIN
        )
        headers = filter(None, map(self._header_in, folders))
        sessions = (self._session(header.id) for header in headers if header.created_at / 1000 <= began + self._slack)
        matches = [
            (session, call)
            for session in islice(filter(None, sessions), SESSIONS_COMPARED)
            for call in session.calls
            if call.tool in _STARTERS and call.began - self._slack <= began <= call.returned + _LIKELY_WITHIN
        ]
        if not matches:
            return UNKNOWN
        session, call = max(matches, key=lambda match: match[1].began)
        return self._origin("inferred", "why_likeness", session, None if call.tool == "terminal_send" else call)

    def _origin(
        self, level: Literal["verified", "inferred"], why: str, session: Session, call: LoggedCall | None
    ) -> Origin:
        top = self._history.top(session)
        origin = Origin(
            level=level,
            evidence=Text(f"ports.{why}"),
            session=session.header.id,
            top_session=top.header.id,
            workspace=redact(top.header.cwd),
        )
        if not call:
            return origin
        # A subagent works on what the user had asked when it was created, whatever they have said since.
        asked = call.began if top is session else session.header.created_at / 1000
        request = self._history.request(top, asked)
        return replace(
            origin,
            turn=call.turn,
            step=call.step,
            call=call.id,
            seq=call.seq,
            root_call=call.root,
            tool=call.tool,
            request=request,
        )


def _call_running(session: Session, marker: Marker) -> LoggedCall | None:
    """The call that the marker names, if it was running at the marker's time. Calls can share an id."""
    named = (call for call in reversed(session.calls) if call.id == marker.call and call.began <= marker.time)
    call = next(named, None)
    return call if call and marker.time <= call.returned else None
