"""Plugin checks: verdicts on the outside fixtures, their cost beside a bare start, bisection and snapshots."""

import csv
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.measure import SHARED, Figure, median_ms, side_by_side
from dsh_reins.app import App
from dsh_reins.demo.stage import Stage
from dsh_reins.dsh.launch import DshProcess
from dsh_reins.dsh.profile import edit_package
from dsh_reins.dsh.scripted import ScriptedModel
from dsh_reins.plugins.trial.browser import find_browser

FIXTURES = SHARED / "data" / "plugins"
QUIET = "export function apply() {}"
# It starts cleanly and names nobody, so the search gets no help from the error.
SILENT = "export const apply = (ctx) => void ctx.get('appReady').onReady(() => process.kill(process.pid, 'SIGKILL'))"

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


def _plugins(stage: Stage, *args: object) -> dict[str, Any]:
    argv = [sys.executable, "-m", "dsh_reins", "plugins", *map(str, args), "--json", "--yes"]
    answer: dict[str, Any] = json.loads(subprocess.run(argv, env=stage.env, capture_output=True).stdout)
    return answer


def _bare_start(stage: Stage) -> float:
    began = time.perf_counter()
    with DshProcess(stage.runtime, ["web", "--no-open", "--port", "0"], env=stage.env, cwd=stage.workspace) as dsh:
        dsh.require_url(300)
        return time.perf_counter() - began


def _timed_check(stage: Stage, plugin: Path, verdict: str) -> float:
    began = time.perf_counter()
    report = _plugins(stage, "check", plugin)
    if report.get("verdict") != verdict:
        raise RuntimeError(report)
    return time.perf_counter() - began


def _checks(stage: Stage, bare: Stage, runs: int) -> Iterator[Figure]:
    healthy = _plugin(stage.root, "healthy")
    yield Figure("first check, with its baseline", _timed_check(stage, healthy, "pass"), "s")
    cases = [("healthy plugin", healthy, 5)]
    if find_browser():
        cases.append(("healthy plugin with a browser half", _plugin(stage.root, "seen", client=True), 10))
    _bare_start(bare)
    for name, plugin, limit in cases:
        pairs = [(_bare_start(bare), _timed_check(stage, plugin, "pass")) for _ in range(runs)]
        start, check = (statistics.median(column) for column in zip(*pairs, strict=True))
        beside = f"{check:.1f} s; bare DSH start {start:.2f} s"
        yield Figure(f"check, {name}", check / start, "x a bare start", f"≤ {limit}x", check / start <= limit, beside)
    ranged = _plugin(stage.root, "ranged")
    (ranged / "package.json").write_text((ranged / "package.json").read_text()[:-1] + ', "engines": {"dsh": "<0.1"}}')
    for name, plugin in (("taken row id", _plugin(stage.root, "taker", row="tools")), ("version range", ranged)):
        seconds = statistics.median(_timed_check(stage, plugin, "fail") for _ in range(runs))
        yield Figure(f"check, static fault ({name})", seconds, "s", "≤ 1 s", seconds <= 1)


def _verdicts(stage: Stage, quick: bool) -> Iterator[Figure]:
    with (FIXTURES / "expected.tsv").open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file, delimiter="\t"))[:: 5 if quick else 1]
    wrong, vague = [], []
    for case in cases:
        report = _plugins(stage, "check", FIXTURES / case["name"])
        if report.get("verdict") != case["verdict"]:
            wrong.append(case["name"])
        if case["verdict"] == "fail" and not re.fullmatch(CAUSES[case["kind"]], report.get("code") or ""):
            vague.append(case["name"])
    broken = sum(case["verdict"] == "fail" for case in cases)
    yield Figure("right verdicts", len(cases) - len(wrong), f"of {len(cases)}", "all", not wrong, ", ".join(wrong))
    yield Figure("true causes", broken - len(vague), f"of {broken}", "all", not vague, ", ".join(vague))


def _bisect(stage: Stage) -> Iterator[Figure]:
    folder = stage.home.profile("web")
    with edit_package(folder) as package:
        for number in range(16):
            name = _plugin(folder / "node_modules", f"plugin-{number}", SILENT if number == 10 else QUIET).name
            package.dependencies[name] = "1.0.0"
            package.bundles.append(name)
    began = time.perf_counter()
    done = _plugins(stage, "bisect")
    if done.get("culprits") != ["plugin-10"]:
        raise RuntimeError(done)
    found = done["findings"][0]["found_after"]
    beside = f"{done['trials']} with the baseline and a last trial of the other 15; {time.perf_counter() - began:.0f} s"
    yield Figure("bisect, one silent culprit among 16", found, "trials", "≤ 6", found <= 6, beside)


def _snapshots(stage: Stage, files: int, runs: int) -> Iterator[Figure]:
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
    with tempfile.TemporaryDirectory() as root, ScriptedModel() as model:
        stage, bare = Stage(Path(root, "reins"), model), Stage(Path(root, "bare"), model)
        stage.install()
        yield from _checks(stage, bare, 1 if quick else 3)
        if FIXTURES.is_dir():
            yield from _verdicts(stage, quick)
        yield from _bisect(stage)
        yield from _snapshots(stage, 2000 if quick else 20_000, 3)
