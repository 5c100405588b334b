"""The one seam to the operating system: its listening sockets, and facts about a process."""

from typing import NamedTuple, Protocol

MARKER = "DSH_REINS_CALL"
"""The only variable that we keep of any process's environment."""
OUTSIDE = -1
"""The POSIX session that a container's processes begin in. Its leader is outside, so the system gives it as 0."""


class Endpoint(NamedTuple):
    port: int
    address: str


class Process(NamedTuple):
    """What could not be read is empty."""

    pid: int
    parent: int = 0
    leader: int = 0
    """The POSIX session id, which outlives the process that it names. 0 on Windows."""
    started: float = 0
    """Seconds since the epoch."""
    birth: float = 0
    """The start time as the system counts it, to compare only with itself."""
    name: str = ""
    exe: str = ""
    argv: tuple[str, ...] = ()
    cwd: str = ""
    mine: bool = False
    """It runs as our own user."""
    service: bool = False
    """It looks like one of the system's own daemons, though it runs as our user: we are root."""
    marker: str = ""


class Scan(NamedTuple):
    holders: dict[Endpoint, tuple[int, ...]]
    """No PIDs where the owner cannot be seen."""
    alive: set[int]


class System(Protocol):
    slack: float
    """How many seconds a start time can be off."""
    boot: str
    """Names this boot, where start times count from it."""

    def pids(self) -> set[int]: ...

    def scan(self, *, fresh: bool) -> Scan:
        """Unless `fresh`, it may assume that a process which it has already seen was not handed a socket since."""

    def process(self, pid: int) -> Process | None:
        """None for one that has ended, even if its parent has not collected it."""

    def stamp(self, pid: int) -> int | None:
        """The DSH that the kernel says a process descends from, or 0. None where the system cannot say."""

    def drift(self, booted: float) -> float:
        """How far start times have moved, through changes to the clock, since it put the boot at `booted`."""


class Processes(dict[int, Process | None]):
    """One look at the processes: each is read at most once."""

    def __init__(self, system: System) -> None:
        self.system = system
        self._families: dict[int, list[Process]] = {}

    def __missing__(self, pid: int) -> Process | None:
        found = self[pid] = self.system.process(pid) if pid > 0 else None
        return found

    def family(self, process: Process) -> list[Process]:
        """The process, then its ancestors. A parent younger than its child is a reused PID, and ends the line."""
        if process.pid not in self._families:
            line, child = {process.pid: process}, process
            while (parent := self[child.parent]) and parent.pid not in line and parent.birth <= child.birth:
                child = line[parent.pid] = parent
            self._families[process.pid] = list(line.values())
        return self._families[process.pid]
