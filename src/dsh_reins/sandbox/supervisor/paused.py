"""A system call that the kernel holds until we answer, and what we can learn of its caller."""

import ctypes
import errno
import fcntl
import os
import socket
import struct
import sys
from contextlib import suppress

assert sys.platform == "linux"

_RECEIVE, _SEND, _IS_VALID = 0xC0502100, 0xC0182101, 0x40082102
_NOTICE = struct.Struct("QIIiIQ6Q")
_CONTINUE = 1
_OPENAT2, _PIDFD_OPEN, _PIDFD_GETFD = 437, 434, 438
_RESOLVE_IN_ROOT = 0x10
_LONGEST_ADDRESS = 128

_libc = ctypes.CDLL(None, use_errno=True)


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def connect(sock: socket.socket, address: bytes) -> None:
    """With the address exactly as the caller gave it."""
    _checked(_libc.connect(sock.fileno(), address, len(address)))


class Paused:
    def __init__(self, listener: int) -> None:
        """Waits for the next call. Raises FileNotFoundError if its caller gave up first."""
        notice = bytearray(_NOTICE.size)
        fcntl.ioctl(listener, _RECEIVE, notice)
        self._listener = listener
        self._id, self._thread, _, self.number, _, _, *self.arguments = _NOTICE.unpack(notice)

    def finish(self, code: int) -> None:
        """We made the call ourselves, or refuse it. The code is 0 or an errno."""
        self._answer(-code, 0)

    def resume(self) -> None:
        """The kernel makes the call."""
        self._answer(0, _CONTINUE)

    def _answer(self, error: int, flags: int) -> None:
        with suppress(FileNotFoundError):
            fcntl.ioctl(self._listener, _SEND, struct.pack("QqiI", self._id, 0, error, flags))

    def read(self, pointer: int, size: int) -> bytes:
        buffer = ctypes.create_string_buffer(size)
        ours, theirs = struct.pack("QQ", ctypes.addressof(buffer), size), struct.pack("QQ", pointer, size)
        one = ctypes.c_ulong(1)
        if _checked(_libc.process_vm_readv(self._thread, ours, one, theirs, one, ctypes.c_ulong(0))) != size:
            raise OSError(errno.EFAULT, "short read")
        return buffer.raw

    def address(self, pointer: int, size: int) -> bytes:
        size &= 0xFFFFFFFF
        if not 2 <= size <= _LONGEST_ADDRESS:
            raise OSError(errno.EINVAL, "bad address length")
        return self.read(pointer, size)

    def socket(self) -> socket.socket:
        """Our own handle on the socket that is the call's first argument."""
        with open(f"/proc/{self._thread}/status", "rb", 0) as status:
            leader = int(status.read(512).partition(b"\nTgid:")[2].split()[0])
        process = _checked(_libc.syscall(_PIDFD_OPEN, leader, 0))
        try:
            # While the call is valid its caller lives, so the pid names no other process.
            fcntl.ioctl(self._listener, _IS_VALID, struct.pack("Q", self._id))
            handle = _checked(_libc.syscall(_PIDFD_GETFD, process, ctypes.c_int(self.arguments[0]), 0))
        finally:
            os.close(process)
        try:
            return socket.socket(fileno=handle)
        except OSError:
            os.close(handle)
            raise

    def open_path(self, path: bytes) -> int:
        """A handle on the file that this path names inside the sandbox."""
        if not path.startswith(b"/"):
            path = os.path.join(os.readlink(b"/proc/%d/cwd" % self._thread), path)
        root = os.open(f"/proc/{self._thread}/root", os.O_PATH)
        try:
            how = struct.pack("QQQ", os.O_PATH | os.O_CLOEXEC, 0, _RESOLVE_IN_ROOT)
            return _checked(_libc.syscall(_OPENAT2, root, path, how, ctypes.c_size_t(len(how))))
        finally:
            os.close(root)

    def program(self) -> str:
        with suppress(OSError):
            return os.path.basename(os.readlink(f"/proc/{self._thread}/exe"))
        return ""
