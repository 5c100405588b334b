"""The numbers of the system calls that the filters name."""

from typing import NamedTuple


class Machine(NamedTuple):
    arch: int
    seccomp: int
    socket: int
    connect: int
    bind: int
    listen: int
    sendto: int
    sendmsg: int
    sendmmsg: int
    keyring: tuple[int, ...]


MACHINES = {
    "x86_64": Machine(0xC000003E, 317, 41, 42, 49, 50, 44, 46, 307, (248, 249, 250)),
    "aarch64": Machine(0xC00000B7, 277, 198, 203, 200, 201, 206, 211, 269, (217, 218, 219)),
}
