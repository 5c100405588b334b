"""macOS and Windows, through psutil. It runs on Linux too."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import psutil

from dsh_reins.ports import stamp
from dsh_reins.ports.system import MARKER, OUTSIDE, Endpoint, Process, Scan

_FACTS = ("ppid", "create_time", "name", "exe", "cmdline", "cwd", "username", "environ")
# Windows has no zombies, and there psutil reads the whole process table to learn one status.
_STATUS = () if psutil.WINDOWS else ("status",)
_NETSTAT = ("/usr/sbin/netstat", "-an", "-p", "tcp")
# psutil lets a failed system call through as one of the last three, on a process that is protected or just ending.
_UNREADABLE = (psutil.Error, OSError, RuntimeError, SystemError)
_PADDED_IPV4 = re.compile(r"^::(?=\d+\.)")


class Portable:
    # On Linux, psutil counts from a boot time that is cut to whole seconds.
    slack = 1.1 if psutil.LINUX else 0.05
    boot = ""
    stamp = staticmethod(stamp.read)

    def __init__(self) -> None:
        self._user = psutil.Process().username()
        self._born = psutil.Process().create_time()

    def pids(self) -> set[int]:
        return set(psutil.pids())

    def scan(self, *, fresh: bool) -> Scan:
        alive = self.pids()
        holders: dict[Endpoint, set[int]] = {endpoint: set() for endpoint in _unowned()}
        for endpoint, pid in _table() if psutil.WINDOWS else _by_process(alive):
            holders.setdefault(endpoint, set()).add(pid)
        return Scan({endpoint: tuple(sorted(pids - {0})) for endpoint, pids in holders.items()}, alive)

    def process(self, pid: int) -> Process | None:
        facts = _facts(pid)
        if not facts or facts.get("status") == psutil.STATUS_ZOMBIE:
            return None
        started = round(facts["create_time"] - self._shift(), 6) if facts["create_time"] else 0
        exe = _text(facts["exe"])
        return Process(
            pid=pid,
            parent=facts["ppid"] or 0,
            leader=_leader(pid),
            started=started,
            birth=started,
            name=_text(facts["name"]),
            exe=exe,
            argv=tuple(map(_text, facts["cmdline"] or ())),
            cwd=_text(facts["cwd"]),
            mine=facts["username"] == self._user,
            service=facts["username"] == "root" and exe.startswith(("/usr/sbin/", "/sbin/")),
            marker=_text((facts["environ"] or {}).get(MARKER)),
        )

    def drift(self, booted: float) -> float:
        return 0  # These systems note the time of day when a process starts.

    def _shift(self) -> int:
        """On macOS, psutil adds each step of the clock since its import to every start time, ours included."""
        return round(psutil.Process().create_time() - self._born) if psutil.MACOS else 0


def _facts(pid: int) -> dict[str, Any] | None:
    """None once it has ended. One fact that cannot be read must not make a running process look ended."""
    facts: dict[str, Any] = dict.fromkeys(_FACTS)
    try:
        process = psutil.Process(pid)
    except _UNREADABLE:
        return None
    with process.oneshot():
        for name in (*_FACTS, *_STATUS):
            try:
                facts[name] = getattr(process, name)()
            except psutil.NoSuchProcess:  # On macOS, psutil 7.0 says so too of a command line that it may not read.
                if not process.is_running():
                    return None
            except _UNREADABLE:
                continue
    return facts


def _table() -> Iterator[tuple[Endpoint, int]]:
    try:
        connections = psutil.net_connections("tcp")
    except (psutil.Error, RuntimeError) as error:
        raise OSError(str(error)) from error
    for connection in connections:
        if connection.status == psutil.CONN_LISTEN and connection.laddr:
            yield Endpoint(connection.laddr.port, connection.laddr.ip), connection.pid or 0


def _by_process(pids: set[int]) -> Iterator[tuple[Endpoint, int]]:
    """The system-wide table needs root on macOS, and gives one PID for a shared socket."""
    for pid in pids:
        with suppress(*_UNREADABLE):
            for connection in psutil.Process(pid).net_connections("tcp"):
                if connection.status == psutil.CONN_LISTEN and connection.laddr:
                    # On macOS an IPv6 socket that is bound to 127.0.0.1, as Java's are, reads `::127.0.0.1`.
                    yield Endpoint(connection.laddr.port, _PADDED_IPV4.sub("", connection.laddr.ip)), pid


def _unowned() -> list[Endpoint]:
    """Every listener that can be seen without its process, so that another user's is listed too."""
    if psutil.WINDOWS:
        return []
    if not psutil.MACOS:
        return [endpoint for endpoint, _ in _table()]
    # -l keeps IPv6 addresses whole.
    return parse_netstat(subprocess.run([*_NETSTAT, "-l"], capture_output=True, text=True, check=False).stdout)


def parse_netstat(output: str) -> list[Endpoint]:
    """The listeners in BSD's `netstat -an`, whose rows read `tcp4 0 0 127.0.0.1.631 *.* LISTEN`."""
    found = []
    for fields in map(str.split, output.splitlines()):
        if len(fields) >= 6 and fields[5] == "LISTEN":
            address, _, port = fields[3].rpartition(".")
            anywhere = "0.0.0.0" if fields[0] == "tcp4" else "::"
            found.append(Endpoint(int(port), anywhere if address == "*" else address.partition("%")[0]))
    return found


def _leader(pid: int) -> int:
    if sys.platform != "win32":
        with suppress(OSError):
            return os.getsid(pid) or OUTSIDE
    return 0


def _text(value: str | None) -> str:
    """JSON cannot carry the surrogates that stand for undecodable bytes."""
    return (value or "").encode(errors="replace").decode()
