"""Which call a process claims to descend from, and whether its start bears that out."""

from itertools import pairwise
from typing import NamedTuple

from dsh_reins.ports.marker import Marker, parse
from dsh_reins.ports.roots import Root
from dsh_reins.ports.system import Process, Processes

LATE_ORPHAN = 60.0
"""Seconds after a call's end in which a daemon may still be forking itself free."""
_LATE_MEMBER = 1.0
"""Seconds after a root's end in which its PID is taken not to have been reused, and to have ended again."""
_MULTIPLEXERS = ("tmux", "screen", "zellij")


class Claim(NamedTuple):
    marker: Marker
    line: list[Process]
    """The process, then those of its ancestors that began after the call did. Empty if it is older than the call."""
    above: Process | None
    """The next ancestor."""
    root: Root | None
    """The call's recorded root, if the process descends from it."""
    drift: float
    """Take this from a start time, to compare it with DSH's."""


class Descent:
    def __init__(self, processes: Processes, roots: dict[int, list[Root]]) -> None:
        self._processes = processes
        self._roots = roots
        self._system = processes.system

    def claim(self, process: Process) -> Claim | None:
        family = self._processes.family(process)
        marker, root, drift, count = None, None, 0.0, 0
        for member in family:
            if marker and member.started - drift < marker.time - self._system.slack:
                break
            # What we recorded outranks what a process says, and an ancestor outranks a child that copied a marker.
            found = self._root_of(member)
            text = found.marker if found else member.marker
            if text and (named := parse(text)):
                root = found or (root if named == marker else None)
                marker, drift = named, self._system.drift(named.booted)
            count += 1
        if not marker:
            return None
        line = [member for member in family[:count] if member.started - drift >= marker.time - self._system.slack]
        return Claim(marker, line, next(iter(family[len(line) :]), None), root, drift)

    def fits(self, claim: Claim, ended: float) -> bool:
        """Whether the process can have come from a call that ran until `ended`. Anyone can copy a marker."""
        if not claim.line:
            return False
        for member, parent in pairwise(claim.line):
            # A daemon such as tmux gives each client's command a POSIX session, and its own old marker.
            allowed = self._system.slack if parent.name.lower().startswith(_MULTIPLEXERS) else LATE_ORPHAN
            if member.leader == member.pid and member.started - claim.drift > ended + allowed:
                return False
        if claim.root:
            return True
        eldest, above = claim.line[-1], claim.above
        if (stamp := self._system.stamp(eldest.pid)) not in (None, claim.marker.dsh):
            return False
        if above and eldest.leader and above.leader == eldest.leader:
            return False  # DSH gives every call a POSIX session of its own.
        late = eldest.started - claim.drift - ended
        # An orphan's parent is init, or whichever process above DSH has asked to adopt in its place.
        if not above or (self._system.stamp(above.pid) != stamp if stamp else _is_init(above)):
            return late <= LATE_ORPHAN
        # The parent that started it is still there. That must be DSH, or this session's own daemon, such as pm2.
        theirs = parse(above.marker)
        ours = above.pid == claim.marker.dsh or (theirs is not None and theirs.session == claim.marker.session)
        return ours and late <= self._system.slack

    def held_by_dsh(self, claim: Claim) -> bool:
        """The call's first process still runs as DSH's child, and this process is within its reach."""
        if claim.above and claim.above.pid == claim.marker.dsh:
            return True
        first = self._processes[claim.root.pid] if claim.root else None
        return bool(first and first.parent == claim.marker.dsh and self._processes[first.parent])

    def began(self, process: Process) -> float:
        """When the command that led to a process was given: the start of its eldest ancestor in one POSIX session."""
        kin = (one for one in self._processes.family(process) if process.leader and one.leader == process.leader)
        return min((one.started for one in kin), default=process.started)

    def _root_of(self, process: Process) -> Root | None:
        for root in self._roots.get(process.pid, ()):
            if self._started_by(process, root, root.spawned):
                return root
        for root in self._roots.get(process.leader, ()):
            if leader := self._processes[process.leader]:
                if self._started_by(leader, root, root.spawned):
                    return root
            elif process.marker == root.marker or self._started_by(
                process, root, (root.ended or root.spawned) + _LATE_MEMBER
            ):
                return root
        return None

    def _started_by(self, process: Process, root: Root, by: float) -> bool:
        marker = parse(root.marker)
        started = process.started - (self._system.drift(marker.booted) if marker else 0)
        return root.asked - self._system.slack <= started <= by + self._system.slack


def _is_init(process: Process) -> bool:
    return process.pid == 1 or process.name == "systemd"
