"""Checkpoints beside shadow git, the way of Cline, Roo Code and Gemini CLI: `git add -A` and `git commit`."""

import itertools
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import dsh_reins
from benchmarks.measure import Figure, scratch
from benchmarks.running import REINS, worker_of
from dsh_reins.app import App
from dsh_reins.call_steps import Cleared, Result
from dsh_reins.demo.stage import Stage
from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.scripted import ScriptedModel, bash

FILE_BYTES = 2500
FILES_A_FOLDER = 25
CALLS = 15
IDLE_SECONDS = 3


def run(quick: bool) -> Iterator[Figure]:
    for count in (5000,) if quick else (5000, 50_000):
        with scratch() as root:
            fill(workspace := root / "workspace", count)
            yield from _beside_git(root, workspace, count)
            if quick or count == 50_000:
                yield from _in_dsh(root, workspace, count)


def fill(workspace: Path, count: int) -> None:
    """Each file is a different stretch of our own source."""
    source = b"".join(path.read_bytes() for path in sorted(Path(dsh_reins.__file__).parent.rglob("*.py")))
    seeded = random.Random(count)
    for number in range(count):
        folder = workspace / f"p{number // FILES_A_FOLDER**2}" / f"d{number // FILES_A_FOLDER}"
        if not number % FILES_A_FOLDER:
            folder.mkdir(parents=True)
        start = seeded.randrange(len(source) - FILE_BYTES)
        (folder / f"f{number}.py").write_bytes(b"# %d\n%b" % (number, source[start : start + FILE_BYTES]))
    if sys.platform != "win32":
        os.sync()  # Or whichever goes first waits for these files to reach the disk.
    time.sleep(1.1)  # Git reads a file again for as long as it is as new as its index.


def _ms(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return (time.perf_counter() - began) * 1000


def _beside_git(root: Path, workspace: Path, count: int) -> Iterator[Figure]:
    env = os.environ | {
        "GIT_DIR": str(root / "shadow"),
        "GIT_WORK_TREE": str(workspace),
        "GIT_CONFIG_GLOBAL": os.devnull,
    }
    settings = ("-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0")

    def git(*words: str) -> None:
        subprocess.run(["git", *settings, *words], env=env, cwd=workspace, check=True, capture_output=True)

    def commit() -> None:
        git("add", "-A")
        git("commit", "-q", "-m", "checkpoint")

    git("init", "-q")
    checkpoints, tickets = App(Home(root / "home")).checkpoints, itertools.count(1)

    def call(change: Callable[[], object], folder: Path = workspace) -> float:
        """The waits before and after it."""
        made = Call(tool="bash", arguments={}, ticket=next(tickets), session="s", workspace=str(folder))
        before = _ms(lambda: checkpoints.before(Cleared(made)))
        change()
        return before + _ms(lambda: checkpoints.after(made, Result()))

    (empty := root / "empty").mkdir()
    call(lambda: None, empty)  # Like `git init`, loading our modules and making an empty store is not timed.
    yield _against(f"First checkpoint, {count:,} files", call(lambda: None), _ms(commit))
    ours, theirs = [], []
    for _ in range(CALLS):
        ours.append(call(lambda: (workspace / "p0/d0/f0.py").write_text(f"{time.time()}")))
        theirs.append(_ms(commit))
    yield _against(
        f"Wait of a call that edits one of {count:,} files", statistics.median(ours), statistics.median(theirs)
    )
    checkpoints.folders.close()


def _against(name: str, ours: float, git: float) -> Figure:
    return Figure(name, ours, "ms", "half of shadow git", ours <= git / 2, f"shadow git {git:,.0f} ms")


def _in_dsh(root: Path, workspace: Path, count: int) -> Iterator[Figure]:
    with ScriptedModel() as model:
        stage = Stage(root, model)
        stage.install()
        with stage.web() as web:
            session = web.api.create(cwd=str(workspace))
            web.api.command(session, "/permission danger-full-access")
            web.play(session, *(bash(f"echo {number} >> p0/d0/f0.py") for number in range(CALLS)))
            worker = worker_of(web)
            megabytes = worker.memory_info().rss / 2**20
            yield Figure(f"Worker's memory, {count:,} files", megabytes, "MB", "100 MB", megabytes < 100)
            time.sleep(1)
            before = sum(worker.cpu_times()[:2])
            time.sleep(IDLE_SECONDS)
            used = (sum(worker.cpu_times()[:2]) - before) * 1000
            yield Figure(f"Worker's CPU in {IDLE_SECONDS} idle seconds", used, "ms", "none", used == 0)
            web.play(session, bash("find p0 p1 -delete"))
        undo = [REINS, "undo", "--yes"]
        took = _ms(lambda: subprocess.run(undo, env=stage.env, cwd=workspace, check=True, capture_output=True))
        yield Figure(f"`reins undo` of {2 * FILES_A_FOLDER**2:,} deleted files among {count:,}", took, "ms")
