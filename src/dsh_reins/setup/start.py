"""Running DSH Web in the foreground until it ends or the user stops it, and starting it again if it dies."""

import itertools
import re
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, Protocol
from urllib.parse import urlsplit

from dsh_reins.dsh.launch import GRACE, RunningDsh
from dsh_reins.errors import Problem, Refused
from dsh_reins.locale import Text

SETTLE = 2.0
"""Seconds that DSH must outlive its URL: a plugin's crash can come just after it."""
MAX_STARTS = 4
RESTART_WAITS = (1, 2, 5, 15, 30)
"""Seconds before each restart of a DSH that has died. After the last, it stays down."""
STEADY = 600
"""A DSH that has run for this many seconds gets every restart again."""

_TICK = 0.25  # Windows delivers Ctrl-C only between waits.
_CLEAN_EXITS = (0, 130)
_KILLED = -9  # From outside, so no plugin is to blame.
_PORT_TAKEN = r"dsh-host-webserver.*\n?.*EADDRINUSE"
_DISK_FULL = "ENOSPC: no space left on device"


class Rescue(Protocol):
    """Recovery from a start that a plugin spoiled."""

    def patience(self) -> float:
        """Seconds to wait for the URL."""

    def failed(self, output: str, status: int | None) -> bool:
        """DSH has stopped; a status of None means that it hung. True if the profile is mended for another start."""

    def started(self, url: str, seconds: float) -> bool:
        """DSH is up. True if its page is bad, in which case it is stopped and `failed` follows."""

    def crashed(self, output: str) -> None:
        """DSH has died after a good start. Sets aside a plugin that its last words blame."""


class Stop(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.number = number


class Supervisor(NamedTuple):
    launch: Callable[[int | None], RunningDsh]
    """For a restart it is given the port that DSH had, where an open page is waiting."""
    rescue: Callable[[], Rescue]
    """Gives the same one each time. It is first called while DSH loads."""
    warn: Callable[[Text], None]
    on_death: Callable[[Problem | None], None]
    """Called when DSH has died, and again with the reason if it cannot be brought back."""


def serve(supervisor: Supervisor) -> None:
    with stop_signals(), suppress(Stop):
        port, restarts = None, 0
        try:
            while True:
                began = time.monotonic()
                dsh = _run(supervisor, port)
                if dsh.returncode in _CLEAN_EXITS:
                    return
                port = urlsplit(dsh.url or "").port
                supervisor.on_death(None)
                if time.monotonic() - began > STEADY:
                    restarts = 0
                if restarts == len(RESTART_WAITS):
                    raise Refused("setup.crashed", status=dsh.returncode, count=restarts + 1)
                supervisor.rescue().crashed(dsh.output)
                supervisor.warn(Text("setup.restarting", status=dsh.returncode, seconds=RESTART_WAITS[restarts]))
                time.sleep(RESTART_WAITS[restarts])
                restarts += 1
        except Problem as problem:
            if port:
                supervisor.on_death(problem)
            raise


def _run(supervisor: Supervisor, port: int | None) -> RunningDsh:
    """Gives a DSH that came up and has since ended."""
    for attempt in itertools.count(1):
        began = time.monotonic()
        with _running(supervisor.launch(port)) as dsh:
            if _came_up(dsh, supervisor.rescue(), began, supervisor.warn):
                while dsh.wait(_TICK) is None:
                    pass
                break
            status = 0 if dsh.url and dsh.returncode is None else dsh.returncode
        if re.search(_PORT_TAKEN, dsh.output):
            raise Refused("setup.port_taken")
        if _DISK_FULL in dsh.output:
            raise Refused("setup.disk_full")
        if attempt == MAX_STARTS or not supervisor.rescue().failed(dsh.output, status):
            raise Refused("setup.hung") if status is None else Refused("setup.no_start", status=status)
    return dsh


def _came_up(dsh: RunningDsh, rescue: Rescue, began: float, warn: Callable[[Text], None]) -> bool:
    deadline = began + rescue.patience()
    while not (url := dsh.wait_url(_TICK)):
        if dsh.returncode is not None or time.monotonic() > deadline:
            return False
    seconds = time.monotonic() - began
    if dsh.wait(SETTLE) is not None:
        return dsh.returncode == _KILLED
    try:
        return not rescue.started(url, seconds)
    except (Problem, OSError) as error:  # A full disk, say, is no reason to stop a DSH that works.
        warn(error.text if isinstance(error, Problem) else Text("base.system", error=error))
        return True


@contextmanager
def _running(dsh: RunningDsh) -> Iterator[RunningDsh]:
    try:
        yield dsh
    except Stop as stop:
        # Ctrl-C in a terminal has reached DSH too, and a second signal (on Windows, a kill) would cut it short.
        if stop.number == signal.SIGINT and sys.stdin and sys.stdin.isatty():
            dsh.wait(GRACE)
        raise
    finally:
        dsh.stop(spare_children=True)


@contextmanager
def stop_signals() -> Iterator[None]:
    """The first signal raises Stop. Later ones are ignored, so that DSH is never left behind."""
    stopping = False

    def stop(number: int, _frame: object) -> None:
        nonlocal stopping
        if not stopping:
            stopping = True
            raise Stop(number)

    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform == "win32":
        numbers.append(signal.SIGBREAK)
    elif signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # As it is under nohup.
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, stop) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
