"""From a scan of the system to listeners with their origins. A repeat with nothing changed is nearly free."""

import os
import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from dsh_reins.errors import Problem
from dsh_reins.locale import Text
from dsh_reins.ports.descent import Descent
from dsh_reins.ports.history import History
from dsh_reins.ports.kinds import is_sandbox_relay, program_of, project_of, protection, toolchain_of
from dsh_reins.ports.origin import Traced, Tracer
from dsh_reins.ports.records import Holder, Listener, Origin
from dsh_reins.ports.roots import Roots
from dsh_reins.ports.system import Endpoint, Process, Processes, Scan, System
from dsh_reins.redact import excerpt, redact

COMMAND_LIMIT = 500
FULL_SCAN_EVERY = 30.0
"""Seconds for which a refresh may build on an earlier scan."""
_RETRACE_EVERY = 1.0
_HIDDEN = Origin(level="none", evidence=Text("ports.why_hidden"))
_RELAY = Traced(Origin(level="none", evidence=Text("ports.why_relay")))
_SPACED = re.compile(r"([\w.-]+=)?(.*\s.*)", re.DOTALL)


class Listing(NamedTuple):
    listeners: list[Listener]
    fault: Text | None
    """Why the recorded roots could not be read."""


class Survey:
    def __init__(self, system: System, roots: Roots, history: History, *, in_dsh: bool) -> None:
        self._system = system
        self._roots = roots
        self._history = history
        self._in_dsh = in_dsh
        self._lock = threading.Lock()
        self._found = Listing([], None)
        self._has_guessed = False
        self._holders: dict[Endpoint, tuple[int, ...]] = {}
        self._consulted: set[int] = set()
        self._traced: dict[tuple[int, float], Traced] = {}
        self._scanned = self._expires = -FULL_SCAN_EVERY

    def look(self, *, fresh: bool = False, may_guess: bool = True) -> Listing:
        """To guess at the origin of a process that no call claims takes a look at every log of its workspace."""
        with self._lock:
            now = time.monotonic()
            fresh = fresh or now - self._scanned >= FULL_SCAN_EVERY
            scan = self._system.scan(fresh=fresh)
            if fresh:
                self._scanned = now
            has_changed = scan.holders != self._holders or not self._consulted <= scan.alive
            if fresh or now >= self._expires or has_changed or (may_guess and not self._has_guessed):
                self._found, self._has_guessed = self._build(scan, may_guess), may_guess
                final = all(traced.final for traced in self._traced.values())
                self._holders, self._expires = scan.holders, now + (FULL_SCAN_EVERY if final else _RETRACE_EVERY)
            return self._found

    def _build(self, scan: Scan, may_guess: bool) -> Listing:
        processes = Processes(self._system)
        pids = {pid for holders in scan.holders.values() for pid in holders}
        running = [process for pid in pids if (process := processes[pid])]
        try:
            roots, fault = self._roots.by_pid(), None
        except Problem as problem:
            roots, fault = {}, problem.reason
        descent = Descent(processes, roots)
        tracer = Tracer(descent, self._history, self._system.slack, may_guess=may_guess)
        traces = self._trace(running, descent, tracer)
        holders = {holder.pid: holder for holder in _holders(traces, self._vital(processes))}
        self._consulted = {pid for pid, process in processes.items() if process}
        listeners = [
            _listener(endpoint, [holders[pid] for pid in pids if pid in holders])
            for endpoint, pids in sorted(scan.holders.items())
        ]
        return Listing(listeners, fault)

    def _trace(self, running: list[Process], descent: Descent, tracer: Tracer) -> list[tuple[Process, Traced]]:
        """Each with its owner only while DSH still holds it. An origin that is final is not traced again."""
        known, self._traced = self._traced, {}
        traces = []
        for process in running:
            if is_sandbox_relay(process):
                traces.append((process, _RELAY))
                continue
            claim = descent.claim(process)
            traced = known.get((process.pid, process.birth))
            if not traced or not traced.final or (claim and traced.origin.level == "none"):
                traced = tracer.trace(process, claim)
            self._traced[process.pid, process.birth] = traced
            if traced.owner and not (claim and descent.held_by_dsh(claim)):
                traced = traced._replace(owner=None)
            traces.append((process, traced))
        return traces

    def _vital(self, processes: Processes) -> set[int]:
        """Our own process and, inside DSH, all that it runs under."""
        us = processes[os.getpid()]
        return {member.pid for member in processes.family(us)} if us and self._in_dsh else {os.getpid()}


def _holders(traces: list[tuple[Process, Traced]], vital: set[int]) -> Iterator[Holder]:
    project: Callable[[str], str] = cache(lambda folder: project_of(folder, project))
    clean = cache(redact)
    for process, traced in traces:
        toolchain, by_agent = toolchain_of(process), traced.origin.level == "verified"
        yield Holder(
            pid=process.pid,
            parent=process.parent,
            program="Reins" if traced is _RELAY else "DSH" if toolchain == "dsh" else clean(program_of(process)),
            exe=clean(process.exe),
            command=command_of(process),
            cwd=clean(process.cwd),
            project=clean(project(process.cwd) or (by_agent and traced.origin.workspace) or ""),
            toolchain=toolchain,
            started=process.started,
            birth=process.birth,
            origin=traced.origin,
            owner=traced.owner,
            protected=protection(process, toolchain, by_agent=by_agent, vital=process.pid in vital),
        )


def command_of(process: Process) -> str:
    """An argument with spaces is quoted after any `name=`, so that all of a secret is seen as one value."""
    words = (f'{match[1] or ""}"{match[2]}"' if (match := _spaced(word)) else word for word in process.argv)
    line = excerpt(" ".join(words) if len(process.argv) > 1 else "".join(process.argv), COMMAND_LIMIT)
    return " ".join(line.split())


def _spaced(word: str) -> re.Match[str] | None:
    return _SPACED.match(word) if " " in word else None


def _listener(endpoint: Endpoint, holders: Sequence[Holder]) -> Listener:
    port, address = endpoint
    exposed = not (address == "::1" or address.removeprefix("::ffff:").startswith("127."))
    if not holders:
        return Listener(port=port, address=address, exposed=exposed, pids=(), origin=_HIDDEN)
    pids = {holder.pid for holder in holders}
    holders = sorted(holders, key=lambda holder: (holder.birth, holder.parent in pids, holder.pid))
    eldest = holders[0]
    return Listener(
        port=port,
        address=address,
        exposed=exposed,
        pids=tuple(holder.pid for holder in holders),
        program=eldest.program,
        command=eldest.command,
        project=eldest.project,
        toolchain=eldest.toolchain,
        started=eldest.started or None,
        origin=eldest.origin,
        owner=eldest.owner,
        processes=tuple(holders),
    )
