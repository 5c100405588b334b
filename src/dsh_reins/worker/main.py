"""The worker process: serves one DSH over its standard pipes, and ends when they close."""

import os
import signal
import sys
from functools import partial

from dsh_reins import printed_commands
from dsh_reins.app import App
from dsh_reins.capability import declared
from dsh_reins.dsh.home import Home
from dsh_reins.locale import table
from dsh_reins.worker.routing import dispatch
from dsh_reins.worker.rpc import Rpc


def main() -> None:
    # Ctrl-C in DSH's terminal reaches us too, and DSH needs us until it has finished stopping.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A verdict waits this long, at each turn, for a busy thread to give way.
    sys.setswitchinterval(0.0005)
    # The pipes move to private descriptors, so that no stray print or child process can touch the protocol.
    source, sink = os.fdopen(os.dup(0), "rb", buffering=1 << 18), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # With every message loaded, a fault can be reported even after our files have been moved away.
    for capability in declared():
        for area in capability.messages:
            table(area)
    printed_commands.name_home(Home.find().path, printed_commands.account_folder())
    rpc = Rpc(sink)
    rpc.serve(source, partial(dispatch, App(Home.find(), rpc)))
    os._exit(0)  # Jobs are written to survive a kill, so none is waited for.
