"""Starts a command under the Linux filter. Every command that runs project code waits for this, so it imports little.

The arguments are the number of the `seccomp` call, the filter in hex, the rules as JSON, and the command.
"""

# `ctypes`, `os` and `signal` would together take as long to import as Python takes to start.
import _ctypes
import _signal  # type: ignore[import-not-found]
import _thread
import posix
import sys

assert sys.platform == "linux"

_SET_PARENT_DEATH_SIGNAL, _SET_NO_NEW_PRIVILEGES = 1, 38
_SET_FILTER = 1
_NO_SPECULATION_BARRIER, _NEW_LISTENER, _WAIT_KILLABLE = 4, 8, 32


class _Libc:
    _handle = _ctypes.dlopen(None)  # type: ignore[arg-type]


class _Function(_ctypes.CFuncPtr):
    _flags_ = _ctypes.FUNCFLAG_CDECL | _ctypes.FUNCFLAG_USE_ERRNO


class _Pointer(_ctypes._SimpleCData):  # type: ignore[type-arg]
    _type_ = "z"


def main(arguments: list[str]) -> None:
    """A filter binds only the thread that installs it and what that thread starts, so one process does both jobs.

    Being the command's ancestor also lets the supervisor read its memory where Yama is on.
    """
    number, program, rules, *command = arguments
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    installed = _thread.allocate_lock()
    installed.acquire()
    listener: list[int] = []
    _thread.start_new_thread(_supervise, (installed, listener, rules))
    try:
        listener.append(_install(int(number), bytes.fromhex(program)))
        installed.release()
        child = posix.posix_spawnp(command[0], command, posix.environ, setsigdef=(_signal.SIGPIPE, _signal.SIGXFSZ))
    except OSError as error:
        posix.write(2, f"reins-sandbox: {error}\n".encode())
        posix._exit(125)
    status = posix.waitstatus_to_exitcode(posix.waitpid(child, 0)[1])
    posix._exit(status if status >= 0 else 128 - status)


def _install(number: int, program: bytes) -> int:
    prctl, syscall = (_Function((name, _Libc)) for name in ("prctl", "syscall"))  # type: ignore[arg-type]
    prctl(_SET_PARENT_DEATH_SIGNAL, _signal.SIGKILL, 0, 0, 0)
    prctl(_SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    description = (len(program) // 8).to_bytes(8, sys.byteorder) + bytes(_Pointer(program))  # A `sock_fprog`.
    flags = _NO_SPECULATION_BARRIER | _NEW_LISTENER
    for wanted in (flags | _WAIT_KILLABLE, flags):  # The first needs Linux 5.19.
        if (listener := syscall(number, _SET_FILTER, wanted, description)) >= 0:
            return int(listener)
    raise OSError(_ctypes.get_errno(), f"seccomp: {posix.strerror(_ctypes.get_errno())}")


def _supervise(installed: _thread.LockType, listener: list[int], rules: str) -> None:
    """If this fails the listener closes, and the kernel then fails each connection."""
    installed.acquire()
    try:
        import select  # While the command starts.

        select.select(listener, [], [])
        from dsh_reins.sandbox.supervisor.linux import serve  # Most commands never connect.

        serve(listener[0], rules)
    finally:
        posix.close(listener[0])
