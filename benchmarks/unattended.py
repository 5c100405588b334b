"""The Reins page and `reins status` on a home with 2,000 sessions, and what watching a run adds to each step."""

import itertools
from collections.abc import Iterator
from functools import partial

from benchmarks.measure import Figure, command, median_ms, scratch, side_by_side
from benchmarks.running import COMPOSER, REINS, page_of
from benchmarks.session_log import said, write_log
from dsh_reins.app import App
from dsh_reins.demo.stage import RunningWeb, Stage
from dsh_reins.dsh.host.unattended import Finished, Rested, Spent, Step
from dsh_reins.dsh.scripted import ScriptedModel

SESSIONS = 2000
STOPPED = 20
TARGET_MS = 300


def run(quick: bool) -> Iterator[Figure]:
    runs = 3 if quick else 11
    with scratch() as root, ScriptedModel() as model:
        stage = Stage(root, model)
        stage.install()
        sessions = [f"session-{number:08}" for number in range(SESSIONS)]
        for session in sessions:
            write_log(stage.home, session, [said("Fix the build.", "m")])
        status = command([REINS, "status"], stage.env)
        yield _within_target("`reins status`, 2,000 sessions from before Reins", median_ms(status, runs))

        app = App(stage.home)
        for number, session in enumerate(sessions):
            app.unattended.step(Step(session=session, title=f"Task {number}"))
            if number >= SESSIONS - STOPPED:
                app.unattended.hear([Rested(session=session, outcome="error", error="Overloaded.")])
        yield _within_target("`reins status`, 2,000 watched sessions, 20 stopped", median_ms(status, runs))
        yield _step(app)
        with stage.web() as web:
            yield from _page(web, runs)


def _step(app: App) -> Figure:
    numbers = itertools.count()

    def step() -> None:
        failed = Finished("bash", {"command": f"pytest -k case{next(numbers)}"}, True, "1 failed in 0.2s\n" * 200)
        app.unattended.hear([Spent(session="busy", tokens=1000)])
        app.unattended.step(Step(session="busy", calls=(failed,)))

    return Figure("Counting a step and checking it for loops and limits", median_ms(step, 500), "ms")


def _page(web: RunningWeb, runs: int) -> Iterator[Figure]:
    def ours() -> None:
        web.api.reins("unattended.attention")
        web.api.reins("unattended.sessions")

    times = side_by_side({"ours": ours, "stock": web.api.sessions}, runs)
    yield _within_target("The page's data", times["ours"], f"DSH's own session list {times['stock']:.0f} ms")
    with page_of(web) as page:
        ways = {
            "Reins": [page.locator("[data-kind=error]").first, page.locator("li[data-session]").first],
            "New Session": [page.locator(COMPOSER).first],
        }

        def opening(name: str) -> None:
            page.get_by_role("button", name=name, exact=name == "Reins").first.dispatch_event("click")
            for part in ways[name]:
                part.wait_for()

        times = side_by_side({name: partial(opening, name) for name in ways}, runs)
    yield _within_target("Opening the page in Chromium", times["Reins"], f"New Session {times['New Session']:.0f} ms")


def _within_target(name: str, ms: float, beside: str = "") -> Figure:
    return Figure(name, ms, "ms", f"{TARGET_MS} ms", ms <= TARGET_MS, beside)
