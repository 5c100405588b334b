"""What Reins costs a DSH that does nothing special: at start, for each step and at rest; and its setup commands."""

import itertools
import os
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from benchmarks.measure import Figure, command, scratch, side_by_side
from benchmarks.running import COMPOSER, REINS, page_of, worker_of
from dsh_reins.demo.stage import PATIENCE, RunningWeb, Stage
from dsh_reins.dsh.launch import DshProcess
from dsh_reins.dsh.profile import edit_package
from dsh_reins.dsh.runtime import Runtime
from dsh_reins.dsh.scripted import Reply, ScriptedModel, bash, call

_ROUNDS = 6


def run(quick: bool) -> Iterator[Figure]:
    times = side_by_side({"help": command([REINS, "--help"]), "bare": command([sys.executable, "-c", ""])}, 30)
    yield Figure("`reins --help`", times["help"], "ms", beside=f"bare Python {times['bare']:.1f} ms")
    with scratch() as root, ScriptedModel() as model:
        ours, stock = Stage(root / "ours", model), Stage(root / "stock", model)
        for stage in (ours, stock):
            stage.install()
            (stage.workspace / "small.txt").write_text("hello\n")
            (stage.workspace / "check.py").write_text("print(open('small.txt').read())\n")
        with edit_package(stock.home.profile("web")) as package:
            package.bundles.remove("dsh-reins")  # The page's repair stays.
        runs = 3 if quick else 11
        yield from _starts(ours, stock, runs)
        yield from _steps(ours, stock, 1 if quick else 5)
        with ours.web() as our_web:
            step_times(our_web, [bash("cat small.txt"), bash("echo more >> small.txt")])
            yield from _rest(our_web)
            yield _page(our_web, runs)
        yield from _setup(ours, runs)


def _starts(ours: Stage, stock: Stage, runs: int) -> Iterator[Figure]:
    web = ["--profile", "web", "--no-open", "--port", "0"]
    ways = {
        "stock": (stock, stock.runtime, web),
        "DSH's start with Reins installed": (ours, ours.runtime, web),
        "DSH's start through `reins up`": (ours, Runtime((REINS,)), ["up", *web[2:]]),
    }
    samples: dict[str, list[float]] = {name: [] for name in ways}
    for _, (name, (stage, runtime, args)) in itertools.product(range(runs + 1), ways.items()):
        start = time.perf_counter()
        with DshProcess(runtime, args, env=stage.env, cwd=stage.workspace) as process:
            process.require_url(PATIENCE)
            samples[name].append((time.perf_counter() - start) * 1000)
    medians = {name: statistics.median(times[1:]) for name, times in samples.items()}
    bare = medians.pop("stock")
    for name, value in medians.items():
        yield Figure(name, (value / bare - 1) * 100, "% more", "15%", value <= bare * 1.15, f"stock {bare:.0f} ms")


def _steps(ours: Stage, stock: Stage, starts: int) -> Iterator[Figure]:
    """Over several starts, since one DSH process can stay a millisecond slower than the next."""
    python = os.path.realpath(sys.executable)
    scripts = {
        "a command that only reads": (1.2, [bash(f"cat small.txt | head -{n + 1}") for n in range(20)]),
        "a command that runs project code": (1.5, [bash(f"{python} check.py {n}") for n in range(20)]),
        "the `read` tool": (0, [call("read", file_path="small.txt", limit=n + 1) for n in range(20)]),
        "a `write` of 100 kB": (0, [call("write", file_path=f"{n}.txt", content="word " * 20_000) for n in range(8)]),
    }
    samples: defaultdict[tuple[str, Stage], list[float]] = defaultdict(list)
    for _ in range(starts):
        with ours.web() as our_web, stock.web() as stock_web:
            for name, _, web in itertools.product(scripts, range(_ROUNDS), (our_web, stock_web)):
                samples[name, web.stage] += step_times(web, scripts[name][1])
    for name, (most, _script) in scripts.items():
        with_us, without = (statistics.median(samples[name, stage]) for stage in (ours, stock))
        target, met = (f"{most}x", with_us <= most * without) if most else ("", None)
        beside = f"{with_us:.1f} ms; stock {without:.1f} ms"
        yield Figure(f"A whole step: {name}", with_us / without, "x stock", target, met, beside)


def step_times(web: RunningWeb, script: list[Reply]) -> list[float]:
    """From one request to the model to the next, so that every hook of ours counts."""
    for old in web.stage.workspace.glob("[0-9]*.txt"):
        old.unlink()
    session, requests = web.session(), web.stage.model.requests
    requests.clear()
    results = web.play(session, *script)
    assert not any(result.startswith("Error") or "[exit code" in result for result in results), results
    arrivals = [request.arrived for request in requests if request.from_agent]
    return [(then - first) * 1000 for first, then in itertools.pairwise(arrivals)]


def _rest(web: RunningWeb) -> Iterator[Figure]:
    worker = worker_of(web)
    time.sleep(5)
    before = sum(worker.cpu_times()[:2])
    time.sleep(10)
    used = (sum(worker.cpu_times()[:2]) - before) * 1000
    megabytes = worker.memory_info().rss / 1e6
    yield Figure("Idle worker: memory", megabytes, "MB", "100 MB", megabytes < 100)
    yield Figure("Idle worker: CPU in 10 s", used, "ms", "none", used == 0)


def _page(web: RunningWeb, runs: int) -> Figure:
    with page_of(web) as page:
        ways = {"Reins": page.get_by_text("Nothing needs you."), "New Session": page.locator(COMPOSER).first}

        def opening(name: str) -> None:
            page.get_by_role("button", name=name, exact=name == "Reins").first.dispatch_event("click")
            ways[name].wait_for()

        times = side_by_side({name: partial(opening, name) for name in ways}, runs)
    return Figure("Opening the Reins page", times["Reins"], "ms")


def _setup(stage: Stage, runs: int) -> Iterator[Figure]:
    commands = (("uninstall", "--yes"), ("install", "--yes"), ("doctor",))
    times = side_by_side({words[0]: command([REINS, *words], stage.env) for words in commands}, runs)
    yield from (Figure(f"`reins {name}`", value, "ms") for name, value in times.items())
    start = time.perf_counter()
    with DshProcess(Runtime((REINS,)), ["demo", "--no-open"], env=stage.env, cwd=stage.workspace) as demo:
        demo.require_url(PATIENCE)
        seconds = time.perf_counter() - start
    yield Figure("`reins demo`, until it is ready", seconds, "s", "a minute", seconds <= 60)
