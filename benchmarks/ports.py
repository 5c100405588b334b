"""Listing 200 listeners among 2,000 processes, beside `ss` and `lsof`."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.measure import Figure, command, side_by_side
from dsh_reins.app import App
from dsh_reins.dsh.home import Home
from dsh_reins.ports.system import this_system

PEERS = {"ss": ("ss", "-ltnp"), "lsof": ("lsof", "-nP", "-iTCP", "-sTCP:LISTEN")}
TARGETS = (("sockets alone", "ss", 1), ("first scan", "ss", 1), ("refresh", "ss", 5), ("whole command", "lsof", 1))
"""`sockets alone` finds what `ss` does. A first scan also has each command, project and origin."""


@contextmanager
def crowd(processes: int, listeners: int) -> Iterator[set[int]]:
    """Idle processes, each listener held by its own. They end when their shared input closes. Gives the ports."""
    ports, children = set(), []
    source, sink = os.pipe()
    try:
        for number in range(processes):
            with ExitStack() as stack:
                held = [stack.enter_context(socket.create_server(("127.0.0.1", 0)))] if number < listeners else []
                ports |= {one.getsockname()[1] for one in held}
                argv, quiet = ["cat", "-", f"/nowhere/{number}"], subprocess.DEVNULL
                fds = [one.fileno() for one in held]
                children.append(subprocess.Popen(argv, stdin=source, stdout=quiet, stderr=quiet, pass_fds=fds))
        yield ports
    finally:
        os.close(source)
        os.close(sink)
        for child in children:
            child.wait()


def measure(processes: int, listeners: int, runs: int, *, judged: bool) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, crowd(processes, listeners) as ports:
        home = Home(Path(folder))
        warm = App(home).ports
        assert ports <= {listener.port for listener in warm.view().listeners if listener.pids}
        reins = [str(Path(sys.executable).with_name("reins")), "ports", "--all", "--home", folder]
        actions: dict[str, Callable[[], object]] = {
            "first scan": lambda: App(home).ports.view(),
            "sockets alone": lambda: this_system().scan(fresh=True),
            "whole command": command(reins),
            **{name: command(argv) for name, argv in PEERS.items() if shutil.which(name)},
        }
        times = side_by_side(actions, runs) | side_by_side({"refresh": warm.view}, runs)
    for name, peer, factor in TARGETS:
        title = f"ports: {name}, {processes:,} processes and {listeners} listeners"
        beside = f"{' '.join(PEERS[peer])}: {times[peer]:.0f} ms" if peer in times else ""
        if judged and beside:
            target = f"{factor}x faster than {peer}" if factor > 1 else f"no slower than {peer}"
            yield Figure(title, times[name], "ms", target, times[name] * factor <= times[peer], beside)
        else:
            yield Figure(title, times[name], "ms", beside=beside)


def run(quick: bool) -> Iterator[Figure]:
    if os.name == "posix":
        runs = 5 if quick else 21
        yield from measure(100, 10, runs, judged=False)
        yield from measure(2000, 200, runs, judged=True)
