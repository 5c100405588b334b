"""Which servers on this machine the agent started, in this call or in another one in the same workspace."""

import os
import socket
import struct
import sys
import zlib
from contextlib import suppress

assert sys.platform == "linux"

_SOCK_DIAG, _BY_FAMILY, _DUMP = 4, 20, 0x301
_STATES: dict[int, int] = {socket.IPPROTO_TCP: 1 << 10, socket.IPPROTO_UDP: 1 << 7}
"""Listening, and unconnected. A connected UDP socket takes datagrams only from the peer that it chose."""
_SO_COOKIE = 57
_V4_IN_V6 = bytes(10) + b"\xff\xff"


class Servers:
    """Each is an empty file in a folder that no sandbox can see, so the record needs no worker."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def add(self, identity: str) -> None:
        with suppress(OSError):  # The server is then judged like another's.
            os.makedirs(self._folder, 0o700, exist_ok=True)
            os.close(os.open(f"{self._folder}/{identity}", os.O_CREAT | os.O_WRONLY, 0o600))

    def has(self, identity: str) -> bool:
        return os.path.exists(f"{self._folder}/{identity}")


def port_identity(sock: socket.socket) -> str:
    (cookie,) = struct.unpack("Q", sock.getsockopt(socket.SOL_SOCKET, _SO_COOKIE, 8))
    return f"port-{os.fstat(sock.fileno()).st_ino}-{cookie}"


def file_identity(handle: int) -> str:
    found = os.fstat(handle)
    return f"file-{found.st_dev}-{found.st_ino}-{found.st_mtime_ns}"


def abstract_identity(name: bytes) -> str:
    return f"abstract-{zlib.crc32(name)}-{name.hex()[:200]}"


def listening_at(host: str, port: int, protocol: int = socket.IPPROTO_TCP) -> list[str]:
    """The identity of each socket that could take a connection, or a datagram, to this address of ours."""
    packed = socket.inet_pton(socket.AF_INET6, host) if ":" in host else _V4_IN_V6 + socket.inet_aton(host)
    anywhere = {bytes(16)} if ":" in host else {bytes(16), _V4_IN_V6 + bytes(4)}
    found = [*_listening(socket.AF_INET, port, protocol), *_listening(socket.AF_INET6, port, protocol)]
    exact = [identity for address, identity in found if address == packed]
    return exact or [identity for address, identity in found if address in anywhere]


def is_ephemeral(port: int) -> bool:
    """Whether the kernel gives this port to clients."""
    with open("/proc/sys/net/ipv4/ip_local_port_range", "rb") as limits:
        lowest, highest = map(int, limits.read().split())
    return lowest <= port <= highest


def _listening(family: int, port: int, protocol: int) -> list[tuple[bytes, str]]:
    """Netlink answers in microseconds, where /proc/net/tcp walks the table of all connections."""
    request = struct.pack("BBxxI", family, protocol, _STATES[protocol]) + port.to_bytes(2) + bytes(46)
    found: list[tuple[bytes, str]] = []
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _SOCK_DIAG) as kernel:
        kernel.send(struct.pack("IHHII", 16 + len(request), _BY_FAMILY, _DUMP, 0, 0) + request)
        while True:
            messages, at = kernel.recv(1 << 16), 0
            while at < len(messages):
                size, kind = struct.unpack_from("IH", messages, at)
                if kind != _BY_FAMILY:
                    return found
                address, cookie, inode = struct.unpack_from("=24x16s20xQ16xI", messages, at)
                found.append(
                    (address if family == socket.AF_INET6 else _V4_IN_V6 + address[:4], f"port-{inode}-{cookie}")
                )
                at += (size + 3) & ~3
