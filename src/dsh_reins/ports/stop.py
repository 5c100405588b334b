"""Freeing a port: choose what to end, say so, and end exactly that."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

import psutil
from msgspec import Struct

from dsh_reins.errors import Refused
from dsh_reins.locale import Text
from dsh_reins.ports.kinds import runs_by_itself
from dsh_reins.ports.records import Holder, Listener, Owner
from dsh_reins.ports.system import Process, Processes, System
from dsh_reins.redact import excerpt

_COMMAND_LIMIT = 120
PATIENCE = 5.0
"""Seconds for which we wait for a process to end."""


class Plan(Struct, frozen=True):
    port: int
    target: Holder
    force: bool
    question: Text
    sharing: tuple[int, ...]
    """Every process that holds the port."""
    identity: str
    """What the user agreed to end. A fresh scan must arrive at the same."""


class Attempt(Struct, frozen=True):
    """A stop that was tried: enough to say, at any later time, what has come of it."""

    port: int
    pid: int
    birth: float
    owner: Owner | None
    sharing: tuple[int, ...]
    """The processes that held the port then."""
    ancestors: tuple[tuple[int, float], ...]
    """The PID and birth of each process above it that could start it again."""


class Stopped(Struct, frozen=True):
    port: int
    pid: int
    owner: Owner | None
    process_ended: bool
    port_free: bool
    """A forked worker can outlive its parent and keep the socket."""
    listeners: list[Listener]
    """Whatever holds the port now."""
    report: list[Text]
    restarted_by: int | None
    """The PID of the parent that has started the server again."""
    may_restart: int | None
    """While the port is free, the PID of a parent that has outlived the server, as a watcher does."""
    attempt: Attempt


def refusal(holder: Holder, dsh: int | None) -> Refused | None:
    """Why this cannot be stopped from here. `dsh` is the PID of the DSH that we can ask, if there is one."""
    if owner := holder.owner:
        if owner.dsh == dsh:
            return None
        code = "ports.other_dsh" if dsh else "ports.live"
        return Refused(code, owner=name_of(owner), dsh=owner.dsh, pid=holder.pid)
    return Refused("ports.protected", pid=holder.pid, why=holder.protected) if holder.protected else None


def name_of(owner: Owner) -> Text:
    return Text(f"ports.{owner.kind}", id=owner.id)


def make_plan(listeners: Sequence[Listener], port: int, pid: int | None, dsh: int | None, *, force: bool) -> Plan:
    target = _choose([listener for listener in listeners if listener.port == port], port, pid)
    if refused := refusal(target, dsh):
        raise refused
    owner = target.owner

    def ends(holder: Holder) -> bool:
        return holder.owner == owner if owner else holder.pid == target.pid

    hit = [listener for listener in listeners if any(map(ends, listener.processes))]
    ports = _listed({listener.port for listener in hit})
    sharing = [holder for listener in listeners if listener.port == port for holder in listener.processes]
    if owner:
        question = Text(f"ports.ask_{owner.kind}", id=owner.id, label=" ".join(owner.label.split()), ports=ports)
    else:
        key = "ports.ask_force" if force else "ports.ask_process"
        question = Text(key, pid=target.pid, program=target.program, command=target.command, ports=ports)
    if spared := {holder.pid for holder in sharing if not ends(holder)}:
        question = Text("ports.ask_shared", question=question, pids=_listed(spared), port=port)
    identity = f"{target.pid} {target.birth} {target.exe} {owner.id if owner else ''}"
    return Plan(port, target, force, question, tuple(holder.pid for holder in sharing), identity)


def _choose(listeners: Sequence[Listener], port: int, pid: int | None) -> Holder:
    if not listeners:
        raise Refused("ports.not_held", port=port)
    holders = {holder.pid: holder for listener in listeners for holder in listener.processes}
    if not holders:
        raise Refused("ports.hidden", port=port)
    if pid is not None:
        if pid not in holders:
            raise Refused("ports.not_holder", port=port, pid=pid, pids=_listed(set(holders)))
        return holders[pid]
    # A server and the workers that it forked are one choice, and so is everything in one job.
    heads = {holder.owner or holder.pid: holder for holder in holders.values() if holder.parent not in holders}
    if len(heads) != 1:
        raise Refused("ports.choose", port=port, pids=_listed(set(holders)))
    return next(iter(heads.values()))


def attempt_of(system: System, plan: Plan, dsh: int | None) -> Attempt:
    """Call it while the process still runs."""
    target, processes = plan.target, Processes(system)
    family = processes.family(found) if (found := processes[target.pid]) else []
    above = takewhile(lambda parent: parent.pid not in (1, dsh), family[1:])
    ancestors = tuple((parent.pid, parent.birth) for parent in above)
    return Attempt(plan.port, target.pid, target.birth, target.owner, plan.sharing, ancestors)


def end_process(system: System, target: Holder, *, force: bool) -> None:
    try:
        # psutil notes the start time here, and looks at it once more as it sends the signal.
        handle = psutil.Process(target.pid)
        if _runs(system, target):
            handle.kill() if force else handle.terminate()
    except psutil.NoSuchProcess:
        pass
    except psutil.AccessDenied as error:
        raise Refused("ports.denied", pid=target.pid) from error


def wait_for_end(system: System, target: Holder, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while _runs(system, target):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True


def surviving_parent(system: System, attempt: Attempt) -> Process | None:
    """The nearest ancestor that still runs, if it may start the server again unasked."""
    processes = Processes(system)
    ours = {each.pid for each in processes.family(me)} if (me := processes[os.getpid()]) else set()
    for pid, birth in attempt.ancestors:
        if (parent := processes[pid]) and parent.birth == birth:
            return parent if runs_by_itself(parent) and pid not in ours else None
    return None


def is_restarting(system: System, attempt: Attempt, since: float) -> bool:
    """Whether the surviving parent has started anything since that time."""
    if parent := surviving_parent(system, attempt):
        with suppress(psutil.Error):
            children = (system.process(child.pid) for child in psutil.Process(parent.pid).children())
            return any(child and child.started >= since - system.slack for child in children)
    return False


def outcome(system: System, attempt: Attempt, left: list[Listener]) -> Stopped:
    """How things stand now, when `left` is what holds the port."""
    port, ended = attempt.port, not _runs(system, attempt)
    pids = {pid for listener in left for pid in listener.pids}
    parent = _restarter(system, attempt, pids.difference(attempt.sharing))
    facts = {"port": port, "pids": _listed(pids)}
    watcher = surviving_parent(system, attempt) if ended and not left else None
    if parent:
        state = Text("ports.restarted", parent=parent.pid, command=_command_of(parent), **facts)
    elif watcher:
        state = Text("ports.free_for_now", parent=watcher.pid, command=_command_of(watcher), port=port)
    elif not pids:
        state = Text("ports.still" if left else "ports.free", **facts)
    else:
        state = Text("ports.taken_again" if pids.isdisjoint(attempt.sharing) else "ports.still_held", **facts)
    closed = [Text("ports.closed", owner=name_of(attempt.owner))] if attempt.owner else []
    report = [*closed, Text("ports.ended" if ended else "ports.not_ended", pid=attempt.pid), state]
    restarted_by, may_restart = (each.pid if each else None for each in (parent, watcher))
    return Stopped(port, attempt.pid, attempt.owner, ended, not left, left, report, restarted_by, may_restart, attempt)


def _command_of(process: Process) -> str:
    return excerpt(" ".join(process.argv) or process.name, _COMMAND_LIMIT)


def _restarter(system: System, attempt: Attempt, newcomers: set[int]) -> Process | None:
    """The ancestor of the stopped process that has since started another on its port.

    A watcher often starts it through a new shell. A process as old as the stopped one is no such go-between: the two
    servers then only share a terminal or a desktop.
    """
    processes = Processes(system)
    for newcomer in filter(None, map(processes.__getitem__, sorted(newcomers))):
        for parent in processes.family(newcomer)[1:]:
            if (parent.pid, parent.birth) in attempt.ancestors:
                return parent
            if parent.birth <= attempt.birth:
                break
    return None


def _runs(system: System, target: Holder | Attempt) -> bool:
    now = system.process(target.pid)
    return now is not None and now.birth == target.birth


def _listed(numbers: set[int]) -> str:
    return ", ".join(map(str, sorted(numbers)))
