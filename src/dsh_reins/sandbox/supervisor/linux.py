"""Rules on each connection of one command.

We connect the caller's socket ourselves, to our own copy of the address, so the caller cannot change it after the
check. The data then flows between the two ends with nothing of ours between them.
"""

import errno
import json
import os
import socket
import struct
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from dsh_reins.sandbox.supervisor import paused, relay, servers
from dsh_reins.sandbox.supervisor.names import Names
from dsh_reins.sandbox.supervisor.permits import LOCALHOST, Peer, Permits, is_among
from dsh_reins.sandbox.supervisor.syscalls import MACHINES

assert sys.platform == "linux"
Paused = paused.Paused

_LOOPBACK = "127.0.0.1"
_ANY_IS_LOOPBACK = {"0.0.0.0": _LOOPBACK, "::": "::1"}
_DNS, _DISCARD = 53, 9
_SO_NETNS_COOKIE = 71
_INTERNET = (socket.AF_INET, socket.AF_INET6)
_MESSAGE = struct.Struct("QI52x")  # A `mmsghdr`. It begins with a `msghdr`, which begins with the address.
_MOST_MESSAGES = 1024


def serve(listener: int, rules: str) -> None:
    supervisor = Supervisor(rules)
    while True:
        with suppress(FileNotFoundError, InterruptedError):
            supervisor.take(Paused(listener))


def _error(code: int) -> OSError:
    return OSError(code, os.strerror(code))


class Supervisor:
    def __init__(self, rules: str) -> None:
        self._rules = json.loads(rules)
        self._machine = MACHINES[os.uname().machine]
        self._permits = Permits(self._rules)
        self._servers = servers.Servers(self._rules["servers"])
        self._names = Names(lambda name: self._permits.allows(Peer("host", name, _DNS)))
        self._relays: dict[relay.Address, int] = {}
        with socket.socket() as ours:
            self._network = _network_of(ours)

    def take(self, call: Paused) -> None:
        """Whatever may wait gets a thread of its own."""
        if call.number == self._machine.connect:
            _in_background(call, self._connect)
        elif call.number in (self._machine.bind, self._machine.listen):
            with suppress(OSError):
                self._note_server(call)
            call.resume()
        else:
            _guarded(call, self._send)

    def _note_server(self, call: Paused) -> None:
        with call.socket() as sock:
            if call.number == self._machine.bind and sock.type != socket.SOCK_DGRAM:
                return  # Only a datagram server never listens.
            if sock.family in _INTERNET:
                self._servers.add(servers.port_identity(sock))
            elif sock.family != socket.AF_UNIX:
                return
            elif isinstance(name := sock.getsockname(), bytes):
                self._servers.add(servers.abstract_identity(name))
            elif name:
                handle = call.open_path(os.fsencode(name))
                self._servers.add(servers.file_identity(handle))
                os.close(handle)

    def _connect(self, call: Paused) -> None:
        address = call.address(*call.arguments[1:3])
        with call.socket() as sock:
            if _family(address) == socket.AF_UNIX:
                self._with_unix_peer(call, address, partial(paused.connect, sock))
            elif _family(address) not in _INTERNET or _network_of(sock) != self._network:
                paused.connect(sock, address)  # A network that the command made for itself leads nowhere else.
            elif other := self._destination(call, sock, *_parsed(address)):
                host, port = other
                sock.connect((f"::ffff:{host}" if sock.family == socket.AF_INET6 and ":" not in host else host, port))
            else:
                paused.connect(sock, address)
        call.finish(0)

    def _destination(self, call: Paused, sock: socket.socket, host: str, port: int) -> relay.Address | None:
        """Where to connect instead, if not to the address itself. Raises OSError to refuse."""
        if port == _DNS:
            return _LOOPBACK, self._names.port(sock.type)
        name = self._names.stood_for(host)
        is_local = not name and _is_local(host)
        if sock.type != socket.SOCK_STREAM:
            if not is_local:
                return _LOOPBACK, _DISCARD  # Programs do this just to learn their own address.
            self._check_datagram(call, sock, host, port)
            return None
        spellings = [LOCALHOST] * is_local + ([name] if name else [*self._names.listed_as(host), host])
        peers = [Peer("local" if is_local else "host", each, port) for each in spellings]
        if any(is_among(peer, self._rules["proxies"]) for peer in peers):
            return _LOOPBACK, self._relay((name or host, port), partial(relay.proxy, judge=self._judge_for_proxy))
        peer = next((each for each in peers if is_among(each, self._rules["allowed"])), peers[0])
        if not (is_local and self._is_agents(host, port)) and not self._permits.allows(peer, call.program()):
            raise _error(errno.EACCES)
        return self._resolved(name, port) if name else None

    def _check_datagram(self, call: Paused, sock: socket.socket, host: str, port: int) -> None:
        """A local UDP service is judged like any other. The agent's own server may answer the user's client."""
        self._servers.add(servers.port_identity(sock))  # Sending gives it a port, at which it may be answered.
        found = servers.listening_at(_ANY_IS_LOOPBACK.get(host, host), port, socket.IPPROTO_UDP)
        if all(map(self._servers.has, found)):
            return
        own_port = sock.getsockname()[1]
        is_answer = own_port and not servers.is_ephemeral(own_port) and servers.is_ephemeral(port)
        if not is_answer and not self._permits.allows(Peer("local", LOCALHOST, port), call.program()):
            raise _error(errno.EACCES)

    def _resolved(self, name: str, port: int) -> relay.Address:
        try:
            addresses = self._names.resolve(name)
        except OSError:
            self._permits.tell(self._rules["unresolved"].replace("PEER", name))
            raise _error(errno.EHOSTUNREACH) from None
        if reachable := [address for address in addresses if ":" not in address and _source_for(address)]:
            return reachable[0], port
        # The caller's socket is for IPv4, as its stand-in address was.
        return _LOOPBACK, self._relay((name, port), lambda client, to: relay.join(client, socket.create_connection(to)))

    def _relay(self, upstream: relay.Address, serve: Callable[[socket.socket, relay.Address], None]) -> int:
        if upstream not in self._relays:
            self._relays[upstream] = relay.listen(lambda client: serve(client, upstream))
        return self._relays[upstream]

    def _judge_for_proxy(self, host: str, port: int) -> str | None:
        host = self._names.stood_for(host) or host
        if host in (LOCALHOST, _LOOPBACK, "::1"):
            is_agents = self._is_agents(_LOOPBACK if host == LOCALHOST else host, port)
            return host if is_agents or self._permits.allows(Peer("local", LOCALHOST, port)) else None
        return host if self._permits.allows(Peer("host", host, port)) else None

    def _is_agents(self, host: str, port: int) -> bool:
        """Raises ConnectionRefusedError for a closed port, so that waiting for a server asks nobody."""
        host = _ANY_IS_LOOPBACK.get(host, host)
        if not (found := servers.listening_at(host, port)):
            # A firewall rule, or WSL's mirrored network, can serve a port that has no listener here.
            socket.create_connection((host.encode(), port), timeout=5).close()  # type: ignore[arg-type]
            found = servers.listening_at(host, port)
        return bool(found) and all(map(self._servers.has, found))

    def _with_unix_peer(self, call: Paused, address: bytes, use: Callable[[bytes], None]) -> None:
        """If the peer is allowed, `use` gets an address by which we can reach that very socket."""
        path = address[2:]
        if path.startswith(b"\0"):
            self._check_socket(call, "@" + path[1:].decode(errors="replace"), servers.abstract_identity(path))
            return use(address)
        handle = call.open_path(path.partition(b"\0")[0])
        try:
            ours = f"/proc/self/fd/{handle}"
            self._check_socket(call, os.readlink(ours), servers.file_identity(handle))
            return use(address[:2] + ours.encode() + b"\0")
        finally:
            os.close(handle)

    def _check_socket(self, call: Paused, name: str, identity: str) -> None:
        if self._servers.has(identity) or name.startswith(tuple(self._rules["sockets"])):
            return
        if name.startswith(tuple(self._rules["quiet"])):
            raise _error(errno.ECONNREFUSED)
        if not self._permits.allows(Peer("socket", name), call.program()):
            raise _error(errno.EACCES)

    def _send(self, call: Paused) -> None:
        if call.number == self._machine.sendto:
            named = [(call.arguments[4], call.arguments[5])]
        elif call.number == self._machine.sendmsg:
            named = [struct.unpack("QI", call.read(call.arguments[1], 12))]
        else:
            count = min(call.arguments[2] & 0xFFFFFFFF, _MOST_MESSAGES)
            named = list(_MESSAGE.iter_unpack(call.read(call.arguments[1], count * _MESSAGE.size)))
        addresses = {call.address(pointer, size) for pointer, size in named if pointer and size}
        if doubtful := [address for address in addresses if _family(address) != socket.AF_NETLINK]:
            _in_background(call, partial(self._send_to, doubtful))
        else:
            call.resume()

    def _send_to(self, addresses: list[bytes], call: Paused) -> None:
        for address in addresses:
            if _family(address) == socket.AF_UNIX:
                self._with_unix_peer(call, address, lambda _: None)
            elif _stays_here(address):
                with call.socket() as sock:
                    self._check_datagram(call, sock, *_parsed(address))
            else:
                host, port = _parsed(address)
                self._permits.tell(self._rules["udp"].replace("PEER", f"{self._names.stood_for(host) or host}:{port}"))
                raise _error(errno.EACCES)
        call.resume()


def _in_background(call: Paused, answer: Callable[[Paused], None]) -> None:
    try:
        threading.Thread(target=_guarded, args=(call, answer), daemon=True).start()
    except RuntimeError:
        call.finish(errno.EAGAIN)


def _guarded(call: Paused, answer: Callable[[Paused], None]) -> None:
    """A fault of ours refuses the call, and never leaves it waiting."""
    try:
        answer(call)
    except OSError as error:
        call.finish(error.errno if error.errno and error.errno > 0 else errno.EHOSTUNREACH)
    except Exception:
        call.finish(errno.EINVAL)


def _family(address: bytes) -> int:
    return int.from_bytes(address[:2], sys.byteorder)


def _parsed(address: bytes) -> relay.Address:
    port = int.from_bytes(address[2:4])
    if _family(address) != socket.AF_INET6:
        return socket.inet_ntoa(address[4:8]), port
    host = socket.inet_ntop(socket.AF_INET6, address[8:24])
    return host.removeprefix("::ffff:") if "." in host else host, port


def _stays_here(address: bytes) -> bool:
    """A local name server would pass a query on."""
    if _family(address) not in _INTERNET:
        return False
    host, port = _parsed(address)
    return port != _DNS and _is_local(host)


def _is_local(host: str) -> bool:
    return host.startswith("127.") or host in ("0.0.0.0", "::", "::1") or _source_for(host) == host


def _source_for(host: str) -> str | None:
    """Our own address on the route to a host, if there is a route. This sends nothing."""
    with (
        suppress(OSError),
        socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM) as sock,
    ):
        sock.connect((host, _DISCARD))
        return str(sock.getsockname()[0])
    return None


def _network_of(sock: socket.socket) -> bytes:
    with suppress(OSError):  # Before Linux 5.14, every network counts as ours.
        return sock.getsockopt(socket.SOL_SOCKET, _SO_NETNS_COOKIE, 8)
    return b""
