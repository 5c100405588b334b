"""The sandbox's name server.

It answers with a stand-in address and asks nobody. So a look-up carries nothing out, and a connection to that address
tells us the exact name to judge, even where many sites share a real one.
"""

import re
import socket
import struct
import threading
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from dsh_reins.sandbox.supervisor.relay import listen, read_exactly

_STAND_INS = 0xC6120000  # 198.18.0.0/15 is set aside for benchmarks, and never routed.
_STAND_IN_COUNT = 1 << 17
_A, _PTR, _AAAA, _HTTPS = 1, 12, 28, 65
_NO_SUCH_NAME, _REFUSED = 3, 5
_KEPT_SECONDS = 30
_HOST_NAME = re.compile(r"[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*")


class Names:
    def __init__(self, may_query: Callable[[str], bool]) -> None:
        """`may_query` rules on a name whose other records, such as SRV, only a real server can give."""
        self._may_query = may_query
        self._stand_ins: dict[str, str] = {}
        self._real: dict[str, tuple[float, list[str]]] = {}
        self._ports: dict[int, int] = {}
        self._lock = threading.Lock()

    def port(self, kind: int) -> int:
        """Where on loopback we answer, for a stream or a datagram socket."""
        with self._lock:
            if kind not in self._ports:
                self._ports[kind] = (
                    listen(self._answer_stream) if kind == socket.SOCK_STREAM else self._bind_datagrams()
                )
            return self._ports[kind]

    def stood_for(self, address: str) -> str | None:
        return self._stand_ins.get(address)

    def listed_as(self, address: str) -> list[str]:
        """The names that the hosts file gives this address. A program finds those without asking us."""
        return [name for fields in self._hosts_file if fields[0] == address for name in fields[1:]]

    def resolve(self, name: str) -> list[str]:
        """The real addresses. Raises OSError."""
        until, addresses = self._real.get(name, (0.0, []))
        if time.monotonic() > until:
            addresses = [str(found[4][0]) for found in socket.getaddrinfo(name.encode(), None, type=socket.SOCK_STREAM)]
            self._real[name] = (time.monotonic() + _KEPT_SECONDS, addresses)
        return addresses

    @cached_property
    def _hosts_file(self) -> list[list[str]]:
        return _lines("/etc/hosts")

    def _bind_datagrams(self) -> int:
        server = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        server.bind(("127.0.0.1", 0))

        def reply(query: bytes, sender: tuple[str, int]) -> None:
            with suppress(OSError, IndexError, struct.error):
                server.sendto(self.answer(query), sender)

        def serve() -> None:
            while True:
                threading.Thread(target=reply, args=server.recvfrom(4096), daemon=True).start()

        threading.Thread(target=serve, daemon=True).start()
        return int(server.getsockname()[1])

    def _answer_stream(self, client: socket.socket) -> None:
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with suppress(IndexError, struct.error):
            while True:
                answer = self.answer(read_exactly(client, int.from_bytes(read_exactly(client, 2))))
                client.sendall(len(answer).to_bytes(2) + answer)

    def answer(self, query: bytes) -> bytes:
        labels, at = [], 12
        while size := query[at]:
            labels.append(query[at + 1 : at + 1 + size].decode("latin-1").lower())
            at += 1 + size
        name, (kind,) = ".".join(labels), struct.unpack_from("!H", query, at + 1)

        def reply(code: int = 0, record: bytes = b"") -> bytes:
            return query[:2] + struct.pack("!5H", 0x8580 | code, 1, bool(record), 0, 0) + query[12 : at + 5] + record

        if kind == _PTR or name.endswith(".invalid") or len(name) > 253 or not _HOST_NAME.fullmatch(name):
            return reply(_NO_SUCH_NAME)
        if kind in (_AAAA, _HTTPS):
            return reply()
        if kind != _A:
            return _ask_real_server(query) if self._may_query(name) else reply(_REFUSED)
        is_ours = f".{name}".endswith(".localhost") or name == socket.gethostname().lower()
        address = "127.0.0.1" if is_ours else self._stand_in(name)
        return reply(0, struct.pack("!HHHIH", 0xC00C, _A, 1, 3600, 4) + socket.inet_aton(address))

    def _stand_in(self, name: str) -> str:
        start = zlib.crc32(name.encode())
        for step in range(_STAND_IN_COUNT):
            address = socket.inet_ntoa((_STAND_INS + (start + step) % _STAND_IN_COUNT).to_bytes(4))
            if self._stand_ins.setdefault(address, name) == name:
                return address
        raise OSError("every stand-in address is taken")


def _lines(path: str) -> list[list[str]]:
    with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
        return [fields for line in file if (fields := line.partition("#")[0].lower().split())]
    return []


def _ask_real_server(query: bytes) -> bytes:
    servers = [fields[-1] for fields in _lines("/etc/resolv.conf") if fields[0] == "nameserver"]
    server = next(iter(servers), "127.0.0.1")
    with socket.socket(socket.AF_INET6 if ":" in server else socket.AF_INET, socket.SOCK_DGRAM) as line:
        line.settimeout(5)
        line.connect((server, 53))
        line.send(query)
        return line.recv(65535)
