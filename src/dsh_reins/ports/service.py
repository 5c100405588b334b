"""The ports capability, as the CLI, the panel, chat, the model and review use it."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache

from cachetools import LRUCache
from msgspec import Struct
from msgspec.structs import replace

from dsh_reins.dsh import logs
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.host import HostError, Link, publish
from dsh_reins.dsh.host import ports as host
from dsh_reins.effects import Effect
from dsh_reins.errors import Problem, Refused
from dsh_reins.health import Check
from dsh_reins.lineage import Lineage
from dsh_reins.locale import Text
from dsh_reins.ports.advice import hits, in_use, listing
from dsh_reins.ports.history import History
from dsh_reins.ports.kinds import group_of, is_personal
from dsh_reins.ports.origin import GUESSED
from dsh_reins.ports.records import Listener
from dsh_reins.ports.roots import Root, Roots
from dsh_reins.ports.stop import (
    PATIENCE,
    Attempt,
    Plan,
    Stopped,
    attempt_of,
    end_process,
    is_restarting,
    make_plan,
    name_of,
    outcome,
    surviving_parent,
    wait_for_end,
)
from dsh_reins.ports.survey import Survey
from dsh_reins.ports.system import System
from dsh_reins.store import Store

SWEEP_EVERY = 1000
"""Reports of roots. A call makes one or two."""
_OFFERS_KEPT = 64
_LETTING_GO = 0.5
"""Seconds for the threads and workers of an ended process to follow it, and close their socket."""
_RESTARTING = 3.0
"""Seconds for a watcher's new child to bind the port."""


class View(Struct, frozen=True):
    listeners: list[Listener]
    notice: Text | None
    """Why tracing is partly or wholly unavailable."""
    dsh: int | None
    """The PID of the DSH whose jobs we can close."""


class Ports:
    def __init__(self, home: Home, store: Store, lineage: Lineage, link: Link | None, system: System) -> None:
        self._home = home
        self._lineage = lineage
        self._link = link
        self._system = system
        self._roots = Roots(store, system)
        self._survey = Survey(system, self._roots, History(home, lineage.chain), in_dsh=link is not None)
        self._reports = 0
        self._offers: LRUCache[tuple[str, int], Plan] = LRUCache(_OFFERS_KEPT)
        self._offers_lock = threading.Lock()

    def view(self, folder: str = "", port: int | None = None, *, fresh: bool = False) -> View:
        """`folder` is the project that the user is looking at."""
        dsh, missing = self._tracing()
        listeners, fault = self._survey.look(fresh=fresh)
        folder = folder and os.path.realpath(folder)
        folder = "" if is_personal(folder) else folder
        grouped = [
            replace(listener, group=group_of(listener.processes[0], folder)) if listener.processes else listener
            for listener in listeners
            if port in (None, listener.port)
        ]
        why = missing or fault
        return View(grouped, why and Text("ports.untraced", why=why), dsh)

    def started_by_sessions(self) -> list[tuple[str, int]]:
        """Each port that was traced to a top-level session, with that session. A mere guess does not count."""
        origins = ((each.origin, each.port) for each in self._survey.look(may_guess=False).listeners)
        return [
            (origin.top_session, port) for origin, port in origins if origin.top_session and origin.evidence != GUESSED
        ]

    def folder_of(self, session: str) -> str:
        log = logs.find(self._home, session)
        return logs.header(log).cwd if log else ""

    def plan(self, port: int, pid: int | None = None, *, force: bool = False) -> Plan:
        """What stopping the port would end, from a fresh scan. Raises Refused if it may not be stopped from here."""
        view = self.view(fresh=True)
        return make_plan(view.listeners, port, pid, view.dsh, force=force)

    def stop(self, port: int, pid: int, identity: str, *, force: bool = False) -> Stopped:
        """Carry out a plan that the user confirmed, if a fresh scan still arrives at it."""
        plan = self.plan(port, pid, force=force)
        if plan.identity != identity:
            raise Refused("ports.changed", port=port)
        return self.carry_out(plan)

    def carry_out(self, plan: Plan) -> Stopped:
        """For a plan made just now, with no wait for the user since."""
        attempt, began = attempt_of(self._system, plan, self._tracing()[0]), time.time()
        if (owner := plan.target.owner) and self._link:
            try:
                closed = host.close(self._link, owner.kind, owner.id, owner.session)
            except HostError as error:
                raise Refused("ports.close_failed", owner=name_of(owner), error=error.reason) from error
            if not closed:
                raise Refused("ports.close_failed", owner=name_of(owner), error=Text("ports.close_slow"))
        else:
            end_process(self._system, plan.target, force=plan.force)
        ended = wait_for_end(self._system, plan.target, PATIENCE)
        # Even a refresh reads the sockets anew. Only to name who still has one does it take a full scan.
        if left := self.view(port=plan.port).listeners:
            time.sleep(_LETTING_GO if ended else 0)
            left = self.view(port=plan.port, fresh=True).listeners
        if not left and surviving_parent(self._system, attempt):
            time.sleep(_LETTING_GO)  # A mere wrapper, such as `npm run`, is about to end too.
            left = self._await_restart(plan.port, _RESTARTING if is_restarting(self._system, attempt, began) else 0)
        stopped = outcome(self._system, attempt, left)
        if self._link:
            publish(self._link, "ports")
        return stopped

    def since(self, attempt: Attempt) -> Stopped:
        """What has come of a stop by now. A watcher may take seconds to start the server again."""
        return outcome(self._system, attempt, self.view(port=attempt.port).listeners)

    def offer(self, session: str, plan: Plan) -> None:
        """Chat asks in one command and is answered in the next, which must end what was shown and nothing else."""
        with self._offers_lock:
            self._offers[session, plan.port] = plan

    def take_offer(self, session: str, port: int, pid: int | None) -> Plan | None:
        with self._offers_lock:
            plan = self._offers.pop((session, port), None)
        return plan if plan and pid in (None, plan.target.pid) else None

    def for_model(self, session: str, port: int | None) -> list[Text]:
        view = self.view(port=port)
        nothing = Text("ports.none") if port is None else Text("ports.free", port=port)
        return [*filter(None, [view.notice]), *(listing(view.listeners, self._is_own(session)) or [nothing])]

    def in_use(self, session: str, folder: str, output: str, command: str, *, failed: bool) -> list[Text]:
        return in_use(self.view(folder).listeners, output, command, self._is_own(session), failed=failed)

    def would_hit(self, effects: Sequence["Effect"], session: str) -> list[Text]:
        """The listeners that these effects would signal, as the model of that top-level session may see them."""
        signals = [effect for effect in effects if effect.kind == "signal"]
        if not signals:
            return []
        try:
            listeners = self._survey.look().listeners
        except OSError as error:
            return [Text("ports.no_scan", error=error)]
        process = cache(self._system.process)
        hit = [
            listener
            for listener in listeners
            if any(
                hits(signal, listener.port, found)
                for found in filter(None, map(process, listener.pids))
                for signal in signals
            )
        ]
        return listing(hit, self._is_own(session))

    def record(self, roots: Sequence[Root]) -> None:
        """Called for every process that a call starts, and again when it ends."""
        due, self._reports = self._reports % SWEEP_EVERY == 0, self._reports + 1
        self._roots.record(roots)
        if due and self._link:
            self._link.spawn(self._roots.sweep)

    def health(self) -> list[Check]:
        title = Text("ports.title")
        try:
            view = self.view()
        except OSError as error:
            return [Check("ports", title, "fail", Text("ports.no_scan", error=error))]
        if view.notice:
            return [Check("ports", title, "warn", view.notice, Text("base.seam_remedy"))]
        traced = sum(listener.origin.level == "verified" for listener in view.listeners)
        return [Check("ports", title, "ok", Text("ports.healthy", count=len(view.listeners), traced=traced))]

    def _await_restart(self, port: int, seconds: float) -> list[Listener]:
        """A command answers only once, so it waits a little before it calls the port free."""
        deadline = time.monotonic() + seconds
        while not (left := self.view(port=port).listeners) and time.monotonic() < deadline:
            time.sleep(0.1)
        return left

    def _tracing(self) -> tuple[int | None, Text | None]:
        if not self._link:
            return None, None
        try:
            tracing = host.tracing(self._link)
        except HostError as error:
            return None, error.reason
        return tracing.pid, None if tracing.marking else Text("ports.no_marker")

    def _is_own(self, session: str) -> Callable[[str], bool]:
        """A handoff chain is one session, and an aside sees what its parent does."""
        own = {session}
        with suppress(Problem):
            own.update(self._lineage.chain(self._lineage.aside_parent(session) or session))
        return own.__contains__
