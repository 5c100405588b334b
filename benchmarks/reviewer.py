"""Review in a running DSH: what it sends to a model beside DSH's own Auto review, `/reins`, and the review tab.

The recorded commands never run. A guard refuses every call once it has been reviewed, DSH's PATH holds no shell, and
a harmless call proves the guard before the first recorded one is made. The workspace is empty, so a call of a
project's script finds nothing to look through and is reviewed: a real project sends less.
"""

import json
import shutil
import statistics
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.measure import SHARED, Figure, from_outside_data, median_ms, scratch
from benchmarks.review import usual_commands
from benchmarks.running import click_until, page_of
from dsh_reins.demo.stage import PATIENCE, RunningWeb, Stage, results, until
from dsh_reins.dsh.profile import edit_package
from dsh_reins.dsh.scripted import Reply, Request, ScriptedModel, bash

CALLS = 200
_NOT_RUN = "benchmark: not run"
_GUARD = f"export const inject = ['tools']\nexport const apply = (ctx) => void ctx.tools.guard(() => '{_NOT_RUN}')\n"
_OFFICIAL = {"id": "auto-review", "name": "@deepseek-ai/dsh-experimental-auto-review"}
_BATCH = 100
_LATEST = 60
"""A session is filled in batches, which is quicker. Its latest steps, which the page loads, have one call each."""
_ROWS = ".reins-review .reins-decision"


def run(quick: bool) -> Iterator[Figure]:
    samples = _samples(1 if quick else 3)
    with scratch() as root, _guarded(root / "ours", "reins") as (web, sizes):
        with ThreadPoolExecutor() as pool:  # Counting bytes needs no quiet.
            counting = pool.submit(_official_reviews, root / "official", samples)
            ours, official = _reviews(web, sizes, samples, "reins"), counting.result()
        yield from _screens(web, 3 if quick else 5)
    yield from from_outside_data("the recorded calls", _prompts(ours, official, len(samples)))


def _prompts(ours: list[int], official: list[int], samples: int) -> Iterator[Figure]:
    sent, theirs = sum(ours) / samples / 1000, sum(official) / samples / 1000
    beside = f"official reviewer {theirs:,.0f} kB, {theirs / sent:.0f}x"
    yield Figure(f"Reviewer prompts over {CALLS} calls", sent, "kB", beside=beside)
    beside = f"official reviewer {len(official) / samples:.0f}"
    yield Figure(f"Reviewer requests over {CALLS} calls", len(ours) / samples, "", beside=beside)


def _samples(runs: int) -> list[list[dict[str, str]]]:
    """Unbroken runs of calls, spread evenly over the recordings."""
    traffic = SHARED / "data" / "review" / "traffic.jsonl"
    if not traffic.exists():
        return []
    rows = [row for row in map(json.loads, traffic.read_bytes().splitlines()) if row["shell"] == "bash"]
    starts = [(2 * number + 1) * (len(rows) - CALLS) // (2 * runs) for number in range(runs)]
    return [rows[start : start + CALLS] for start in starts]


@contextmanager
def _guarded(root: Path, mode: str) -> Iterator[tuple[RunningWeb, list[int]]]:
    """A DSH that runs no call, and the bytes of each review's prompt so far, with its system prompt."""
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
            assert _NOT_RUN in web.play(_session(web, mode), bash("true"))[0]
            yield web, sizes


def _session(web: RunningWeb, mode: str) -> str:
    session = web.session()
    assert web.api.command(session, f"/permission {mode}")["kind"] == "success"
    return session


def _work(web: RunningWeb, session: str, steps: Iterable[Reply]) -> None:
    """One long turn. Until its last step we leave the log alone: reading it over and over would take a whole core."""
    ending = threading.Event()

    def end(request: Request) -> str:
        ending.set()
        return "Done."

    turns = len(web.stage.events(session, "turn/end"))
    web.api.prompt(session, web.stage.model.on(f"Take turn {turns} of {session}.", *steps, end))
    assert ending.wait(PATIENCE * 5)
    until(lambda: len(web.stage.events(session, "turn/end")) > turns)


def _reviews(web: RunningWeb, sizes: list[int], samples: list[list[dict[str, str]]], mode: str) -> list[int]:
    stage, before = web.stage, len(sizes)
    for sample in samples:
        commands = (
            row["command"]
            .replace(row["workspace"], str(stage.workspace))
            .replace(row["home"] + "/", f"{stage.user_home}/")
            for row in sample
        )
        session = _session(web, mode)
        _work(web, session, map(bash, commands))
        refusals = results(stage.events(session, "tool/result"))
        assert len(refusals) == CALLS and all(each.startswith("Error") for each in refusals)
    return sizes[before:]


def _official_reviews(root: Path, samples: list[list[dict[str, str]]]) -> list[int]:
    with _guarded(root, "auto") as (web, sizes):
        return _reviews(web, sizes, samples, "auto")


def _screens(web: RunningWeb, runs: int) -> Iterator[Figure]:
    with page_of(web) as page:
        session = str(page.locator("[data-conversation-session^=session-]").get_attribute("data-conversation-session"))
        for first, last in ((0, CALLS), (CALLS, 10 * CALLS)):
            page.goto("about:blank")
            calls = tuple(each for text in usual_commands(last - first, first) for each in bash(text).calls)
            early, late = calls[:-_LATEST], calls[-_LATEST:]
            _work(web, session, (Reply(calls=early[at : at + _BATCH]) for at in range(0, len(early), _BATCH)))
            for at in (0, _LATEST // 2):
                _work(web, session, (Reply(calls=(each,)) for each in late[at : at + _LATEST // 2]))
            for line in ("/reins", "/reins history", "/reins check git push"):
                took = median_ms(partial(web.api.command, session, line), runs)
                yield Figure(f"`{line}`, after {last:,} calls", took, "ms")
            page.goto(web.url)
            page.get_by_role("button", name="Good response").last.wait_for()
            yield Figure(
                f"Opening the review tab, after {last:,} calls",
                statistics.median(_open_tab(page) for _ in range(runs)),
                "ms",
            )


def _open_tab(page: Page) -> float:
    took = click_until(page.get_by_role("button", name="Review", exact=True), _ROWS)
    page.get_by_role("tab", name="Review").get_by_role("button").click()
    page.locator(_ROWS).first.wait_for(state="detached")
    return took
