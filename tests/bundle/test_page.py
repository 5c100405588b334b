"""The base, as a user meets it in Chromium."""

import re
from functools import partial

from playwright.sync_api import expect

from benchmarks.running import worker_of
from dsh_reins.demo.stage import until
from dsh_reins.dsh.scripted import bash, call
from tests.support.browser import composer, screenshot, send

RECORD_TEXT = """() => {
  window.everShown = ''
  const record = () => (window.everShown += document.body.textContent)
  new MutationObserver(record).observe(document.body, { subtree: true, childList: true, characterData: true })
}"""


def test_a_turn_writes_unasked_is_refused_a_wide_search_and_asks_once_before_a_push(web, screens):
    model = web.stage.model
    steps = call("write", file_path="notes.md", content="hi"), bash("grep -r todo ~"), bash("git push"), "All done."
    web.session()
    page = screens.open(web)
    send(page, model.on("Write, search and push.", *steps))
    allow = page.get_by_role("button", name="Allow once")
    expect(allow).to_be_visible()
    assert (web.stage.workspace / "notes.md").read_text() == "hi"
    screenshot(page, "question")
    allow.click()
    expect(page.get_by_text("All done.")).to_be_visible()
    last = next(request for request in reversed(model.requests) if request.from_agent)
    _, search, push = last.results
    assert search.startswith("Error:")
    assert "not a git repository" in push
    assert len(web.stage.events(last.session, "approval/asked")) == 1


def test_the_reins_page_shows_health_and_tells_of_a_crash(web, screens):
    page = screens.open(web)
    page.get_by_role("button", name="Reins", exact=True).click()
    worker = worker_of(web)
    expect(page.locator("[data-check=worker]")).to_contain_text(f"process {worker.pid}")
    expect(page.locator("[data-check=seams]")).to_contain_text("OK")
    screenshot(page, "page")
    page.evaluate(RECORD_TEXT)  # The notice is withdrawn within a moment, when the worker is back.
    worker.kill()
    page.wait_for_function("window.everShown.includes('The Reins worker is down')")
    expect(page.locator("[data-check=worker]")).to_contain_text(re.compile(rf"process (?!{worker.pid}\b)\d+"))
    expect(page.get_by_text("The Reins worker is down")).to_have_count(0)
    screenshot(page, "page-crash")


def test_the_page_and_slash_commands_follow_the_browsers_language(web, screens):
    page = screens.open(web, locale="zh-CN", theme="dark", size=(600, 800))
    page.get_by_role("button", name="Reins", exact=True).click()
    expect(page.locator("[data-check=worker]")).to_contain_text("工作进程")
    screenshot(page, "page-zh-dark-narrow")
    assert "工作进程" in web.api.command(web.session(), "/reins")["text"]


def test_a_broken_screen_leaves_dsh_and_the_other_screens_working(web, screens):
    def break_file(name):
        return lambda context: context.route(f"**/api/reins/ui/{name}", lambda r: r.fulfill(body="syntax (error"))

    def reported(page):
        page.title()  # Playwright delivers events only during a call.
        return any(source is page for source, _ in screens.faults)

    for name in ("main.js", "ports/index.js"):
        page = screens.open(web, prepare=break_file(name))
        until(partial(reported, page))
        assert composer(page).is_editable()
    expect(page.get_by_role("button", name="Reins", exact=True)).to_be_visible()
    assert [fault for _, fault in screens.faults if "Reins screen" not in fault] == []
    screens.faults.clear()


def test_the_screens_come_when_dsh_was_away_at_their_first_try(web, screens):
    page = screens.open(web, prepare=lambda context: context.route("**/api/reins/state", lambda r: r.abort(), times=2))
    expect(page.get_by_role("button", name="Reins", exact=True)).to_be_visible()


def test_our_routes_need_dshs_cookie(web, monkeypatch):
    monkeypatch.setattr(web.api, "cookie", "")
    assert web.api.fetch("POST", "/api/reins/call", {"method": "reins.health"})[0] == 401


def test_a_command_sent_while_the_screens_load_waits_for_them(web, screens):
    page = screens.open(web)
    send(page, web.stage.model.on("Before the reload.", "Ready for it."))
    page.get_by_role("button", name="Good response").wait_for()
    sessions, held = len(web.api.sessions()), []
    page.route("**/api/reins/ui/main.js", lambda route: held.append(route))
    page.reload()
    expect(page.get_by_text("Ready for it.")).to_be_visible()
    send(page, "/handoff finish the menu")
    until(lambda: page.title() and held)[0].continue_()
    expect(page.get_by_role("dialog")).to_contain_text("finish the menu")
    assert len(web.api.sessions()) == sessions


def test_an_empty_session_shows_the_answer_to_a_command(web, screens):
    page = screens.open(web)
    expect(page.get_by_role("treeitem", selected=True)).to_have_text("New Session")
    answer = page.locator(".reins-command-answer")
    send(page, "/reins status")
    expect(answer).to_contain_text("Tight sandbox")
    screenshot(page, "command-in-empty-session")
    send(page, "/reins limit soon")
    expect(answer).to_have_attribute("role", "alert")
    send(page, web.stage.model.on("Now it has begun.", "So it has."))
    expect(page.get_by_text("So it has.")).to_be_visible()
    expect(answer).to_have_count(0)
