"""A plan as Linux enforces it: bubblewrap's mounts, and a system-call filter."""

import os
import sys

import msgspec

import dsh_reins
from dsh_reins.sandbox import seccomp, supervisor
from dsh_reins.sandbox.plan import Network, Plan, Wrapping, layers, parents, pins
from dsh_reins.sandbox.state import State, real_path
from dsh_reins.sandbox.supervisor.syscalls import Machine
from dsh_reins.sandbox.temp import TMP

RUNNER = "bwrap"
# The supervisor takes whatever goes to port 53. Some versions of glibc check where a datagram came from, so use TCP.
_RESOLVER = b"nameserver 127.0.0.1\noptions use-vc\n"
_FILTER_HANDLE = "9"
# In the sandbox's own process table, signal 0 to "everyone" finds just what the command left behind.
_WATCH_FOR_LEFTOVERS = '"$@"; status=$?; kill -0 -1 2>/dev/null && printf "%s\\n" "$0" >&2; exit $status'


def stock(workspace: str) -> list[str]:
    """DSH's own command line, for a trial with no DSH."""
    fixed = ["--ro-bind", "/", "/", "--dev", "/dev", "--unshare-pid", "--proc", "/proc", "--die-with-parent"]
    return [RUNNER, *fixed, "--tmpfs", TMP, "--bind", workspace, workspace]


def python_running(module: str) -> list[str]:
    """Starts `main` of one of the supervisor's modules. Nothing in the working folder is imported."""
    boot = f"import sys; sys.path += sys.argv[1:3]; from {module} import main; main(sys.argv[3:])"
    folders = (supervisor.__path__[0], os.path.dirname(dsh_reins.__path__[0]))
    return [real_path(sys.executable) or sys.executable, "-I", "-S", "-c", boot, *folders]


def wrap(plan: Plan, state: State, machine: Machine) -> Wrapping:
    # Before the mounts, since writing a working file may make the DSH home, which they must hide.
    if plan.network:
        before, limits = _supervised(plan.network, state, machine)
    else:
        before, limits = _offline(state, machine)
    arguments = ["--cap-drop", "ALL", *_mounts(plan, state), *limits]
    for name, value in plan.environment.items():
        arguments += ["--setenv", name, value]
    inner = ["bash", "-c", _WATCH_FOR_LEFTOVERS, f"[sandbox: {plan.if_left_running}]"] if plan.if_left_running else []
    key = plan.network.key if plan.network else ""
    return Wrapping(runner=RUNNER, before=before, arguments=arguments, inner=inner, key=key)


def _supervised(network: Network, state: State, machine: Machine) -> tuple[list[str], list[str]]:
    """What starts bubblewrap, and its further arguments."""
    rules = [str(machine.seccomp), seccomp.supervised(machine).hex(), msgspec.json.encode(network).decode()]
    ours, systems = state.file_with(_RESOLVER), real_path("/etc/resolv.conf")
    return [*python_running("launch"), *rules], ["--unshare-ipc", *(("--ro-bind", ours, systems) if systems else ())]


def _offline(state: State, machine: Machine) -> tuple[list[str], list[str]]:
    """The same for a command that may not connect. Bubblewrap takes a filter only as an open file."""
    program = state.file_with(seccomp.offline(machine))
    return ["/bin/sh", "-c", f'exec "$@" {_FILTER_HANDLE}<"$0"', program], ["--seccomp", _FILTER_HANDLE]


def _mounts(plan: Plan, state: State) -> list[str]:
    # The session's /tmp hides the real one, so what must be seen there needs a mount of its own.
    own_temp = TMP not in plan.paths
    found = layers({TMP: "hidden", **plan.paths} if own_temp else plan.paths)
    mounts = found | dict.fromkeys(pins(found), "write")
    if mounts.get(plan.workspace) == "write" and mounts.keys().isdisjoint(parents(plan.workspace)):
        del mounts[plan.workspace]  # No mount of ours covers DSH's own.
    links = {link: target for link, target in plan.links.items() if mounts.get(os.path.dirname(link)) == "hidden"}
    has_below = {parent for path in (*mounts, *plan.stand_ins, *links) for parent in parents(path)}
    arguments, to_seal = [], []
    for path in sorted(mounts, key=len):
        if path == TMP and own_temp:
            arguments += ["--bind", plan.temp, TMP]
        elif mounts[path] != "hidden":
            arguments += ["--bind" if mounts[path] == "write" else "--ro-bind", path, path]
        elif path in has_below:
            arguments += ["--tmpfs", path]
            to_seal += ["--remount-ro", path]
        elif os.path.isdir(path):  # For any mount that it makes read-only, bubblewrap reads the whole table of mounts.
            arguments += ["--perms", "0555", "--tmpfs", path]
        else:
            arguments += ["--ro-bind", state.file_with(b"{}" * path.endswith(".json")), path]
    for link, target in links.items():
        arguments += ["--symlink", target, link]
    for path, ours in plan.swaps.items():
        arguments += ["--bind", ours, path]
    for path, content in plan.stand_ins.items():
        arguments += ["--ro-bind", state.file_with(content), path]
    return arguments + to_seal
