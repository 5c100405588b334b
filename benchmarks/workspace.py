"""Undo and the sandbox as a user meets them, in a repository and a session of the usual size and of ten times it."""

import itertools
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial

from playwright.sync_api import Page

from benchmarks.base import step_times
from benchmarks.checkpoints import fill
from benchmarks.measure import Figure, command, median_ms, scratch
from benchmarks.running import REINS, click_until, page_of
from dsh_reins.demo.stage import RunningWeb, Stage
from dsh_reins.dsh.profile import edit_package
from dsh_reins.dsh.scripted import ScriptedModel, bash

FILES, TURNS = 5000, 20
_EDIT = "import sys\nfor number in range(5):\n    open(f'p0/d0/f{number}.py', 'a').write(f'# {sys.argv[1]}\\n')\n"
_FILE = ".reins-changed-name"
_PYTHON = os.path.realpath(sys.executable)


def run(quick: bool) -> Iterator[Figure]:
    for scale in (1,) if quick else (1, 10):
        with scratch() as root, ScriptedModel() as model:
            ours, stock = Stage(root / "ours", model), Stage(root / "stock", model)
            for stage in (ours, stock):
                _furnish(stage, FILES * scale)
            with edit_package(stock.home.profile("web")) as package:
                package.bundles.remove("dsh-reins")
            with ours.web() as web:
                with stock.web() as stock_web:
                    yield from _steps(web, stock_web, f"{FILES * scale:,} files")
                yield from _changes(web, TURNS * scale, 3 if quick else 5)


def _furnish(stage: Stage, files: int) -> None:
    stage.install()
    fill(stage.workspace, files)
    (stage.workspace / "edit.py").write_text(_EDIT)
    git = ("git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0")
    for words in (("init",), ("add", "-A"), ("commit", "-m", "Begin"), ("repack", "-ad")):
        subprocess.run([*git, *words], cwd=stage.workspace, env=stage.env, check=True, capture_output=True)


def _steps(ours: RunningWeb, stock: RunningWeb, size: str) -> Iterator[Figure]:
    scripts = {
        "only reads": [bash(f"head -{number + 1} p0/d0/f9.py") for number in range(20)],
        "edits five files": [bash(f"{_PYTHON} edit.py {number}") for number in range(20)],
    }
    ours.play(ours.session(), scripts["edits five files"][0])
    time.sleep(10)  # The first checkpoint, which has its own figure, ends in the background.
    for kind, script in scripts.items():
        samples: dict[RunningWeb, list[float]] = {ours: [], stock: []}
        for _, web in itertools.product(range(3), samples):
            samples[web] += step_times(web, script)
        with_us, without = (statistics.median(times) for times in samples.values())
        yield Figure(f"A whole step that {kind}, {size}", with_us, "ms", beside=f"stock {without:.1f} ms")


def _changes(web: RunningWeb, turns: int, runs: int) -> Iterator[Figure]:
    with page_of(web) as page:
        session = str(page.locator("[data-conversation-session^=session-]").get_attribute("data-conversation-session"))
        page.goto("about:blank")
        for turn in range(turns):
            web.play(session, bash(f"{_PYTHON} edit.py turn-{turn}"))
        for line in ("/reins undo", "/reins undo all"):
            yield Figure(f"`{line}`, {turns} turns", median_ms(partial(web.api.command, session, line), runs), "ms")
        page.goto(web.url)
        page.get_by_role("button", name="Good response").last.wait_for()
        tab, diff = zip(*(_open_tab_and_diff(page) for _ in range(runs)), strict=True)
        yield Figure(f"Opening the Changes tab, {turns} turns", statistics.median(tab), "ms")
        yield Figure(f"Opening a diff, {turns} turns", statistics.median(diff), "ms")
    for words in (("changes",), ("changes", "--diff"), ("undo", "--yes")):
        took = median_ms(command([REINS, *words, session], web.stage.env), runs)
        yield Figure(f"`reins {' '.join(words)}`, {turns} turns", took, "ms")
    assert f"turn-{turns - runs}" not in (web.stage.workspace / "p0/d0/f0.py").read_text()


def _open_tab_and_diff(page: Page) -> tuple[float, float]:
    opener = page.get_by_role("group", name="Reins").get_by_role("button", name="Changes")
    tab = click_until(opener, _FILE)
    diff = click_until(page.locator(_FILE).first, ".reins-diff")
    page.get_by_role("tab", name="Changes").get_by_role("button").click()
    page.locator(_FILE).first.wait_for(state="detached")
    return tab, diff
