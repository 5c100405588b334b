"""Plugins: checks and installs beside DSH's own, verdicts on the outside fixtures, bisection, lists and snapshots."""

import csv
import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib import resources
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.measure import SHARED, Figure, from_outside_data, median_ms, scratch, side_by_side
from dsh_reins.app import App
from dsh_reins.demo.stage import Stage
from dsh_reins.dsh.launch import DshProcess
from dsh_reins.dsh.profile import edit_package
from dsh_reins.dsh.scripted import ScriptedModel
from dsh_reins.errors import Refused
from dsh_reins.plugins.source import pnpm
from dsh_reins.plugins.trial.browser import find_browser

FIXTURES = SHARED / "data" / "plugins"
QUIET = "export function apply() {}"
TIMER = "export function apply() { setTimeout(() => {}, 50) }"
# Another process ends DSH, so nothing names the plugin and the search gets no help.
SILENT = """import { execSync } from 'node:child_process'
export const apply = () => void execSync(`kill -9 ${process.pid}`)"""
AT_ONCE = 4
"""Checks that run side by side for the verdicts. Much of a check is waiting."""

# The report's codes that give the true cause of each kind of fault in expected.tsv.
CAUSES = {
    "api-drift": "row-export",
    "apply-error": "row-failed|row-nested",
    "browser": "page-failed",
    "client-manifest": "client-missing|client-unexported",
    "config": "row-config",
    "core-row-damage": "refused",
    "duplicate-core": "second-copy",
    "duplicate-id": "id-taken",
    "hang": "busy|never-settles",
    "import": "entry-missing|row-import",
    "late-crash": "late-crash",
    "manifest": "bom|json",
    "missing-service": "row-pending",
    "name-collision": "row-victim|row-failed",
    "patch-no-effect": "no-insert|no-effect",
    "patch-shape": "insert-shape",
    "patch-syntax": "patch-syntax|patch-after-empty",
    "process-exit": "exit",
    "second-start": "restart-.*",
    "session-corruption": "reopen.*",
    "tool-input-schema": "tool-schema",
    "tool-output-schema": "row-failed",
    "turn": "turn-.*",
    "version-range": "version-range",
}


def _plugin(parent: Path, name: str, code: str = QUIET, *, client: bool = False, row: str = "") -> Path:
    folder = parent / name
    folder.mkdir(parents=True)
    dsh = {"bundle": {"patch": "./patch.yml"}} | ({"client": {"platform": "web"}} if client else {})
    exports = {".": "./index.js", "./client": "./client.js", "./package.json": "./package.json"}
    manifest = {"name": name, "version": "1.0.0", "type": "module", "exports": exports, "dsh": dsh}
    (folder / "package.json").write_text(json.dumps(manifest))
    (folder / "patch.yml").write_text(f"- insert: [{{id: {row or name}, name: {name}}}]\n")
    (folder / "index.js").write_text(code)
    (folder / "client.js").write_text(f"__ModuleLoader__.load({{id: '{name}', factory: () => ({{apply() {{}}}})}})")
    return folder


def _installed(stage: Stage, codes: dict[str, str]) -> None:
    folder = stage.home.profile("web")
    with edit_package(folder) as package:
        for name, code in codes.items():
            shutil.rmtree(folder / "node_modules" / name, ignore_errors=True)
            package.dependencies[_plugin(folder / "node_modules", name, code).name] = "1.0.0"
            package.bundles += [name] * (name not in package.bundles)


def _plugins(stage: Stage, *args: object) -> dict[str, Any]:
    argv = [sys.executable, "-m", "dsh_reins", "plugins", *map(str, args), "--json"]
    argv += ["--yes"] * (args[0] != "list")
    answer: dict[str, Any] = json.loads(subprocess.run(argv, env=stage.env, capture_output=True).stdout)
    return answer


def _path_with_pnpm(stage: Stage) -> str | None:
    """DSH's own `plugin add` needs pnpm: the user's, or else the one that DSH pins, on Playwright's Node."""
    if pnpm.users_pnpm():
        return os.environ["PATH"]
    node = str(resources.files("playwright") / "driver" / "node")
    try:
        script = pnpm.pinned(stage.home)
    except Refused:
        return None
    (command := stage.root / "pnpm").write_text(f'#!/bin/sh\nexec {shlex.join([node, str(script)])} "$@"\n')
    command.chmod(0o755)
    return f"{stage.root}{os.pathsep}{os.environ['PATH']}"


def _dsh_accepts(stage: Stage, path: str, plugin: Path) -> bool:
    """Each plugin goes into a stock profile of its own."""
    env = stage.env | {"PATH": path, "DSH_HOME": str(stage.root / "homes" / plugin.name)}
    argv = stage.runtime.command(["plugin", "--profile", "web", "add", f"file:{plugin}"])
    return subprocess.run(argv, env=env, cwd=stage.workspace, capture_output=True).returncode == 0


def _bare_start(stage: Stage) -> float:
    began = time.perf_counter()
    with DshProcess(stage.runtime, ["web", "--no-open", "--port", "0"], env=stage.env, cwd=stage.workspace) as dsh:
        dsh.require_url(300)
        return time.perf_counter() - began


def _timed(stage: Stage, action: str, plugin: Path, verdict: str = "pass") -> float:
    began = time.perf_counter()
    report = _plugins(stage, action, plugin)
    if report.get("verdict") != verdict:
        raise RuntimeError(report)
    return time.perf_counter() - began


def _checks(stage: Stage, bare: Stage, runs: int) -> Iterator[Figure]:
    healthy = _plugin(stage.root, "healthy")
    yield Figure("first check, with its baseline", _timed(stage, "check", healthy), "s")
    cases = [("healthy plugin", healthy, 2.5, runs)]
    # One that sets a timer or writes a file is watched for longer, and started twice.
    cases.append(("healthy plugin with a timer", _plugin(stage.root, "timed", TIMER), 10, 1))
    if find_browser():
        cases.append(("healthy plugin with a browser half", _plugin(stage.root, "seen", client=True), 10, 1))
    for name, plugin, limit, times in cases:
        pairs = [(_bare_start(bare), _timed(stage, "check", plugin)) for _ in range(times)]
        start, check = (statistics.median(column) for column in zip(*pairs, strict=True))
        beside = f"{check:.1f} s; bare DSH start {start:.2f} s"
        yield Figure(f"check, {name}", check / start, "x a bare start", f"≤ {limit}x", check / start <= limit, beside)
    ranged = _plugin(stage.root, "ranged")
    (ranged / "package.json").write_text((ranged / "package.json").read_text()[:-1] + ', "engines": {"dsh": "<0.1"}}')
    for name, plugin in (("taken row id", _plugin(stage.root, "taker", row="tools")), ("version range", ranged)):
        seconds = statistics.median(_timed(stage, "check", plugin, "fail") for _ in range(3))
        yield Figure(f"check, static fault ({name})", seconds, "s", "≤ 1 s", seconds <= 1)


def _verdicts(stage: Stage, bare: Stage, path: str | None, quick: bool) -> Iterator[Figure]:
    with (FIXTURES / "expected.tsv").open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file, delimiter="\t"))[:: 5 if quick else 1]
    with ThreadPoolExecutor(AT_ONCE) as pool:
        reports = list(pool.map(lambda case: _plugins(stage, "check", FIXTURES / case["name"]), cases))
        accepted = list(pool.map(lambda case: _dsh_accepts(bare, path, FIXTURES / case["name"]), cases)) if path else []
    wrong, vague = [], []
    for case, report in zip(cases, reports, strict=True):
        if report.get("verdict") != case["verdict"]:
            wrong.append(case["name"])
        if case["verdict"] == "fail" and not re.fullmatch(CAUSES[case["kind"]], report.get("code") or ""):
            vague.append(case["name"])
    broken = sum(case["verdict"] == "fail" for case in cases)
    assert not path or any(accepted), "DSH's `plugin add` does not work here"
    theirs = sum(went_in == (case["verdict"] == "pass") for case, went_in in zip(cases, accepted, strict=False))
    beside = ", ".join([*wrong, *[f"DSH's `plugin add` {theirs}"] * bool(path)])
    yield Figure("right verdicts", len(cases) - len(wrong), f"of {len(cases)}", "all", not wrong, beside)
    yield Figure("true causes", broken - len(vague), f"of {broken}", "all", not vague, ", ".join(vague))


def _add(stage: Stage, bare: Stage, path: str | None) -> Iterator[Figure]:
    plugin, beside = _plugin(stage.root, "added"), ""
    if path:
        began = time.perf_counter()
        assert _dsh_accepts(bare, path, plugin)
        beside = f"; DSH's `plugin add`, which starts nothing, {time.perf_counter() - began:.1f} s"
    start, seconds = _bare_start(bare), _timed(stage, "add", plugin)
    beside = f"{seconds:.1f} s; bare DSH start {start:.2f} s{beside}"
    yield Figure("add, with its check", seconds / start, "x a bare start", "≤ 5x", seconds / start <= 5, beside)
    yield Figure("remove", median_ms(lambda: _plugins(stage, "remove", plugin.name), 1), "ms")


def _bisect(stage: Stage) -> Iterator[Figure]:
    """The checks before it have left a baseline."""
    _installed(stage, {f"plugin-{number}": SILENT if number == 10 else QUIET for number in range(16)})
    began = time.perf_counter()
    done = _plugins(stage, "bisect")
    if done.get("culprits") != ["plugin-10"]:
        raise RuntimeError(done)
    trials, beside = done["trials"] + done["baselines"], f"{time.perf_counter() - began:.0f} s"
    yield Figure("bisect, one silent culprit among 16", trials, "trials in all", "≤ 6", trials <= 6, beside)


def _lists(stage: Stage, runs: int) -> Iterator[Figure]:
    stage.install()
    stage.home.reins.mkdir(exist_ok=True)
    (stage.home.reins / "config.toml").write_text("[plugins]\nbackground = false\n")
    for count in (10, 100):
        _installed(stage, {f"plugin-{number}": QUIET for number in range(count)})
        yield Figure(f"list, {count} plugins", median_ms(lambda: _plugins(stage, "list"), runs), "ms")
        if browser := find_browser():
            yield Figure(f"the Reins page's plugins, {count} of them", _section(stage, browser, count, runs), "ms")


def _section(stage: Stage, program: str, count: int, runs: int) -> float:
    """From the click that opens the page until the last plugin is drawn."""
    watch = """(count) => { window.drawn = new Promise((done) => addEventListener('click', ({ timeStamp }) => {
      const look = () => document.querySelectorAll('.reins-plugin').length < count
        ? requestAnimationFrame(look) : done(performance.now() - timeStamp)
      look()
    }, { capture: true, once: true })) }"""
    times = []
    with (
        stage.web() as web,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program) as browser,
    ):
        page = browser.new_page(locale="en-US")
        page.goto(web.url)
        for _ in range(runs):
            page.get_by_role("button", name="Plugins", exact=True).click()  # DSH's own page, to leave ours.
            page.locator(".reins-page").wait_for(state="detached")
            page.evaluate(watch, count)
            page.get_by_role("button", name="Reins", exact=True).click()
            times.append(float(page.evaluate("drawn")))
    return statistics.median(times)


def _snapshots(stage: Stage, files: int, runs: int) -> Iterator[Figure]:
    stage.install()
    profile = App(stage.home).plugins.profile("web")
    for number in range(files):
        file = profile.folder / "node_modules" / f"library-{number // 50}" / f"{number}.js"
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"export const value = {number}\n" * 200)
    time.sleep(2)  # A file that has only just changed is always read again.
    yield Figure(f"first snapshot, {files:,} files", median_ms(lambda: profile.snapshots.take("good"), 1), "ms")
    good = profile.snapshots.take("good")

    def change_and_roll_back() -> None:
        (profile.folder / "node_modules" / "library-0" / "0.js").write_text("changed")
        profile.rollback(good)

    times = side_by_side(
        {"later snapshot": lambda: profile.snapshots.take("good"), "rollback": change_and_roll_back}, runs
    )
    yield from (Figure(f"{name}, {files:,} files", value, "ms") for name, value in times.items())


def run(quick: bool) -> Iterator[Figure]:
    with scratch() as root, ScriptedModel() as model:
        stage, bare = Stage(root / "reins", model), Stage(root / "bare", model)
        _bare_start(bare)  # The first start also makes the profile.
        stage.install()
        path = _path_with_pnpm(bare)
        yield from _checks(stage, bare, 1 if quick else 3)
        yield from from_outside_data("the plugin fixtures", _verdicts(stage, bare, path, quick))
        yield from _add(stage, bare, path)
        yield from _bisect(stage)
        yield from _lists(Stage(root / "lists", model), 3)
        for count in (2000,) if quick else (2000, 20_000):
            yield from _snapshots(Stage(root / str(count), model), count, 3)
