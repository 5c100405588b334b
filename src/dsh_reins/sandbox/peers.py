"""Which hosts, local services and sockets a command may reach without anyone being asked, and which it never may."""

import os
import re
import secrets
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from msgspec import structs

from dsh_reins import secret
from dsh_reins.call_steps import Cleared
from dsh_reins.dsh.host.sandbox import Confinement
from dsh_reins.locale import Language, Text
from dsh_reins.needs import Needs
from dsh_reins.sandbox import credentials, git, registries
from dsh_reins.sandbox.plan import Endpoint, Network
from dsh_reins.sandbox.supervisor.permits import LOCALHOST, Peer

_SYSTEM_SOCKETS = ("/run/systemd/userdb/", "/run/systemd/journal/", "/var/lib/sss/pipes/nss", "/run/nslcd/")
"""They give the names of users, or take a line for the log."""
_QUIET_SOCKETS = ("/run/nscd/", "/run/systemd/resolve/", "/run/avahi-daemon/", "/run/dbus/")
_BROWSERS_OWN_HOSTS = (
    *("clients2.google.com", "android.clients.google.com", "mtalk.google.com", "*.gvt1.com"),
    *(f"{name}.googleapis.com" for name in ("update", "clientservices", "safebrowsing", "content-autofill")),
    "optimizationguide-pa.googleapis.com",
)
_THIS_MACHINE = {LOCALHOST, "127.0.0.1", "0.0.0.0", "[::1]", "::1"}
_PORT = re.compile(r"(?::|-[pP] ?|--port[= ])(\d{2,5})\b")
_SSH_PORT = 22
_DATABASE_PORTS = (5432, 3306, 6379, 27017)


def network(
    cleared: Cleared, repository: git.Repository | None, dsh: Confinement, language: Language, servers: str
) -> Network | None:
    """None for a known command that only reads files."""
    needs = cleared.needs
    connects = any(effect.kind == "network" for effect in cleared.effects)
    if cleared.read_only and not connects and needs == Needs(reads=needs.reads):
        return None
    mirrors, proxies = registries.reachable(dsh.environment)
    remotes = git.remotes(repository) if needs.git_remotes else []
    hosts = {*needs.hosts, *(host for host, _ in remotes)}
    named = [(host.strip("[]"), 0) for host in sorted((hosts | git.behind_aliases(hosts)) - _THIS_MACHINE)]
    named += [(LOCALHOST, port or _SSH_PORT) for host, port in remotes if host in _THIS_MACHINE]
    return Network(
        allowed=[*mirrors, *named, *_local_services(cleared, dsh.environment)],
        proxies=proxies,
        sockets=[*_SYSTEM_SOCKETS, *credentials.sockets(needs.credentials, dsh.environment)],
        quiet=list(_QUIET_SOCKETS),
        quiet_in_browsers=[(host, 0) for host in _BROWSERS_OWN_HOSTS],
        servers=servers,
        door=dsh.door,
        key=secrets.token_hex(16),
        unjudged=Text("sandbox.unjudged").render(language),
        unresolved=Text("sandbox.unresolved").render(language),
        udp=Text("sandbox.udp").render(language),
    )


def without(network: Network, patterns: Sequence[str]) -> Network:
    """A peer that is taken out is put to review, which refuses it in the user's name."""

    def is_denied(host: str, port: int) -> bool:
        wanted = (pattern if port else pattern.partition(":")[0] for pattern in map(str.lower, patterns))
        return any(fnmatchcase(name, pattern) for pattern in wanted for name in (host, f"{host}:{port}"))

    return structs.replace(network, allowed=[each for each in network.allowed if not is_denied(*each)])


def _local_services(cleared: Cleared, environment: Mapping[str, str]) -> list[Endpoint]:
    """Those that an approved command names. Naming one opens no other port of this machine."""
    needs = cleared.needs
    ports = [_docker_port(environment)] if "docker" in needs.credentials else []
    if cleared.approved and (needs.hosts & _THIS_MACHINE or "database" in needs.credentials):
        spelled = [int(port) for effect in cleared.effects for port in _PORT.findall(" ".join(effect.argv))]
        ports += spelled or (_DATABASE_PORTS if "database" in needs.credentials else ())
    return [(LOCALHOST, port) for port in ports if port]


def _docker_port(environment: Mapping[str, str]) -> int:
    found = re.fullmatch(r"tcp://(?:localhost|127\.0\.0\.1):(\d+)/?", environment.get("DOCKER_HOST", ""))
    return int(found[1]) if found else 0


def is_forbidden(peer: Peer, environment: Mapping[str, str]) -> bool:
    """Nobody is asked about these. Only a command that is known to need one gets it."""
    if peer.kind != "socket":
        return peer.kind == "local" and peer.port == _docker_port(environment)
    named = [path for path in credentials.named_sockets(environment).values() if path]
    return secret.is_powerful_socket(peer.name) or peer.name in (*named, *map(os.path.realpath, named))
