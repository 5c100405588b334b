"""Asides in Chromium, on real DSH."""

import re
import threading
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

from dsh_reins.demo.stage import until
from dsh_reins.dsh.scripted import Reply, bash
from tests.aside.support import (
    assert_same_prefix,
    blocks,
    cue,
    listed,
    log_text,
    overreach,
    questions,
    refused,
    repository,
    requests,
    session_that_heard,
    settled,
    unpaired,
)
from tests.support.browser import composer, screenshot, send

MARKED = "[...CSS.highlights.get('reins-aside') ?? []].map(String)"
ANSWER = "The index is **rebuilt** on each call.\n\n```py\nindex = build(rows)\n```\n\nKeep the index between calls."


def panel(page):
    return page.locator(".reins-aside")


def main(page):
    return page.locator("[data-conversation-session^=session-]")


def field(page):
    return panel(page).locator("textarea")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def ask(page, text):
    field(page).fill(text)
    field(page).press("Enter")


def choose(page, action):
    button(panel(page), "Aside actions").click()
    page.get_by_role("menuitem", name=action).click()


def screens_loaded(page):
    """DSH's composer is ready before our screens are."""
    page.evaluate("""async () => {
        const load = (file) => import(new URL(`api/reins/ui/${file}`, document.baseURI).href)
        await (await load('kit/rpc.js')).readState()
        await Promise.all(['kit/index.js', 'aside/index.js'].map(load))
    }""")
    expect(page.get_by_role("button", name=re.compile("^Ports"))).to_be_visible()


def folder_of(web, session):
    return Path(next(row["cwd"] for row in web.api.sessions() if row["sessionId"] == session))


def begin(web, page, *steps, saying="Main job"):
    """Start the page's first turn, and give its session."""
    prompt = cue(web, *steps, saying=saying)
    send(page, prompt)
    return session_that_heard(web, prompt)


def test_both_stream_at_once_in_the_first_turn_and_the_parent_is_untouched(web, screens):
    page = screens.open(web)
    hold = threading.Event()
    screens_loaded(page)
    parent = begin(web, page, Reply("Halfway through the job", hold=hold))
    expect(main(page)).to_contain_text("Halfway through the job")
    until(lambda: web.stage.events(parent, "session/title")[1:])

    def logged():
        """Receipts for DSH's own uploads come in their own time."""
        return [event for event in web.stage.events(parent) if not event.type.endswith("delivery-accepted")]

    before = logged()

    first, second = cue(web, Reply("It is **halfway**", hold=hold)), cue(web, "Second answer.")
    send(page, "/btw ")
    field(page).fill("Typed and not sent")
    send(page, f"/BTW {first}")
    expect(field(page)).to_have_value("Typed and not sent")
    ask(page, "Never mind.")
    ask(page, "Secnod")
    queue = panel(page).locator(".reins-aside-queue li")
    expect(queue).to_have_count(2)
    button(queue.first, "Remove this question").click()
    expect(queue).to_have_count(1)
    button(queue, "Edit this question").click()
    expect(field(page)).to_have_value("Secnod")
    ask(page, second)
    expect(queue).to_have_text([re.compile(re.escape(second))])
    choose(page, "Promote to a session")
    expect(panel(page).get_by_role("alert")).to_be_visible()
    button(panel(page), "New aside").click()
    expect(panel(page).get_by_role("alert")).to_be_hidden()
    button(panel(page), "All asides").click()
    panel(page).get_by_role("button", name=first).click()
    expect(panel(page).get_by_role("alert")).to_be_hidden()
    expect(panel(page).locator("strong")).to_have_text("halfway")
    expect(panel(page).locator(".reins-aside-queue")).to_contain_text(second)
    expect(page.locator("[data-chat-running]")).to_have_count(2)
    expect(page.get_by_role("treeitem", selected=True)).to_have_count(1)
    expect(composer(page)).to_have_text("")
    screenshot(page, "aside-streaming")

    inherited = panel(page).get_by_text("Main job")
    expect(inherited).to_be_hidden()
    panel(page).get_by_role("button", name="Show the main conversation").click()
    expect(inherited).to_be_visible()
    panel(page).get_by_role("button", name="Hide the main conversation").click()
    expect(inherited).to_be_hidden()

    [aside] = [row["id"] for row in listed(web, parent)]
    request = requests(web, aside)[0]
    assert_same_prefix(requests(web, parent)[0], request)
    assert "Halfway through the job" in request.text
    assert logged() == before

    hold.set()
    expect(panel(page)).to_contain_text("Second answer.")
    expect(button(main(page), first)).to_be_visible()
    expect(panel(page).get_by_role("button", name="Bring back").first).to_be_visible()
    expect(main(page).get_by_role("button", name="Branch")).to_have_count(1)
    expect(panel(page).get_by_role("button", name="Branch")).to_have_count(0)
    expect(page.get_by_role("treeitem").filter(has_text=first)).to_have_count(0)
    until(lambda: questions(web, aside)[1:] == [first, second])
    assert settled(web, aside)["waiting"] == []
    assert "Side question" not in log_text(web, parent)
    assert web.stage.events(parent, "command/run") == []


def test_under_a_full_access_parent_in_mid_call_nothing_is_unpaired_and_nothing_is_written(web, screens):
    page = screens.open(web)
    parent = begin(web, page, "Ready.")
    expect(main(page)).to_contain_text("Ready.")
    workspace = folder_of(web, parent)
    pushed = repository(workspace)
    web.api.command(parent, "/permission danger-full-access")
    send(page, cue(web, bash("touch started; until [ -e go ]; do sleep 0.1; done"), "Finished.", saying="Wait"))
    until((workspace / "started").exists)

    asked = cue(web, overreach(), "I cannot.")
    composer(page).press_sequentially("/btw ")
    composer(page).press_sequentially(asked)
    composer(page).press("Enter")
    expect(panel(page)).to_contain_text("I cannot.")
    (workspace / "go").touch()
    expect(main(page)).to_contain_text("Finished.")

    first, last = requests(web, listed(web, parent)[0]["id"])
    assert_same_prefix(requests(web, parent)[1], first)
    assert any(block["type"] == "tool_use" for _, block in blocks(first))
    assert unpaired(first) == set()
    assert blocks(first)[-1] == ("user", {"type": "text", "text": asked})
    assert [refused(result) for result in last.results[1:]] == [True] * 4
    assert (list(workspace.glob("*.txt")), pushed()) == ([], "")
    assert asked not in log_text(web, parent)
    panel(page).get_by_role("button", name="Completed in").click()
    expect(panel(page).locator("[data-step-process]:visible")).to_have_count(1)
    screenshot(page, "aside-refused")


def test_selected_text_is_quoted_marked_and_kept_and_the_answer_comes_back(web, screens):
    page = screens.open(web)
    parent = begin(web, page, ANSWER)
    expect(button(page, "Good response")).to_be_visible()
    sessions = len(web.api.sessions())
    line = main(page).get_by_text("Keep the index between")
    line.evaluate("p => getSelection().setBaseAndExtent(p.firstChild, 9, p.firstChild, 14)")
    button(page, "Ask aside").click()
    expect(panel(page).locator("blockquote")).to_have_text("index")
    expect(field(page)).to_be_focused()
    field(page).fill("Half a question")
    page.reload()
    expect(field(page)).to_have_value("Half a question")
    expect(panel(page).locator("blockquote")).to_have_text("index")
    assert len(web.api.sessions()) == sessions

    asked = cue(web, "Use a **dict**.\n\n- one key a row", saying="<img src=x onerror=alert(1)> What is it")
    ask(page, asked)
    expect(button(main(page), asked)).to_be_visible()
    page.wait_for_function(f"{MARKED}.join() === 'index'")
    where = "[...CSS.highlights.get('reins-aside')][0]"
    assert page.evaluate(f"{where}.startContainer.textContent") == "Keep the index between calls."
    assert page.locator("img[src=x]").count() == 0

    bubble = panel(page).locator("[data-chat-flow-kind=user]:visible")
    expect(bubble.locator("blockquote")).to_have_text("index")
    expect(bubble).not_to_contain_text("> index")
    screenshot(page, "aside-quote")

    composer(page).fill("My draft.")
    composer(page).press("Home")
    button(panel(page), "Bring back").click()
    expect(composer(page)).to_be_focused()
    assert re.sub(r"\n+", "\n", composer(page).inner_text()) == "My draft.\nUse a **dict**.\n- one key a row"
    assert f"> index\n\n{asked}" in requests(web, listed(web, parent)[0]["id"])[0].text
    assert len(requests(web, parent)) == 1

    button(panel(page), "Aside actions").press("Enter")
    expect(page.get_by_role("menu")).to_be_visible()
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("menuitem", name="Rename")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("textbox", name="Aside name")).to_be_focused()
    page.keyboard.type("About the index\n")
    expect(button(main(page), "About the index")).to_be_visible()
    field(page).fill("An unsent follow-up")
    page.reload()
    expect(panel(page)).to_contain_text("one key a row")
    expect(field(page)).to_have_value("An unsent follow-up")
    expect(panel(page).get_by_text("Main job")).to_have_count(0)  # What is folded is not even loaded.
    button(panel(page), "All asides").click()
    page.wait_for_function(f"{MARKED}.length === 1")
    box = page.evaluate(f"{where}.getBoundingClientRect().toJSON()")
    page.mouse.click(box["x"] + 5, box["y"] + 5)
    expect(panel(page).get_by_role("heading")).to_have_text("About the index")

    choose(page, "Archive")
    expect(button(main(page), "About the index")).to_be_hidden()
    page.wait_for_function(f"{MARKED}.length === 0")
    panel(page).get_by_text("Archived (1)").click()
    screenshot(page, "aside-archived")
    panel(page).get_by_role("button", name="About the index").click()
    ask(page, cue(web, "Back again."))
    expect(button(main(page), "About the index")).to_be_visible()
    expect(button(panel(page), "Send side question")).to_be_visible()
    settled(web, listed(web, parent)[0]["id"])

    choose(page, "Promote to a session")
    expect(page.get_by_role("treeitem", selected=True)).to_contain_text("About the index")
    expect(main(page)).to_contain_text("Back again.")


def test_one_asked_in_an_empty_session_is_found_again_and_a_selection_holds_while_a_reply_streams(web, screens):
    other = web.session()
    web.play(other, "Elsewhere.")
    web.api.call("session/rename", request={"sessionId": other, "title": "Another session"})
    page = screens.open(web)
    expect(page.get_by_role("treeitem", name="Another session")).to_be_visible()
    screens_loaded(page)
    asked = cue(web, "因为端口被占用。", saying="API为什么失败")
    send(page, f"/btw{asked}")
    expect(panel(page)).to_contain_text("因为端口被占用。")
    assert session_that_heard(web, asked).startswith("aside-")
    screenshot(page, "aside-empty-session")

    page.get_by_role("treeitem", name="Another session").click()
    page.get_by_role("group", name="Reins").get_by_role("button", name="Asides").click()
    panel(page).get_by_role("button", name=asked).click()
    expect(panel(page)).to_contain_text("因为端口被占用。")
    send(page, "/PORTS：1")
    expect(main(page).get_by_text("Port 1 is free").first).to_be_visible()
    send(page, cue(web, "A path.", saying="/rules.md is a file"))
    expect(main(page)).to_contain_text("A path.")

    selecting = threading.Event()
    send(page, cue(web, Reply("Streaming reply " + "word " * 20 + "ends.", pace=0.15, hold=selecting), saying="Go"))
    line = main(page).get_by_text("Streaming reply word")
    line.dblclick(position={"x": 85, "y": 10})
    expect(line).to_contain_text("ends.")
    assert page.evaluate("String(getSelection())").strip() == "reply"
    selecting.set()
    expect(button(main(page), "Good response")).to_have_count(3)
    assert page.evaluate("String(getSelection())").strip() == "reply"
    button(page, "Ask aside").click()
    expect(panel(page).locator("blockquote")).to_have_text("reply")

    page.get_by_role("button", name="New Session").first.click()
    expect(button(page.locator(".reins-aside-chips"), asked)).to_be_visible()


def test_in_chinese_in_a_dark_narrow_window_with_an_input_method_an_error_and_a_stop(web, screens):
    page = screens.open(web, locale="zh-CN", theme="dark", size=(420, 760))
    begin(web, page, "索引在每次调用时都会重建，所以很慢。", saying="缓存为什么慢")
    expect(button(page, "就这条回答旁问")).to_be_visible()
    page.keyboard.press("ControlOrMeta+Shift+Period")
    expect(field(page)).to_be_focused()
    screenshot(page, "aside-zh-new")

    hold = threading.Event()
    replies = iter([Reply("额度不足", status=400), Reply("用字典保存索引即可。", hold=hold)])
    asked = cue(web, lambda _: next(replies), saying="怎么改")
    page.keyboard.insert_text(asked)
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "ne", "selectionStart": 2, "selectionEnd": 2})
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13})
    keyboard.send("Input.insertText", {"text": "呢"})
    expect(field(page)).to_have_value(asked + "呢")

    page.keyboard.press("Enter")
    expect(panel(page)).to_contain_text("额度不足")
    expect(button(panel(page), "重试")).to_be_visible()
    screenshot(page, "aside-zh-error")
    button(panel(page), "重试").press("Enter")
    expect(panel(page)).to_contain_text("用字典保存索引即可。")
    button(panel(page), "停止回答").press("Enter")
    expect(button(panel(page), "发送旁问")).to_be_visible()
    hold.set()
    assert page.evaluate("document.documentElement.scrollWidth") == 420
    screenshot(page, "aside-zh-answer")
    button(panel(page), "带回主对话").press("Enter")
    expect(composer(page)).to_be_focused()
    expect(composer(page)).to_have_text("用字典保存索引即可。")
    expect(panel(page)).not_to_be_in_viewport()
    screenshot(page, "aside-zh-main")


def test_it_reopens_after_a_restart_with_its_queue_and_still_read_only(stage, screens):
    stage.install()
    hold = threading.Event()
    with stage.web() as web:
        page = screens.open(web)
        parent = begin(web, page, ANSWER)
        web.api.command(parent, "/permission danger-full-access")
        button(page, "Ask aside about this answer").click()
        first, second = cue(web, Reply("Before the restart", hold=hold)), cue(web, overreach(), "After the restart.")
        ask(page, first)
        ask(page, second)
        aside = session_that_heard(web, first)
        until(lambda: second in log_text(web, aside))
        workspace = folder_of(web, parent)
    hold.set()
    pushed = repository(workspace)
    with stage.web(port=urlsplit(web.url).port) as web:
        page.goto(web.url)
        button(main(page), first).click()
        expect(panel(page).locator("[data-chat-flow-kind=user]:visible")).to_contain_text(first)
        expect(panel(page).locator(".reins-aside-queue")).to_contain_text(second)
        screenshot(page, "aside-restarted")
        # DSH may or may not have closed the running turn on its way down.
        button(panel(page), re.compile("^(Try again|Send)$")).click()
        expect(panel(page)).to_contain_text("After the restart.")
        assert_same_prefix(requests(web, parent)[0], requests(web, aside)[-1])
        assert [refused(result) for result in requests(web, aside)[-1].results] == [True] * 4
        assert stage.events(aside, "sandbox/mode")[-1].data == {"mode": "read-only"}
        assert (list(workspace.glob("*.txt")), pushed()) == ([], "")
        assert "Side question" not in log_text(web, parent)


def test_another_spelling_never_reaches_the_agent_while_the_screens_load(web, screens):
    def no_screens(route):
        route.fulfill(body="export function start() {}", content_type="text/javascript")

    page = screens.open(web, prepare=lambda context: context.route("**/api/reins/ui/main.js", no_screens))
    send(page, web.stage.model.on("/usr is full, says the log.", "Noted, it is full."))
    expect(page.get_by_text("Noted, it is full.")).to_be_visible()
    page.get_by_role("button", name="Good response").wait_for()
    with page.expect_response("**/api/session/prompt") as answered:
        send(page, "/BTW why so early")
    assert re.search("Reins is still loading|Reins 仍在加载", answered.value.text())  # As the last page that loaded.
    expect(composer(page)).to_have_text("/BTW why so early")
    assert not any("why so early" in request.text for request in web.stage.model.requests)
