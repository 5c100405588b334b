"""What an isolated plugin costs, for each call and for each child, and how long `compat` takes."""

import json
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.measure import Figure, command, median_ms, scratch
from dsh_reins.demo.stage import RunningWeb, Stage
from dsh_reins.dsh.profile import edit_package
from dsh_reins.dsh.scripted import ScriptedModel, call
from dsh_reins.plugins.isolation import rows

REINS = str(Path(sys.executable).with_name("reins"))
OUTPUT = "output: {schema: {type: 'string'}, render: (_, text) => [{type: 'text', text}]}"
DECLARED = f"description: 'd', parameters: {{type: 'object'}}, {OUTPUT}"
ECHO = "({text, exit}) => exit ? process.exit(1) : text ?? String(process.pid)"
# It times calls from inside DSH, so that neither the model nor the session's log is counted.
TIMER = """async ({tool, size, runs, exit}, {signal}) => {
  const run = (args) => ctx.tools.execute({callId: 'timed', name: tool, arguments: args, signal})
  const [text, times] = ['x'.repeat(size), []]
  while (times.length < runs) {
    if (exit) await run({exit})
    const began = performance.now()
    if ((await run({text})).value !== text) throw new Error('wrong answer')
    times.push(performance.now() - began)
  }
  return JSON.stringify(times)
}"""


def run(quick: bool) -> Iterator[Figure]:
    with scratch() as root, ScriptedModel() as model:
        yield from _isolation(Stage(root / "isolation", model), quick)
        yield from _compat(Stage(root / "compat", model), quick)


def _isolation(stage: Stage, quick: bool) -> Iterator[Figure]:
    stage.install()
    profile = stage.home.profile("web")
    for name, execute in (("inside", ECHO), ("outside", ECHO), ("stopwatch", TIMER)):
        _install(profile, name, execute)
    with edit_package(profile) as package:
        package.bundles.remove("dsh-reins")  # Review costs both the same.
    isolate = command([REINS, "plugins", "isolate", "outside", "--yes"], stage.env)
    yield Figure("`reins plugins isolate`", median_ms(isolate, 1) / 1000, "s")
    assert rows.isolated(profile) == {"outside": True}
    with stage.web() as web:
        for size, label, runs in ((100, "100 B", 300), (1 << 20, "1 MiB", 20)):
            inside, outside = (_timed(web, tool=name, size=size, runs=runs) for name in ("inside", "outside"))
            yield Figure(f"Call of an isolated tool, {label} each way", outside, "ms", beside=f"in DSH {inside:.2f} ms")
        start = _timed(web, tool="outside", size=1, runs=3 if quick else 5, exit=True)
        yield Figure("First call after an isolated plugin's crash", start, "ms")
        child = psutil.Process(int(*web.play(web.session(), call("outside"))))
        memory = child.memory_full_info()
        yield Figure("Memory of one child", memory.rss / 2**20, "MiB", beside=f"{memory.uss / 2**20:.0f} MiB its own")
        before, seconds = sum(child.cpu_times()[:2]), 2 if quick else 4
        time.sleep(seconds)
        yield Figure("CPU of an idle child", (sum(child.cpu_times()[:2]) - before) / seconds * 100, "%")


def _install(profile: Path, name: str, execute: str) -> None:
    folder = profile / "node_modules" / name
    folder.mkdir()
    about = {"name": name, "type": "module", "exports": "./index.js", "dsh": {"bundle": {"patch": "./patch.yml"}}}
    (folder / "package.json").write_text(json.dumps(about))
    (folder / "patch.yml").write_text(json.dumps([{"insert": [{"id": name, "name": name}]}]))
    register = f"ctx.tools.register({{name: '{name}', {DECLARED}, execute: {execute}}})"
    (folder / "index.js").write_text(f"export const inject = ['tools']\nexport function apply(ctx) {{ {register} }}")
    with edit_package(profile) as package:
        package.dependencies[name] = "*"
        package.bundles.append(name)


def _timed(web: RunningWeb, **arguments: object) -> float:
    [times] = web.play(web.session(), call("stopwatch", **arguments))
    return float(statistics.median(json.loads(times)))


def _compat(stage: Stage, quick: bool) -> Iterator[Figure]:
    stage.install()
    compat, saved, runs = [REINS, "plugins", "compat", "--yes"], stage.root / "contract.json", 3 if quick else 5
    first = median_ms(command([*compat, "--save", saved], stage.env), 1)
    yield Figure("`reins plugins compat`, first run on a profile", first / 1000, "s")
    methods = len(json.loads(saved.read_bytes())["methods"])
    yield Figure(
        f"`compat` of a contract, {methods} methods", median_ms(command([*compat, saved], stage.env), runs), "ms"
    )
    request = {"sessionId": "s", "requestId": "r", "mode": "queue", "content": [{"type": "text", "text": "hi"}], "x": 1}
    for count in (10, 10_000):
        samples = stage.root / "samples.jsonl"
        samples.write_text((json.dumps({"method": "session/prompt", "args": {"request": request}}) + "\n") * count)
        yield Figure(f"`compat` of {count:,} requests", median_ms(command([*compat, samples], stage.env), runs), "ms")
