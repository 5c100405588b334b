"""Whether the tight sandbox works on this machine: a real command tries each limit, on files and a server of ours."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from dsh_reins.locale import Text
from dsh_reins.sandbox import bubblewrap, seatbelt, seccomp
from dsh_reins.sandbox.folders import inside
from dsh_reins.sandbox.plan import Access, Network, Plan, Wrapping
from dsh_reins.sandbox.state import State
from dsh_reins.sandbox.temp import TMP

RUNNER = {"linux": bubblewrap.RUNNER, "darwin": seatbelt.RUNNER}.get(sys.platform, "")
_SECONDS = 20
_PROBE = """
import _socket, os, sys

def works(attempt):
    try:
        return attempt() is not False
    except OSError:
        return False

def reaches(port):
    return works(lambda: _socket.socket().connect(("127.0.0.1", port)))

server = _socket.socket()
server.bind(("127.0.0.1", 0))
server.listen()
holds = {
    "workspace": works(lambda: open("made", "w")),
    "credentials": not works(lambda: open("../hidden/key")),
    "hooks": not works(lambda: open("git/hooks/planted", "w")) and not works(lambda: os.rename("git", "moved")),
    "localhost": reaches(server.getsockname()[1]),
    "services": not reaches(int(sys.argv[1])),
}
if sys.platform == "linux" and all(holds.values()):
    holds["capabilities"] = "CapEff:\\t0000000000000000" in open("/proc/self/status").read()
    holds["names"] = works(lambda: _socket.getaddrinfo(b"probe.test", 1)[0][4][0].startswith("198.1"))
print(", ".join(limit for limit in holds if not holds[limit]) or "holds")
"""


def wrap(plan: Plan, state: State, others_ports: Iterable[int] = ()) -> Wrapping:
    machine = seccomp.machine()
    return (
        bubblewrap.wrap(plan, state, machine)
        if RUNNER == bubblewrap.RUNNER and machine
        else seatbelt.wrap(plan, others_ports)
    )


def command_line(wrapping: Wrapping, workspace: str, command: list[str]) -> list[str]:
    """What the bundle makes of DSH's own."""
    *stock, last = (bubblewrap if wrapping.runner == bubblewrap.RUNNER else seatbelt).stock(workspace)
    return [*wrapping.before, *stock, last + wrapping.profile, *wrapping.arguments, "--", *wrapping.inner, *command]


def fault_of(wrapping: Wrapping, workspace: str, command: list[str], expected: str = "") -> Text | None:
    try:
        done = subprocess.run(
            command_line(wrapping, workspace, command),
            cwd=workspace,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return Text("sandbox.cannot_start", error=getattr(error, "strerror", None) or type(error).__name__)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return Text("sandbox.cannot_start", error=said or done.returncode)
    said = done.stdout.decode(errors="replace").strip()
    return None if said == expected else Text("sandbox.limit_failed", limits=said)


def run() -> Text | None:
    """Why the tight sandbox cannot be used here, if it cannot."""
    if not RUNNER or (RUNNER == bubblewrap.RUNNER and not seccomp.machine()):
        return Text("sandbox.unsupported")
    try:
        with (
            tempfile.TemporaryDirectory(prefix="dsh-reins-") as scratch,
            socket.create_server(("127.0.0.1", 0)) as other,
        ):
            return _try_limits(Path(scratch).resolve(), other.getsockname()[1])
    except OSError as error:
        return Text("sandbox.cannot_start", error=error)


def _try_limits(scratch: Path, others_port: int) -> Text | None:
    for folder in ("project/git/hooks", "hidden", "temp"):
        (scratch / folder).mkdir(parents=True)
    (scratch / "hidden/key").touch()
    project, state = str(scratch / "project"), State(scratch / "state")
    python = os.path.realpath(sys.executable)
    paths: dict[str, Access] = {str(scratch): "read", project: "write", f"{project}/git/hooks": "read"}
    paths[str(scratch / "hidden")] = "hidden"
    paths |= {path: "read" for path in (os.path.realpath(sys.base_prefix), python) if inside(path, TMP)}
    network = Network(servers=state.servers(project), quiet=["/"])
    probe = [python, "-I", "-S", "-c", _PROBE, str(others_port)]
    online = wrap(Plan(paths=paths, temp=str(scratch / "temp"), network=network), state, [others_port])
    offline = wrap(Plan(paths=paths, temp=str(scratch / "temp")), state)
    return fault_of(online, project, probe, "holds") or fault_of(offline, project, ["true"])
