"""The local pass's recall and leak, and what rules cost in a terminal, in DSH and in the browser."""

import itertools
import statistics
import time
from collections.abc import Iterator
from functools import partial

from playwright.sync_api import Page

from benchmarks.measure import SHARED, Figure, command, median_ms, scratch
from benchmarks.running import REINS, page_of
from benchmarks.session_log import event, said, write_log
from dsh_reins.app import App
from dsh_reins.cli.jsonl import read_lines
from dsh_reins.demo.stage import RunningWeb, Stage, until
from dsh_reins.dsh import logs
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.scripted import ScriptedModel
from dsh_reins.effects import Effect
from dsh_reins.rules import scoring
from dsh_reins.rules.ledger import extract
from dsh_reins.rules.model_pass import SYSTEM

SAMPLE = SHARED / "data" / "rules" / "cases.jsonl"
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
    bundled = list(read_lines(str(scoring.CASES), scoring.Case))
    if SAMPLE.exists():
        sample = list(read_lines(str(SAMPLE), scoring.Case))
        for language in ("en", "zh", "mixed"):
            yield from _quality(f"sample, {language}", [case for case in sample if f"-{language}-" in str(case.id)])
    yield from _quality("bundled cases", bundled)

    runs = 3 if quick else 5
    messages = [message for case in bundled for message in case.messages]
    for count in (100, 1000):
        timed = median_ms(partial(extract, _take(messages, count)), runs)
        yield Figure(f"Rules: local pass over {count:,} messages", timed, "ms")
    timed = median_ms(command([REINS, "rules", "extract", scoring.CASES]), runs)
    yield Figure(f"Rules: `reins rules extract`, {len(bundled):,} conversations", timed, "ms")
    for turns in (150,) if quick else (150, 1500):
        with scratch() as root:
            yield from _on_a_log(Home(root), _take(messages, turns), runs)
    yield from _in_dsh(runs)


def _take(messages: list[str], count: int) -> list[str]:
    return list(itertools.islice(itertools.cycle(messages), count))


def _quality(name: str, cases: list[scoring.Case]) -> Iterator[Figure]:
    """The local pass was tuned on both sets. docs/rules.md has its scores on cases that it had not seen."""
    row = scoring.score(cases).rows[-1]
    yield Figure(f"Rules: recall, {name} (tuned)", row.recall * 100, "%", "at least 70", row.recall >= 0.7)
    yield Figure(f"Rules: leak, {name} (tuned)", row.leak * 100, "%", "at most 5", row.leak <= 0.05)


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
        model.side = lambda request: '{"rules": []}' if request.system == SYSTEM else "A summary with no rule in it."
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
