"""What review sends to a model over 200 recorded calls, beside DSH's own Auto review on the same runtime.

The recorded commands never run. A guard refuses every call once it has been reviewed, DSH's PATH holds no shell, and
a harmless call proves the guard before the first recorded one is made. The workspace is empty, so a call of a
project's script finds nothing to look through and is reviewed: a real project sends less.
"""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import SHARED, Figure, scratch
from dsh_reins.demo.stage import Stage
from dsh_reins.dsh.profile import edit_package
from dsh_reins.dsh.scripted import Request, ScriptedModel, bash

CALLS = 200
_NOT_RUN = "benchmark: not run"
_GUARD = f"export const inject = ['tools']\nexport const apply = (ctx) => void ctx.tools.guard(() => '{_NOT_RUN}')\n"
_OFFICIAL = {"id": "auto-review", "name": "@deepseek-ai/dsh-experimental-auto-review"}


def run(quick: bool) -> Iterator[Figure]:
    traffic = SHARED / "data" / "review" / "traffic.jsonl"
    if not traffic.exists():
        return
    rows = [row for row in map(json.loads, traffic.read_bytes().splitlines()) if row["shell"] == "bash"]
    # Unbroken runs of calls, spread evenly over the recordings.
    runs = 1 if quick else 3
    starts = [(2 * number + 1) * (len(rows) - CALLS) // (2 * runs) for number in range(runs)]
    samples = [rows[start : start + CALLS] for start in starts]
    with scratch() as root:
        ours, official = _reviews(root / "ours", samples, "reins"), _reviews(root / "official", samples, "auto")
    sent, theirs = sum(ours) / runs / 1000, sum(official) / runs / 1000
    beside = f"official reviewer {theirs:,.0f} kB, {theirs / sent:.0f}x"
    yield Figure(f"Reviewer prompts over {CALLS} calls", sent, "kB", "a twentieth", sent * 20 <= theirs, beside)
    beside = f"official reviewer {len(official) / runs:.0f}"
    yield Figure(f"Reviewer requests over {CALLS} calls", len(ours) / runs, "", beside=beside)


def _reviews(root: Path, samples: list[list[dict[str, str]]], mode: str) -> list[int]:
    """The bytes of each review's prompt, with its system prompt."""
    sizes: list[int] = []

    def approve(request: Request) -> str:
        if "PENDING_ACTION" in request.text:
            sizes.append(len(request.system.encode()) + len(request.text.encode()))
        return '{"verdict":"allow","reason":"Fine."}' if mode == "reins" else '{"risk":"low","decision":"allow"}'

    with ScriptedModel() as model:
        model.record, model.side = False, approve
        stage = Stage(root, model)
        stage.install()
        guard, programs = root / "guard.mjs", root / "programs"
        guard.write_text(_GUARD)
        programs.mkdir()
        if git := shutil.which("git"):
            (programs / "git").symlink_to(git)
        plugins = [{"id": "guard", "name": guard.as_uri()}]
        if mode == "auto":
            plugins.append(_OFFICIAL)
            with edit_package(stage.home.profile("web")) as package:
                package.bundles.remove("dsh-reins")
        with stage.web([{"insert": plugins}], env={"PATH": str(programs)}) as web:
            for number, sample in enumerate([[], *samples]):
                session = web.session()
                assert web.api.command(session, f"/permission {mode}")["kind"] == "success"
                if number == 0:
                    assert _NOT_RUN in web.play(session, bash("true"))[0]
                    sizes.clear()
                    continue
                commands = (
                    row["command"]
                    .replace(row["workspace"], str(stage.workspace))
                    .replace(row["home"] + "/", f"{stage.user_home}/")
                    for row in sample
                )
                results = web.play(session, *map(bash, commands))
                assert len(results) == CALLS and all(result.startswith("Error") for result in results)
    return sizes
