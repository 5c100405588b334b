"""Handing off a long session on real DSH, reading its past, and upkeep. The scripted model answers at once.

The peer is DSH's own `/compact`, on a copy of the same session: the original handoff plugin is in no registry.
"""

import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks import long_session
from benchmarks.measure import Figure, median_ms, scratch
from benchmarks.running import COMPOSER, REINS, page_of, worker_of
from dsh_reins.demo.stage import RunningWeb, Stage, until
from dsh_reins.dsh.scripted import Reply, Request, ScriptedModel, call
from dsh_reins.sessions.quarantine import CACHE

USUAL = 15_000
IDLE_MB = 100
EVENTS_AN_ORPHAN = 150


class TimedModel(ScriptedModel):
    """Can make one tool call, and note when it did and when the agent came back."""

    def __init__(self) -> None:
        super().__init__()
        self.record = False
        self.upcoming: Reply | None = None
        self.times: list[float] = []

    def answer(self, request: Request) -> Reply:
        if not (self.upcoming and request.from_agent):
            return super().answer(request)
        self.times.append(request.arrived if self.times else time.time())
        return self.upcoming if len(self.times) == 1 else Reply("Done.")


def run(quick: bool) -> Iterator[Figure]:
    limit = 1000.0
    for size in (USUAL,) if quick else (USUAL, 10 * USUAL):
        with scratch() as root, TimedModel() as model:
            figures = list(_at_size(Stage(root, model), size, limit, 3 if size == USUAL else 1))
            limit = 10 * figures[0].value
            yield from (figure._replace(name=f"{figure.name}, {size:,} events") for figure in figures)
            yield from _quarantine(Stage(root, model), size // EVENTS_AN_ORPHAN)


def _at_size(stage: Stage, size: int, limit: float, runs: int) -> Iterator[Figure]:
    stage.install()
    ours, theirs = "session-ours", "session-theirs"
    with stage.web() as web:
        long_session.lengthened(stage.home, long_session.record(web), size, (ours, theirs))
        compact = _command(_opened(web, theirs), theirs, "/compact")
        # Only a session that is not full yet can call the tool.
        by_agent = _between_requests(web, theirs, call("handoff", notes="Half is done."))
    with stage.web() as web:
        cold = _command(_opened(web, ours), ours, "/handoff")
        title = "`/handoff`, first after DSH starts and opens the session"
        yield Figure(title, cold, "ms", f"≤ {limit:,.0f} ms", cold <= limit, f"DSH's `/compact` {compact:,.0f} ms")
        memory = worker_of(web).memory_info().rss / 1e6
        yield Figure("Worker after that handoff", memory, "MB", f"≤ {IDLE_MB} MB", memory <= IDLE_MB)
        yield Figure("Tool `handoff`, to the new session's first request", by_agent, "ms")
        successor = web.api.reins("handoff.place", session=ours)["current"]
        for name, asked in {"search": {"query": "retry 配置文件"}, "read": {"ref": f"g1:{size // 2}"}}.items():
            times = [_between_requests(web, successor, call("history", **asked)) for _ in range(runs)]
            yield Figure(f"Tool `history`, {name}, to the next request", statistics.median(times), "ms")
        web.api.command(ours, "/handoff --restore")
        yield from _in_browser(web, ours)
        yield Figure("`/handoff` again", statistics.median(_again(web, ours) for _ in range(runs)), "ms")
    for line in ("handoff list", "handoff show SESSION", "handoff preview SESSION"):
        yield Figure(f"`reins {line}`", _reins(stage, line.replace("SESSION", ours), runs), "ms")
    yield Figure("`reins sessions check`, two such sessions", _reins(stage, "sessions check", runs), "ms")


def _opened(web: RunningWeb, session: str) -> RunningWeb:
    """DSH has any session in use loaded. This command is its own, so none of our work is done ahead."""
    web.api.command(session, "/permission workspace-write")
    return web


def _command(web: RunningWeb, session: str, line: str) -> float:
    def send() -> None:
        if (answer := web.api.command(session, line))["kind"] != "success":
            raise RuntimeError(answer["text"])

    return median_ms(send, 1)


def _again(web: RunningWeb, session: str) -> float:
    web.api.command(session, "/handoff --restore")
    return _command(web, session, "/handoff")


def _between_requests(web: RunningWeb, session: str, reply: Reply) -> float:
    """From the model's tool call to its next request, in whichever session."""
    model = web.stage.model
    assert isinstance(model, TimedModel)
    model.upcoming, model.times = reply, []
    web.api.prompt(session, "Go on.")
    until(lambda: len(model.times) > 1)
    until(lambda: not any(row["running"] for row in web.api.sessions()))
    return (model.times[1] - model.times[0]) * 1000


def _in_browser(web: RunningWeb, session: str) -> Iterator[Figure]:
    web.api.call("session/rename", request={"sessionId": session, "title": "The long one"})
    with page_of(web) as page:
        page.get_by_text("Ungrouped").click()
        page.get_by_text("The long one").click()
        page.get_by_role("button", name="Generation 1").wait_for()
        composer, dialog = page.locator(COMPOSER).first, page.locator(".reins-handoff-modal")
        composer.fill("/handoff Write the tests.")

        def until_shown(action: Callable[[], object], selector: str) -> float:
            start = time.perf_counter()
            action()
            page.wait_for_function("(selector) => document.querySelector(selector)", arg=selector)
            return (time.perf_counter() - start) * 1000

        previewed = until_shown(partial(composer.press, "Enter"), ".reins-handoff-brief")
        yield Figure("Browser: `/handoff` to the editable preview", previewed, "ms")
        moved = f"[data-conversation-session]:not([data-conversation-session={session}])"
        followed = until_shown(dialog.get_by_role("button", name="Hand off").click, moved)
        yield Figure("Browser: Hand off, to the new session on screen", followed, "ms")


def _reins(stage: Stage, line: str, runs: int = 1) -> float:
    return median_ms(
        partial(subprocess.run, [REINS, *line.split()], env=stage.env, capture_output=True, check=True), runs
    )


def _quarantine(stage: Stage, orphans: int) -> Iterator[Figure]:
    for number in range(orphans):
        (stage.home.path / CACHE / f"session-gone-{number}.json").write_text('{"version":7}')
    for line in ("sessions prune --apply", "sessions restore --apply"):
        yield Figure(f"`reins {line}`, {orphans:,} orphans", _reins(stage, line), "ms")
