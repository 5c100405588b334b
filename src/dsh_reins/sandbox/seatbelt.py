"""A plan as macOS enforces it: rules to follow those of DSH's own Seatbelt profile. The last that matches wins."""

import os
import tempfile
from collections.abc import Iterable, Iterator

import msgspec

from dsh_reins.sandbox.bubblewrap import python_running
from dsh_reins.sandbox.plan import Network, Plan, Wrapping, layers, pins
from dsh_reins.sandbox.supervisor.permits import LOCALHOST

RUNNER = "sandbox-exec"
_KEYCHAIN = '(global-name "com.apple.SecurityServer") (global-name "com.apple.securityd.xpc")'


def stock(workspace: str) -> list[str]:
    """DSH's own command line, for a trial with no DSH."""
    writable = f'(literal "/dev/null") (subpath {_quoted(workspace)})'
    return [RUNNER, "-p", f"(version 1) (allow default) (deny file-write*) (allow file-write* {writable})"]


def wrap(plan: Plan, others_ports: Iterable[int] = ()) -> Wrapping:
    """`others_ports` are those of the local services that the agent did not start."""
    rules = [*_file_rules(plan), "(deny appleevent-send)", "(deny lsopen)", "(deny network-outbound)"]
    if not any(path.endswith("/Library/Keychains") and access != "hidden" for path, access in plan.paths.items()):
        rules.append(f"(deny mach-lookup {_KEYCHAIN})")
    inner = ["/usr/bin/env", *(f"{name}={value}" for name, value in plan.environment.items())]
    if not plan.network:
        return Wrapping(runner=RUNNER, profile=" ".join(rules), inner=inner)
    rules += _network_rules(plan, plan.network, others_ports)
    before = [*python_running("macos"), msgspec.json.encode(plan.network).decode()]
    return Wrapping(runner=RUNNER, before=before, profile=" ".join(rules), inner=inner, key=plan.network.key)


def _file_rules(plan: Plan) -> Iterator[str]:
    """Seatbelt cannot show one file in place of another, so settings that hold a secret are hidden whole."""
    found = layers(plan.paths | dict.fromkeys(plan.stand_ins, "hidden"))
    for path, access in found.items():
        yield f"({'deny' if access == 'hidden' else 'allow'} file-read-data (subpath {_quoted(path)}))"
        yield f"({'allow' if access == 'write' else 'deny'} file-write* (subpath {_quoted(path)}))"
    for path in pins(found):
        yield f"(deny file-write-unlink (literal {_quoted(path)}))"


def _network_rules(plan: Plan, network: Network, others_ports: Iterable[int]) -> Iterator[str]:
    """Seatbelt knows only `localhost` and `*`. Other hosts are reached through the supervisor's proxy."""
    yield '(allow network-outbound (remote ip "localhost:*"))'
    allowed = {port for host, port in network.allowed if host == LOCALHOST}
    closed = {*others_ports, *(port for host, port in network.proxies if host == LOCALHOST)}
    for port in sorted(closed - allowed) if 0 not in allowed else ():
        yield f'(deny network-outbound (remote ip "localhost:{port}"))'
    writable = [path for path, access in plan.paths.items() if access == "write"]
    for path in (*writable, *network.sockets, *filter(_is_users_temp, [os.path.realpath(tempfile.gettempdir())])):
        yield f"(allow network-outbound (remote unix-socket (subpath {_quoted(path.rstrip('/'))})))"
    if any(path.endswith("/.ssh") and access != "hidden" for path, access in plan.paths.items()):  # ssh has no proxy.
        yield '(allow network-outbound (remote tcp "*:22") (literal "/private/var/run/mDNSResponder"))'


def _is_users_temp(folder: str) -> bool:
    """Test runners keep their own sockets there. The SSH agent's is in /private/tmp."""
    return folder.startswith("/private/var/folders/")


def _quoted(path: str) -> str:
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"') + '"'
