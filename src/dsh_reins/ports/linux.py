"""Linux, read directly: psutil names only one of the processes that share a socket, and cannot refresh cheaply."""

import os
import socket
import struct
import sys
import time
from collections.abc import Iterable, Iterator

from dsh_reins.ports import stamp
from dsh_reins.ports.system import MARKER, OUTSIDE, Endpoint, Process, Scan

assert sys.platform == "linux"

# From sock_diag(7). The kernel answers with listeners alone, where /proc/net/tcp walks every connection.
_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _DUMP_REQUEST, _TCP_LISTEN = 4, 20, 0x301, 10
_NLMSG_ERROR, _NLMSG_DONE = 2, 3
_REQUEST = struct.Struct("=IHHIIBBxxI48x")
_HEADER = struct.Struct("=IH10x")
_ANSWER = struct.Struct("=4x2s2x16s44xI")
_MARKER = f"\0{MARKER}=".encode()
_FIRST_FEW = tuple(b"%d" % number for number in range(8))
_FOLDER = os.O_RDONLY | os.O_DIRECTORY

Held = list[tuple[bytes, bytes]]
"""A process's descriptors for listening sockets: each one's name, and its link."""


class Linux:
    slack = 0.05
    stamp = staticmethod(stamp.read)

    def __init__(self) -> None:
        _listening(states=0)  # Raises if this kernel cannot be asked.
        self.boot = _read("/proc/sys/kernel/random/boot_id").decode().strip()
        self._tick = os.sysconf("SC_CLK_TCK")
        self._user = os.geteuid()
        self._group = _read("/proc/self/cgroup") if os.path.isdir("/run/systemd/system") else b""
        self._sockets: dict[bytes, Endpoint] = {}
        self._seen: set[int] = set()
        self._holders: dict[int, Held] = {}

    def pids(self) -> set[int]:
        return {int(name) for name in os.listdir("/proc") if name.isdigit()}

    def scan(self, *, fresh: bool) -> Scan:
        sockets = _listening()
        alive = self.pids()
        if fresh or not sockets.keys() <= self._sockets.keys():
            kept = {}
            unread = alive
        else:
            # Only a new process can have inherited a known socket; a known holder may have closed its own.
            kept = {pid: held for pid, held in self._holders.items() if _still(pid, held, sockets)}
            unread = (alive - self._seen) | (self._holders.keys() - kept.keys())
        self._holders = kept | dict(_holding(unread, sockets) if sockets else ())
        self._sockets, self._seen = sockets, alive
        holders: dict[Endpoint, dict[int, None]] = {endpoint: {} for endpoint in sockets.values()}
        for pid in sorted(self._holders):
            for _, link in self._holders[pid]:
                holders[sockets[link]][pid] = None
        return Scan({endpoint: tuple(pids) for endpoint, pids in holders.items()}, alive)

    def process(self, pid: int) -> Process | None:
        try:
            folder = os.open(f"/proc/{pid}", os.O_PATH)  # Each fact then comes from one process, whatever is reused.
        except OSError:
            return None
        try:
            head, _, tail = _read("stat", folder).rpartition(b") ")
            fields = tail.split(None, 20)
            if not fields or fields[0] in b"ZX":
                return None
            birth, user, exe = int(fields[19]), os.fstat(folder).st_uid, _link("exe", folder)
            marker = (b"\0" + _read("environ", folder)).partition(_MARKER)[2].partition(b"\0")[0]
            return Process(
                pid=pid,
                parent=int(fields[1]),
                leader=int(fields[3]) or OUTSIDE,
                started=time.time() - time.clock_gettime(time.CLOCK_BOOTTIME) + birth / self._tick,
                birth=birth,
                name=head.partition(b"(")[2].decode(errors="replace"),
                exe=exe,
                argv=tuple(_read("cmdline", folder).rstrip(b"\0").decode(errors="replace").split("\0")),
                cwd=_link("cwd", folder),
                mine=user == self._user,
                service=user == 0 and (exe.startswith(("/usr/sbin/", "/sbin/")) or self._in_service(folder)),
                marker=marker.decode(errors="replace"),
            )
        except OSError:
            return None
        finally:
            os.close(folder)

    def drift(self, booted: float) -> float:
        # Node's os.uptime() reads this same file, which a container may count from its own start.
        uptime = _read("/proc/uptime").split()
        return time.time() - float(uptime[0]) - booted if uptime else 0

    def _in_service(self, folder: int) -> bool:
        group = self._group and _read("cgroup", folder)
        return b"/system.slice/" in group and group != self._group


def _listening(states: int = 1 << _TCP_LISTEN) -> dict[bytes, Endpoint]:
    """Each listening socket, by the name that a descriptor's link has for it."""
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
        return {
            b"socket:[%d]" % inode: Endpoint(int.from_bytes(port), socket.inet_ntop(family, address[:size]))
            for family, size in ((socket.AF_INET, 4), (socket.AF_INET6, 16))
            for port, address, inode in _dump(kernel, family, states)
        }


def _dump(kernel: socket.socket, family: int, states: int) -> Iterator[tuple[bytes, bytes, int]]:
    header = (_REQUEST.size, _SOCK_DIAG_BY_FAMILY, _DUMP_REQUEST, 0, 0)
    kernel.send(_REQUEST.pack(*header, family, socket.IPPROTO_TCP, states))
    while True:
        data, at = kernel.recv(65536), 0
        while at < len(data):
            length, kind = _HEADER.unpack_from(data, at)
            if kind in (_NLMSG_ERROR, _NLMSG_DONE):
                if code := -struct.unpack_from("=i", data, at + _HEADER.size)[0]:
                    raise OSError(code, os.strerror(code))
                return
            yield _ANSWER.unpack_from(data, at + _HEADER.size)
            at += (length + 3) & ~3


def _holding(pids: Iterable[int], sockets: dict[bytes, Endpoint]) -> Iterator[tuple[int, Held]]:
    """Each process that has any of the sockets open, with its descriptors for them. Nearly all of a scan is here.

    The walk cannot end early. Nothing tells how many processes share a socket, and FastCGI passes it as standard input.
    """
    proc, readlink = os.open("/proc", _FOLDER), os.readlink
    try:
        # Since Linux 6.2, the size of a process's fd folder is its number of descriptors.
        counted = os.stat("self/fd", dir_fd=proc).st_size > 0
        for pid in pids:
            try:
                folder = os.open(b"%d/fd" % pid, os.O_PATH, dir_fd=proc)
            except OSError:
                continue
            held, tried = [], 0
            try:
                count = os.fstat(folder).st_size
                try:  # Most processes have just the first few, and to try those is quicker than to list them.
                    for name in _FIRST_FEW[:count]:
                        if (link := readlink(name, dir_fd=folder)) in sockets:
                            held.append((name, link))
                        tried += 1
                except FileNotFoundError:
                    pass
                if tried < count or not counted:
                    held += _listed(folder, sockets, _FIRST_FEW[:tried])
            except OSError:  # It ended meanwhile, or is not ours to look into.
                continue
            finally:
                os.close(folder)
            if held:
                yield pid, held
    finally:
        os.close(proc)


def _listed(folder: int, sockets: dict[bytes, Endpoint], tried: tuple[bytes, ...]) -> Held:
    held, descriptors = [], os.open(".", _FOLDER, dir_fd=folder)
    try:
        for name in map(str.encode, os.listdir(descriptors)):
            try:
                if name not in tried and (link := os.readlink(name, dir_fd=descriptors)) in sockets:
                    held.append((name, link))
            except FileNotFoundError:
                continue
    finally:
        os.close(descriptors)
    return held


def _still(pid: int, held: Held, sockets: dict[bytes, Endpoint]) -> bool:
    try:
        return all(link in sockets and os.readlink(b"/proc/%d/fd/%s" % (pid, name)) == link for name, link in held)
    except OSError:
        return False


def _read(name: str, folder: int | None = None) -> bytes:
    try:
        file = os.open(name, os.O_RDONLY, dir_fd=folder)
        try:
            data = chunk = os.read(file, 16384)
            while len(chunk) >= 16384:
                data += (chunk := os.read(file, len(data)))
            return data
        finally:
            os.close(file)
    except OSError:
        return b""


def _link(name: str, folder: int) -> str:
    try:
        return os.readlink(name.encode(), dir_fd=folder).decode(errors="replace").removesuffix(" (deleted)")
    except OSError:
        return ""
