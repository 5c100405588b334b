"""The two system-call filters, as classic BPF programs."""

import errno
import platform
import struct
from functools import cache

from dsh_reins.sandbox.supervisor.syscalls import MACHINES, Machine

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x45, 0x06
_ALLOW, _NOTIFY, _FAIL, _KILL = 0x7FFF0000, 0x7FC00000, 0x00050000, 0x80000000
_NUMBER, _ARCH, _ARGUMENTS = 0, 4, 16
_X32_CALLS = 0x40000000
_IO_URING_SETUP = 425
_UNIX, _INET, _INET6, _NETLINK = 1, 2, 10, 16
_PLAIN_PROTOCOLS = (0, 1, 6, 17, 58)  # The default, ICMP, TCP, UDP and ICMPv6. SCTP can connect by a socket option.
_SEQPACKET = 5
_FAST_OPEN = 0x20000000  # A send with this flag connects too.

Program = list[tuple[int, int, int, int]]


def machine() -> Machine | None:
    return MACHINES.get(platform.machine())


@cache
def supervised(on: Machine) -> bytes:
    """Every call that names a peer or starts a server waits for the supervisor."""
    has_address = [*_argument(4), *_when(0, [*_argument(4, high=True), *_when(0, _give(_ALLOW))]), *_give(_NOTIFY)]
    return _program(
        on,
        {
            on.connect: _give(_NOTIFY),
            on.bind: _give(_NOTIFY),
            on.listen: _give(_NOTIFY),
            on.sendto: [*_no_fast_open(3), *has_address],
            on.sendmsg: [*_no_fast_open(2), *_give(_NOTIFY)],
            on.sendmmsg: [*_no_fast_open(3), *_give(_NOTIFY)],
        },
    )


@cache
def offline(on: Machine) -> bytes:
    """For a known command that only reads. It needs no supervisor, and unlike a network namespace of its own it
    leaves `ss` and `lsof` their view."""
    return _program(on, {on.connect: _fail(errno.EACCES)})


def _program(on: Machine, rules: dict[int, Program]) -> bytes:
    """io_uring and the 32-bit calls would pass the rules by, and the kernel's keyring holds credentials."""
    absent = {number: _fail(errno.ENOSYS) for number in (_IO_URING_SETUP, *on.keyring)}
    program = [(_LOAD, 0, 0, _ARCH), (_IF_EQUAL, 1, 0, on.arch), *_give(_KILL)]
    program += [(_LOAD, 0, 0, _NUMBER), (_IF_AT_LEAST, 0, 1, _X32_CALLS), *_fail(errno.ENOSYS)]
    for number, rule in (rules | absent | {on.socket: _plain_sockets_only()}).items():
        program += _when(number, rule)
    return b"".join(struct.pack("HBBI", *step) for step in [*program, *_give(_ALLOW)])


def _plain_sockets_only() -> Program:
    refused = _fail(errno.EPROTONOSUPPORT)
    internet = [*_argument(1), (_AND, 0, 0, 0xF), *_when(_SEQPACKET, refused), *_argument(2)]
    for protocol in _PLAIN_PROTOCOLS:
        internet += _when(protocol, _give(_ALLOW))
    internet += refused
    return [
        *_argument(0),
        *_when(_UNIX, _give(_ALLOW)),
        *_when(_NETLINK, _give(_ALLOW)),
        *_when(_INET, internet),
        *_when(_INET6, internet),
        *_fail(errno.EAFNOSUPPORT),
    ]


def _no_fast_open(flags: int) -> Program:
    return [*_argument(flags), (_IF_ANY_BIT, 0, 1, _FAST_OPEN), *_fail(errno.EOPNOTSUPP)]


def _argument(index: int, *, high: bool = False) -> Program:
    return [(_LOAD, 0, 0, _ARGUMENTS + 8 * index + 4 * high)]


def _when(value: int, then: Program) -> Program:
    return [(_IF_EQUAL, 0, len(then), value), *then]


def _give(verdict: int) -> Program:
    return [(_RETURN, 0, 0, verdict)]


def _fail(code: int) -> Program:
    return _give(_FAIL | code)
