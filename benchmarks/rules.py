"""What rules cost in a terminal, in DSH and in the browser."""

import itertools
import statistics
import time
from collections.abc import Iterator
from functools import partial

from playwright.sync_api import Page

from benchmarks.measure import Figure, command, median_ms, scratch
from benchmarks.running import REINS, page_of
from benchmarks.session_log import event, said, write_log
from dsh_reins.app import App
from dsh_reins.demo.stage import RunningWeb, Stage, until
from dsh_reins.dsh import logs
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.scripted import ScriptedModel
from dsh_reins.effects import Effect
from dsh_reins.rules.ledger import extract

MESSAGES = [
    "The export comes out empty on Safari. Can you look at it? It works in Chrome.",
    "Add a phone field to the form, and don't touch vendor/.",
    "登录页报错了，帮我看一下。以后提交之前先问我。",
    "Here is the log:\n" + "2026-03-02 11:04:51 WARN pool: slow query\n" * 40 + "Why is it slow?",
    "go on",
]
EVENTS_A_TURN = 100
RULES_A_MESSAGE = 5
FILLER = "Some words to give the compactor something to remove. " * 400

# From the click to the first frame that has every rule.
OPEN_PANEL = """(count) => new Promise((resolve) => {
  const start = performance.now()
  document.querySelector(`[aria-label="Standing rules: ${count}"]`).click()
  const look = () => document.querySelectorAll('.reins-rule').length >= count
    ? resolve(performance.now() - start) : requestAnimationFrame(look)
  requestAnimationFrame(look)
})"""


def run(quick: bool) -> Iterator[Figure]:
    runs = 3 if quick else 5
    for count in (100, 1000):
        yield Figure(
            f"Rules: local pass over {count:,} messages", median_ms(partial(extract, _take(count)), runs), "ms"
        )
    hostile = max(median_ms(partial(extract, [mark * 32_000]), runs) for mark in "!?;")
    yield Figure("Rules: local pass over 32,000 punctuation marks", hostile, "ms")
    for turns in (150,) if quick else (150, 1500):
        with scratch() as root:
            yield from _on_a_log(Home(root), _take(turns), runs)
    yield from _in_dsh(runs)


def _take(count: int) -> list[str]:
    return [f"{text} ({number})" for number, text in zip(range(count), itertools.cycle(MESSAGES))]


def _on_a_log(home: Home, messages: list[str], runs: int) -> Iterator[Figure]:
    size = f"{len(messages) * EVENTS_A_TURN:,} events"
    work = [event("todo/write", todos=[{"content": "Read the next file and report. " * 20}])] * (EVENTS_A_TURN - 1)
    turns = ([said(text, f"m{number}"), *work] for number, text in enumerate(messages))
    log = write_log(home, "s", itertools.chain.from_iterable(turns))
    app = App(home)
    app.rules.add("s", "Never commit")
    app.rules.transcripts.begin("s", logs.user_messages(log), "/work", None)
    effects = [Effect("run", "sed", argv=("sed", "-i", "s/a/b/", "a.py")), Effect("write", "/work/src/a.py")]
    timed = median_ms(lambda: app.rules.objection("s", effects), 200)
    yield Figure(f"Rules: checking a tool call, {size}", timed, "ms")
    app.store.close()
    timed = median_ms(command([REINS, "--home", home.path, "rules", "s"]), runs)
    yield Figure(f"Rules: `reins rules SESSION`, {size}", timed, "ms")


def _in_dsh(runs: int) -> Iterator[Figure]:
    with scratch() as root, ScriptedModel() as model:
        model.side = "A summary with no rule in it."
        stage = Stage(root, model)
        stage.install()
        with stage.web() as web, page_of(web) as page:
            session = str(page.locator("[data-conversation-session]").first.get_attribute("data-conversation-session"))
            rules: list[str] = []
            for count in (10, 100):
                page.goto("about:blank")
                more = [f"Never edit part{number}/." for number in range(len(rules), count)]
                _say(web, session, more)
                rules += more
                timed = median_ms(partial(web.api.command, session, "/rules"), runs)
                yield Figure(f"Rules: `/rules`, {count} rules", timed, "ms")
                yield from _after_compact(web, session, rules, runs)
                page.goto(web.url)
                timed = statistics.median(_open_panel(page, count) for _ in range(runs))
                yield Figure(f"Rules: opening the panel, {count} rules", timed, "ms")


def _say(web: RunningWeb, session: str, rules: list[str]) -> None:
    for start in range(0, len(rules), RULES_A_MESSAGE):
        web.send(session, " ".join(rules[start : start + RULES_A_MESSAGE]))


def _open_panel(page: Page, count: int) -> float:
    page.get_by_role("button", name=f"Standing rules: {count}").wait_for()
    took = float(page.evaluate(OPEN_PANEL, count))
    page.keyboard.press("Escape")
    page.get_by_role("dialog").wait_for(state="hidden")
    return took


def _after_compact(web: RunningWeb, session: str, rules: list[str], runs: int) -> Iterator[Figure]:
    """The model answers at once, so this is the time of DSH and of both passes."""
    times, kept = [], len(rules)
    for _ in range(runs):
        web.play(session, FILLER)
        until(lambda: not any(row["running"] for row in web.api.sessions()))
        start = time.time()
        assert web.api.command(session, "/compact")["kind"] == "success"
        web.send(session, "go on")
        request = [each for each in web.stage.model.requests if each.from_agent][-1]
        times.append((request.arrived - start) * 1000)
        kept = min(kept, sum(rule in request.text for rule in rules))
    name = f"Rules: from `/compact` to the next model request, {len(rules)} rules"
    yield Figure(name, statistics.median(times), "ms")
    share = kept / len(rules) * 100
    yield Figure(f"Rules: back word for word after `/compact`, {len(rules)} rules", share, "%", "100", share == 100)
