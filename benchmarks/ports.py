"""Listing and freeing ports on a small machine and a crowded one, through each interface, beside other tools.

A peer is measured if it is on PATH: `ss`, `lsof`, and npm's `kill-port` and `fkill-cli`. Those that stop a server
are only ever given a port on which this file has just started one.
"""

import os
import shutil
import socket
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.measure import Figure, command, scratch, side_by_side
from benchmarks.running import REINS, page_of
from dsh_reins.app import App
from dsh_reins.demo.stage import RunningWeb, Stage
from dsh_reins.dsh.scripted import ScriptedModel, call
from dsh_reins.ports.current import this_system

SIZES = ((200, 20), (2000, 200))
LISTERS = {"ss": ("ss", "-ltnp"), "lsof": ("lsof", "-nP", "-iTCP", "-sTCP:LISTEN")}
STOPPERS = {"kill-port": "{}", "fkill": ":{}"}
TARGETS = {"First scan": ("ss", 1), "Refresh": ("ss", 5)}
_OPEN_PANEL = """async () => {
  const start = performance.now()
  document.querySelector('.reins-ports-entry').click()
  while (!document.querySelector('.reins-ports-list [role=option]')) await new Promise(requestAnimationFrame)
  await new Promise((painted) => setTimeout(painted))
  return performance.now() - start
}"""


class Idlers:
    """Processes in a folder that wait for their shared input to close."""

    def __init__(self, folder: Path, source: int) -> None:
        self.children: list[subprocess.Popen[bytes]] = []
        self._folder, self._source = folder, source

    def start(self, *sockets: socket.socket) -> None:
        self.children.append(
            subprocess.Popen(
                ["cat", "-", f"/nowhere/{len(self.children)}"],
                executable=self._folder / "node",
                cwd=self._folder,
                stdin=self._source,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[one.fileno() for one in sockets],
            )
        )

    def serve(self) -> int:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.start(listener)
            return int(listener.getsockname()[1])


@contextmanager
def idlers(folder: Path) -> Iterator[Idlers]:
    (folder / "node").symlink_to(shutil.which("cat") or "cat")  # By this name, they are development servers.
    source, sink = os.pipe()
    made = Idlers(folder, source)
    try:
        yield made
    finally:
        os.close(source)
        os.close(sink)
        for child in made.children:
            child.wait()


def run(quick: bool) -> Iterator[Figure]:
    if os.name != "posix":
        return
    with ExitStack() as stack:
        stage = Stage(stack.enter_context(scratch()), stack.enter_context(ScriptedModel()))
        stage.install()
        web = stack.enter_context(stage.web())
        page = stack.enter_context(page_of(web))
        page.locator(".reins-ports-entry").wait_for()
        crowd, ports, runs = stack.enter_context(idlers(stage.workspace)), set[int](), 3 if quick else 9
        for processes, listeners in SIZES:
            ports |= {crowd.serve() for _ in range(listeners - len(ports))}
            for _ in range(processes - len(this_system().pids())):
                crowd.start()
            size = f"{processes:,} processes and {listeners} listeners"
            times = _listing(web, ports, runs) | _in_dsh(web, page, runs)
            yield from _figures(times, size, LISTERS, judged=processes == SIZES[-1][0])
            yield from _figures(_stopping(web, crowd, runs // 2 + 1), size, STOPPERS, judged=False)


def _listing(web: RunningWeb, ports: set[int], runs: int) -> dict[str, float]:
    """`Sockets alone` finds what `ss` does. A first scan also has each command, project and origin."""
    home = web.stage.home
    warm = App(home).ports
    assert ports <= {listener.port for listener in warm.view().listeners if listener.pids}
    actions: dict[str, Callable[[], object]] = {
        "Sockets alone": lambda: this_system().scan(fresh=True),
        "First scan": lambda: App(home).ports.view(),
        "`reins ports`": command([REINS, "ports", "--all", "--home", home.path]),
        **{name: command(argv) for name, argv in LISTERS.items() if shutil.which(name)},
    }
    return side_by_side(actions, runs) | side_by_side({"Refresh": warm.view}, runs)


def _in_dsh(web: RunningWeb, page: Page, runs: int) -> dict[str, float]:
    session = web.session()
    # Each call differs, or DSH would step in about a loop.
    steps = [call("port_list", nonce=number) for number in range(runs)]
    assert all("127.0.0.1:" in told for told in web.play(session, *steps))
    calls, results = (web.stage.events(session, kind) for kind in ("tool/call", "tool/result"))
    tool = [end.time - start.time for start, end in zip(calls, results, strict=True)]
    chat = side_by_side({"`/ports`": lambda: web.api.command(session, "/ports")}, runs)
    panel = []
    for _ in range(runs // 2 + 1):
        panel.append(page.evaluate(_OPEN_PANEL))
        page.keyboard.press("Escape")
        page.locator(".reins-ports").wait_for(state="detached")
    return {"`port_list`": statistics.median(tool), **chat, "Opening the panel": statistics.median(panel)}


def _stopping(web: RunningWeb, crowd: Idlers, runs: int) -> dict[str, float]:
    session, home = web.session(), web.stage.home.path

    def peer(name: str) -> Callable[[int], object]:
        return lambda port: command([name, STOPPERS[name].format(port)])()

    ways: dict[str, Callable[[int], object]] = {
        "`reins ports stop`": lambda port: command([REINS, "ports", "stop", str(port), "--yes", "--home", home])(),
        "`/ports stop`": lambda port: web.api.command(session, f"/ports stop {port} --yes"),
        **{name: peer(name) for name in STOPPERS if shutil.which(name)},
    }
    samples: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(runs):
        for name, stop in ways.items():
            port, server = crowd.serve(), crowd.children[-1]
            held = this_system().scan(fresh=True).holders
            assert [pids for endpoint, pids in held.items() if endpoint.port == port] == [(server.pid,)]
            start = time.perf_counter()
            stop(port)
            samples[name].append((time.perf_counter() - start) * 1000)
            server.wait(10)
    return {name: statistics.median(times) for name, times in samples.items()}


def _figures(times: dict[str, float], size: str, peers: Mapping[str, object], *, judged: bool) -> Iterator[Figure]:
    beside = ", ".join(f"{peer} {times[peer]:.0f} ms" for peer in peers if peer in times)
    for name, value in times.items():
        peer, factor = TARGETS.get(name, ("", 1))
        if judged and peer in times:
            target = f"{factor}x faster than {peer}" if factor > 1 else f"no slower than {peer}"
            yield Figure(f"{name}, {size}", value, "ms", target, value * factor <= times[peer], beside)
        elif name not in peers:
            yield Figure(f"{name}, {size}", value, "ms", beside=beside)
