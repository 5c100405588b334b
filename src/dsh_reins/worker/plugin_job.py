"""The process of one plugin job. It reads a Request, prints each step and then the Result, and stops if its input
closes. See `plugins/jobs.py`."""

import _thread
import os
import signal
import sys
import threading
from contextlib import suppress

import msgspec

from dsh_reins import printed_commands
from dsh_reins.app import App
from dsh_reins.dsh.home import Home
from dsh_reins.plugins.job import WITH_TRIAL, Request, Result
from dsh_reins.plugins.job_work import carry_out
from dsh_reins.plugins.records import StoredText


def main() -> None:
    request = msgspec.json.decode(sys.stdin.buffer.readline(), type=Request)
    app = App(Home.find())
    printed_commands.name_home(app.home.path, printed_commands.account_folder())
    with suppress(KeyboardInterrupt):
        if request.action in WITH_TRIAL:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            threading.Thread(target=_interrupt_when_input_closes, daemon=True).start()
        result = carry_out(app.plugins, request, lambda step: _print(StoredText.of(step), None))
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        _print(None, result)
    os._exit(0)


def _print(step: StoredText | None, result: Result | None) -> None:
    with suppress(OSError):  # A change is finished even if the worker has gone.
        sys.stdout.buffer.write(msgspec.json.encode((step, result)) + b"\n")
        sys.stdout.buffer.flush()


def _interrupt_when_input_closes() -> None:
    while os.read(0, 1024):
        pass
    if sys.platform == "win32":
        _thread.interrupt_main()
    else:  # Only a real signal ends a blocking read.
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
