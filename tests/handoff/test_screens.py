"""The preview, and the page following a handoff."""

import re
import threading
from pathlib import Path

from playwright.sync_api import expect

from dsh_reins.demo.stage import until
from dsh_reins.dsh import logs
from dsh_reins.dsh.scripted import Reply, bash, call
from tests.handoff.support import FULL, brief_of, hand_off, idle, messages, reporting, successor
from tests.support.browser import composer, screenshot, send


def session_saying(web, text):
    def found():
        return next((r.session for r in web.stage.model.requests if r.from_agent and text in r.text), None)

    return until(found)


def test_the_preview_is_edited_then_the_page_follows_and_can_go_back(web, screens):
    page, model = screens.open(web), web.stage.model
    send(page, model.on("Never push to main. Explain <img src=x> first.", "It is an image tag."))
    source = session_saying(web, "Explain <img")
    idle(web, source, 1)
    send(page, "/handoff Write the tests.")
    dialog = page.get_by_role("dialog")
    brief = dialog.get_by_role("textbox", name="Brief")
    assert "Explain <img src=x> first." in brief.input_value()
    expect(dialog.get_by_role("textbox", name="Goal")).to_have_value("Write the tests.")
    expect(dialog.get_by_role("listitem")).to_contain_text("Never push to main")
    screenshot(page, "handoff-preview")

    brief.fill("x" * 200_000)
    dialog.get_by_role("button", name="Hand off").click()
    expect(dialog.get_by_role("alert")).to_contain_text("over its limit")
    web.play(source, "Said while the preview was open.")
    brief.fill("My own account of the work.")
    page.mouse.click(5, 5)
    expect(brief).to_have_value("My own account of the work.")
    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()
    send(page, "/handoff ")
    expect(brief).to_have_value("My own account of the work.")
    busy = threading.Event()
    model.on("Write the tests.", Reply("Writing the tests now.", hold=busy))
    dialog.get_by_role("button", name="Hand off").click()
    expect(page.get_by_text("Writing the tests now.")).to_be_visible()
    target = successor(web, source)
    sent = brief_of(web.stage, target)
    for part in ("My own account of the work.", "Never push to main", "Said while the preview was open."):
        assert part in sent
    assert "It is an image tag." not in sent
    assert messages(web.stage, target, "user") == ["Write the tests."]
    expect(composer(page)).to_have_text("")
    screenshot(page, "handoff-followed")

    page.get_by_role("button", name="Generation 2").click()
    expect(dialog).to_contain_text("My own account of the work.")
    screenshot(page, "handoff-chain")
    dialog.get_by_role("button", name="Restore").click()
    expect(dialog.get_by_role("alert")).to_contain_text("still running")
    screenshot(page, "handoff-still-running")
    dialog.get_by_role("button", name="Stop it and restore").click()
    idle(web, target, 2)
    busy.set()
    expect(page.get_by_text("It is an image tag.")).to_be_visible()
    expect(page.get_by_role("button", name="Generation 1")).to_be_visible()
    screenshot(page, "handoff-restored")

    send(page, "/handoff --now")
    expect(page.get_by_role("button", name="Generation 3")).to_be_visible()
    expect(composer(page)).to_have_text("")
    send(page, "/handoff --restore")
    expect(page.get_by_role("button", name="Generation 1")).to_be_visible()
    expect(composer(page)).to_have_text("")

    address = page.url
    send(page, "/handoff ")
    brief.fill(f"{brief.input_value()}\nThe cache is stale.")
    page.keyboard.press("Escape")
    page.goto("about:blank")
    fourth = hand_off(web, source)
    page.goto(address)
    expect(page.get_by_role("button", name="Generation 4")).to_be_visible()
    expect(composer(page)).to_have_text(re.compile(r"^My additions to the handoff brief:\s*The cache is stale.$"))

    send(page, "/handoff ")
    brief.fill("Typed as the session moved.")
    hand_off(web, fourth)
    expect(dialog).to_be_hidden()
    expect(composer(page)).to_contain_text("Typed as the session moved.")


def test_a_handoff_that_waits_or_is_under_way_shows_and_can_be_called_off(web, screens, monkeypatch):
    page, model, step, notes = screens.open(web), web.stage.model, threading.Event(), threading.Event()
    send(page, model.on("Take your time.", Reply("Working.", hold=step)))
    source = session_saying(web, "Take your time.")
    notice = page.locator(".reins-handoff-notice")
    send(page, "/handoff --now")
    notice.get_by_role("button", name="Cancel").click()
    expect(notice).to_be_hidden()
    send(page, "/handoff ")
    page.get_by_role("dialog").get_by_role("button", name="Hand off").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(notice).to_contain_text("follows the step")
    notice.get_by_role("button", name="Cancel").click()
    expect(notice).to_be_hidden()
    step.set()
    web.play(source, reporting(FULL, "Full."))

    monkeypatch.setattr(model, "side", lambda asked: Reply("Notes.", hold=notes) if "notes" in asked.system else "-")
    send(page, "Delete the cache.")
    expect(notice).to_contain_text("Handing off to a new session")
    screenshot(page, "handoff-under-way")
    notice.get_by_role("button", name="Stop").click()
    expect(notice).to_be_hidden()
    expect(page.get_by_text("Delete the cache.")).to_be_visible()
    notes.set()
    send(page, model.on("No, only list it.", "Listed."))
    expect(page.get_by_text("Listed.")).to_be_visible()
    assert messages(web.stage, successor(web, source), "user") == ["No, only list it."]


def test_an_automatic_handoff_takes_the_page_and_its_draft_along(web, screens):
    page, model = screens.open(web, locale="zh-CN", theme="dark", size=(700, 700)), web.stage.model
    send(page, model.on("整理一下日志模块。", reporting(FULL, "整理好了。")))
    source = session_saying(web, "整理一下日志模块")
    idle(web, source, 1)
    send(page, "/handoff 补上测试")
    expect(page.get_by_role("dialog").get_by_role("textbox", name="简报")).to_be_visible()
    screenshot(page, "handoff-preview-zh")
    page.keyboard.press("Escape")
    composer(page).fill("还没写完的一句话")
    page.locator("input[type=file]").first.set_input_files(
        {"name": "说明.txt", "mimeType": "text/plain", "buffer": b"x"}
    )
    expect(page.get_by_text("说明.txt")).to_be_visible()
    web.api.prompt(source, model.on("再看看配置。", "配置没问题。"))
    expect(page.get_by_role("button", name="第 2 代")).to_be_visible()
    expect(page.get_by_text("配置没问题。")).to_be_visible()
    expect(composer(page)).to_have_text("还没写完的一句话")
    expect(page.get_by_text("说明.txt")).to_be_visible()
    screenshot(page, "handoff-followed-zh")
    expect(page.get_by_role("button", name="发送消息")).to_be_enabled()
    composer(page).press("Enter")
    target = successor(web, source)
    until(lambda: any("说明.txt" in str(event.data) for event in web.stage.events(target, "user/message")))


def test_the_page_shows_inherited_jobs_and_a_source_that_waits_for_its_subagent(web, screens):
    page, model, go = screens.open(web), web.stage.model, threading.Event()
    task = model.on("Count the bats.", Reply("Counting.", hold=go))
    job = bash("until [ -e done ]; do sleep 0.1; done", run_in_background=True)
    send(page, model.on("Delegate it.", call("subagent", description="Count", prompt=task), job, "Delegated."))
    source = session_saying(web, "Delegate it.")
    idle(web, source, 1)
    target = hand_off(web, source)
    expect(page.get_by_role("button", name="Show the brief")).to_be_visible()
    expect(page.get_by_text("1 background job running")).to_be_visible()
    model.on("background job", "Noted.")
    (Path(logs.header(logs.find(web.stage.home, source)).cwd) / "done").touch()
    expect(page.get_by_text("1 background job running")).to_be_hidden()
    web.api.call("session/rename", request={"sessionId": source, "title": "The old one"})
    page.get_by_text("The old one").click()
    expect(page.get_by_text("goes on in a newer session")).to_be_visible()
    screenshot(page, "handoff-moved-on")
    page.get_by_role("button", name="Open", exact=True).click()
    expect(page.get_by_role("button", name="Generation 2")).to_be_visible()
    go.set()
    assert successor(web, source) == target
