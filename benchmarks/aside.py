"""How soon a side question reaches the model, and how soon its tokens reach the screen."""

import itertools
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from benchmarks.measure import Figure, scratch
from benchmarks.running import COMPOSER, page_of
from dsh_reins.demo.stage import PATIENCE, RunningWeb, Stage, results, until
from dsh_reins.dsh.scripted import Reply, Request, ScriptedModel, Step, call

SHORT, LONG = 20, 200
WORDS, PACE, MODEL_WAIT = 100, 0.02, 0.3
ANSWER = "The index is rebuilt on **each** call, which is why `lookup` is slow. " * 20
MAIN = "[data-conversation-session^=session-]"
WAYS = {"`/btw`": (f"{MAIN} {COMPOSER}", "/btw "), "a follow-up": (".reins-aside textarea", "")}

# A word counts as shown in the first frame that has it.
WATCH = """() => {
  window.shown = {}
  document.addEventListener('keydown', (event) => { if (event.key === 'Enter') window.sent = Date.now() }, true)
  new MutationObserver((changes) => {
    const nodes = changes.flatMap((change) => change.type === 'childList' ? [...change.addedNodes] : [change.target])
    const words = nodes.flatMap((node) => node.textContent.match(/w\\d+x/g) ?? [])
    if (words.length) requestAnimationFrame(() => { for (const word of words) window.shown[word] ??= Date.now() })
  }).observe(document.body, { childList: true, characterData: true, subtree: true })
}"""


class TimedModel(ScriptedModel):
    def __init__(self) -> None:
        super().__init__()
        self.record = False
        self.arrived: dict[str, float] = {}
        self.written: dict[str, float] = {}
        self.numbers = itertools.count()

    def expecting(self, reply: Step = "Yes.") -> str:
        """A new question, whose request's arrival is timed."""
        question = f"Question {next(self.numbers)}?"

        def step(request: Request) -> Reply | str:
            self.arrived[question] = request.arrived
            return reply(request) if callable(reply) else reply

        return self.on(question, step)

    def frames(self, reply: Reply) -> Iterator[dict[str, Any]]:
        for frame in super().frames(reply):
            if reply.pace and (word := frame.get("delta", {}).get("text")):
                self.written[word.strip()] = time.time()
            yield frame


def run(quick: bool) -> Iterator[Figure]:
    runs = 3 if quick else 9
    with scratch() as root, TimedModel() as model:
        stage = Stage(root, model)
        stage.install()
        with stage.web() as web, page_of(web) as page:
            session = str(page.locator(MAIN).get_attribute("data-conversation-session"))
            [folder] = (row["cwd"] for row in web.api.sessions() if row["sessionId"] == session)
            Path(folder, "index.py").write_text("index = build(rows)  # On each call.\n" * 40)
            for turns, more in ((SHORT, SHORT), (LONG, LONG - SHORT)):
                page.goto("about:blank")
                _work(web, model, session, more)
                yield _over_api(web, model, session, turns, runs)
                page.goto(web.url)
                page.get_by_role("button", name="Ask aside about this answer").last.wait_for()
                page.evaluate(WATCH)
                for way, place in WAYS.items():
                    times = [_delay(web, model, partial(_type, page, *place)) for _ in range(runs)]
                    yield _figure(f"Enter on {way}", turns, times)
            yield from _tokens(web, model, page, runs // 3)


def _work(web: RunningWeb, model: TimedModel, session: str, turns: int) -> None:
    """Each turn reads a file and answers in a few paragraphs."""
    cue = model.on("Look at the index again", call("read", file_path="index.py"), ANSWER)
    for number in range(turns - 1):
        web.api.prompt(session, f"{cue}, part {number}.")
    last = model.expecting(ANSWER)
    web.api.prompt(session, last)
    until(lambda: model.arrived.get(last), PATIENCE * 10)
    _rest(web)
    assert "build(rows)" in results(web.stage.events(session, "tool/result"))[-1]


def _rest(web: RunningWeb) -> None:
    until(lambda: not any(row["running"] for row in web.api.sessions()))
    time.sleep(0.5)


def _delay(web: RunningWeb, model: TimedModel, send: Callable[[str], float]) -> float:
    """`send` gives the time at which it sent the question."""
    question = model.expecting()
    sent = send(question)
    arrived = until(lambda: model.arrived.get(question))
    _rest(web)
    return (arrived - sent) * 1000


def _figure(name: str, turns: int, times: list[float], beside: str = "") -> Figure:
    value = statistics.median(times)
    return Figure(f"{name} to the model request, {turns} turns", value, "ms", "300 ms", value <= 300, beside)


def _over_api(web: RunningWeb, model: TimedModel, session: str, turns: int, runs: int) -> Figure:
    def ours(question: str) -> float:
        sent = time.time()
        web.api.command(session, f"/btw {question}")
        return sent

    def stock(question: str) -> float:
        sent = time.time()
        web.api.prompt(web.api.call("session/fork", request={"sessionId": session})["sessionId"], question)
        return sent

    asides, forks = zip(*((_delay(web, model, ours), _delay(web, model, stock)) for _ in range(runs)), strict=True)
    beside = f"DSH's own fork and prompt {statistics.median(forks):.0f} ms"
    return _figure("`/btw` over the API", turns, list(asides), beside)


def _type(page: Page, field: str, prefix: str, question: str) -> float:
    page.locator(field).fill(prefix + question)
    page.wait_for_timeout(300)
    page.locator(field).press("Enter")
    return float(page.evaluate("window.sent")) / 1000


def _tokens(web: RunningWeb, model: TimedModel, page: Page, runs: int) -> Iterator[Figure]:
    def lags(field: str, prefix: str, count: int = WORDS, wait: float = 0) -> list[float]:
        words = [f"w{next(model.numbers)}x" for _ in range(count)]

        def reply(_: Request) -> Reply:
            time.sleep(wait)
            return Reply(" ".join(words), pace=PACE)

        _type(page, field, prefix, model.expecting(reply))
        page.wait_for_function(f"window.shown.{words[-1]}", polling=500)
        shown = page.evaluate("window.shown")
        _rest(web)
        return [shown[word] - model.written[word] * 1000 for word in words]

    def spread(places: list[tuple[str, str]]) -> dict[str, float]:
        replies = [lags(*place) for place in places * runs]
        cuts = statistics.quantiles(itertools.chain(*replies), n=20)
        later = [lags(*place, count=20, wait=MODEL_WAIT) for place in places * runs]
        return {
            "median": cuts[9],
            "95th percentile": cuts[18],
            f"a reply's first, sent {MODEL_WAIT:g} s after the request": statistics.median(one[0] for one in later),
            "a reply's first, sent at once": statistics.median(one[0] for one in replies),
        }

    ours, main = spread(list(WAYS.values())), spread([(f"{MAIN} {COMPOSER}", "")])
    for name, value in ours.items():
        beside = f"DSH's main conversation {main[name]:.0f} ms"
        # At once, the page is still drawing the question. No real model is that quick.
        target, met = ("", None) if name.endswith("at once") else ("100 ms", value <= 100)
        yield Figure(f"A token to the screen, {LONG} turns: {name}", value, "ms", target, met, beside)
