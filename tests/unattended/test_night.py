"""One night on real DSH under `reins up`, with nobody there, and the morning after."""

import json
import re
import sys
import threading

import pytest
from playwright.sync_api import expect

from benchmarks.running import worker_of
from dsh_reins.demo.stage import _WELCOME_NOTICE, until
from dsh_reins.dsh.launch import url_in
from dsh_reins.dsh.scripted import Reply, bash, call
from dsh_reins.dsh.web import WebApi
from tests.setup.support import up
from tests.support.browser import screenshot
from tests.unattended.support import FAILS, asks, configure, items, outage, requests, row

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs bash")

PUSH = bash("git push --force origin main; echo approved > late.txt")
RECORD_NOTIFICATIONS = """
window.Notification = class {
  static permission = 'granted'
  constructor(_, { body }) { sessionStorage.notified += body }
}
"""


def welcomed(stage):
    """A patch that skips DSH's onboarding."""
    rows = [
        {"id": "workspace-controller", "config": {"documentsDirectory": str(stage.user_home)}},
        {"id": "ui-settings-general", "config": {"welcomeNoticeVersion": _WELCOME_NOTICE}},
    ]
    (stage.root / "night.yml").write_text(json.dumps(rows))
    return stage.root / "night.yml"


def kinds(web, session):
    return sorted(item["kind"] for item in items(web, session))


def rides_out_an_outage(web, model):
    """The goal's next round follows the outage, so the goal was still armed."""
    session = web.session()
    model.on("<goal_round>", "Round done.")
    goal = call("create_goal", objective="Tidy the docs", max_goal_rounds=1)
    web.api.prompt(session, model.on("Tidy the docs.", goal, outage(2, "Back again.")))
    until(lambda: "<goal_round>" in "".join(request.text for request in requests(model, session)))
    assert [event.data["mode"] for event in web.stage.events(session, "llm/retry")] == ["always"] * 2
    return session


def asks_then_hands_off(web, model):
    source = web.session()

    def only_at_first(reply):
        """The brief quotes the prompt, which would start the script again."""
        return lambda request: reply if request.session == source else "Still waiting."

    steps = asks("Which database?", "SQLite", "Postgres"), call("handoff", notes="Waiting.")
    web.api.prompt(source, model.on("Pick a database.", *map(only_at_first, steps)))
    until(lambda: web.api.reins("handoff.place", session=source)["current"] != source)
    assert '"pending":true' in requests(model, source)[1].results[0]
    return web.api.reins("handoff.place", session=source)["current"]


def dies_at_work(web, model):
    session, hold = web.session(), threading.Event()
    web.api.prompt(session, model.on("Write the report.", Reply("Writing", hold=hold)))
    until(lambda: requests(model, session))
    worker_of(web).parent().kill()
    hold.set()
    model.on("Write the report.", call("write", file_path="report.md", content="Done."))

    def urls():
        return list(filter(None, map(url_in, web.process.output.splitlines())))

    until(lambda: len(urls()) == 2)
    assert urls()[1].partition("?")[0] == web.url.partition("?")[0]
    web.url, web.api = urls()[1], WebApi(urls()[1])
    return session


def test_a_night_and_its_morning(stage, model, inbox, screens, reins):
    configure(stage.home, {"enabled": False, "question_seconds": 1}, notify=[inbox.url])
    model.side = lambda request: next(iter(re.findall(r"[A-Z][a-z]+ (?:the|a) \w+(?=\.)", request.text)[-1:]), "Notes")
    with up(stage, "--patch", welcomed(stage)) as web:
        steady = rides_out_an_outage(web, model)
        asker = asks_then_hands_off(web, model)
        pusher, looper, limited = (web.session() for _ in range(3))
        web.play(pusher, PUSH, saying="Ship the release.")
        assert not (stage.workspace / "late.txt").exists()
        assert len(web.play(looper, *[bash(FAILS)] * 120, saying="Fix the build.")) == 15
        told = ["failed the same way" in request.text for request in requests(model, looper)]
        assert told.index(True) == 12
        web.api.command(limited, "/reins limit 2 steps")
        writes = [call("write", file_path=f"{n}.txt", content="x") for n in range(3)]
        assert len(web.play(limited, *writes, saying="Port the parser.")) == 2
        page = screens.open(web, size=(1280, 1900), prepare=lambda tab: tab.add_init_script(RECORD_NOTIFICATIONS))
        expect(page.locator(".reins-count")).to_have_text("5")
        with page.expect_event("load"):
            killed = dies_at_work(web, model)
        page.wait_for_function("sessionStorage.notified?.includes('DSH ended')")
        screens.faults.clear()  # Of the page that DSH was taking apart.

        expected = {
            steady: ["error"],  # Its one round is used up.
            asker: ["question"],
            pusher: ["refused"],
            looper: ["loop"],
            limited: ["limit"],
            killed: ["interrupted"],
        }
        assert {session: kinds(web, session) for session in expected} == expected
        status = json.loads(reins("status", "--json").stdout)
        assert {item["session"]: [item["kind"]] for item in status["attention"]} == expected
        assert {each["session"] for each in status["sessions"]} == expected.keys()
        said = ("limit of 1 rounds", "Which database?", "git push", "the same way", "2 steps", "DSH ended")
        until(lambda: all(map(inbox.count, said)))
        assert len(requests(model, killed)) == 1

        morning(web, model, page, expected)
        assert [inbox.count(words) for words in said] == [1] * len(said)


def morning(web, model, page, expected):
    _, asker, _, looper, limited, _ = expected
    workspace = web.stage.workspace
    expect(page.locator(".reins-count")).to_have_text("6")
    page.get_by_role("button", name="Reins", exact=True).click()
    expect(page.locator(f"[data-session='{limited}']")).to_contain_text("Files changed: 2")
    expect(page.get_by_role("region", name="Health")).to_contain_text("checks pass")
    screenshot(page, "morning")

    def press(kind, name):
        page.locator(f"[data-kind={kind}]").get_by_role("button", name=name).click()

    press("question", "Postgres")
    press("question", "Send answer")
    until(lambda: any("Postgres" in request.text.rpartition("answers")[2] for request in requests(model, asker)))
    model.on("Ship the release.", *[PUSH] * 3)
    press("refused", re.compile("Allow|Approve"))
    until((workspace / "late.txt").exists)
    press("limit", "Extend and resume")
    until(lambda: (workspace / "2.txt").exists() and row(web, limited)["state"] == "finished")
    press("interrupted", "Resume")
    until((workspace / "report.md").exists)
    press("error", "Dismiss")
    expect(page.get_by_text("Dismissed: 1")).to_be_visible()

    model.on("Fix the build.")
    model.otherwise = Reply("No such key.", status=401)
    press("loop", "Open session")
    expect(page.locator(".reins-stopped")).to_contain_text("failed the same way")
    screenshot(page, "paused")
    page.locator(".reins-stopped").get_by_role("button", name="Resume").click()
    expect(page.locator(".reins-stopped")).to_contain_text("API key")
    page.wait_for_function("sessionStorage.notified.includes('API key')")
    assert kinds(web, looper) == ["error"]
