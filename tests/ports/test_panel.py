"""The Ports entry and its modal, in Chromium."""

import re
import shlex
import socket
import subprocess

from playwright.sync_api import expect

from dsh_reins.dsh.scripted import bash
from tests.ports.support import calls_of, session_in
from tests.support.browser import screenshot, send

MARKUP = "<img src=x onerror=alert(1)>"


def open_panel(page, name="Ports"):
    page.get_by_role("button", name=re.compile(f"^{name}")).click()
    return page.get_by_role("dialog", name=name, exact=True)


def row(dialog, server):
    return dialog.get_by_role("option", name=re.compile(rf"^{server.port} "))


def test_find_a_server_see_its_call_go_to_its_session_and_stop_it(web, servers, screens):
    forked = servers.start("fork")
    session, job = session_in(web, "workspace-write"), servers.new("--token=hunter2")
    web.play(session, bash(job.command, run_in_background=True), saying=f"Start the preview server. {MARKUP}")
    for number in range(30):  # More than the page loads at first.
        web.play(session, "A later answer.\n\n" * 3, saying=f"Later question {number}.")
    page = screens.open(web)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    expect(page.get_by_role("button", name=re.compile(r"^Ports: \d+"))).to_be_visible()
    dialog = open_panel(page)
    search, detail = dialog.get_by_role("textbox"), dialog.get_by_role("region", name="Details")

    expect(search).to_be_focused()
    search.fill("preview server")
    expect(dialog.get_by_role("option")).to_have_count(1)
    expect(detail).to_contain_text(f"Start the preview server. {MARKUP}")
    expect(detail).to_contain_text("bash, turn 1, step 1")
    detail.get_by_role("button", name="Copy details").click()
    expect(detail.get_by_role("button", name="Copied")).to_be_visible()
    assert "--token=[redacted]" in page.evaluate("navigator.clipboard.readText()")
    assert "hunter2" not in dialog.inner_text()
    page.evaluate("() => { window.open = (url) => { window.opened = url } }")
    detail.get_by_role("button", name="Open in browser").click()
    assert page.evaluate("window.opened") == f"http://127.0.0.1:{job.port}/"
    detail.get_by_role("button", name="Go to session").click()
    expect(dialog).to_be_hidden()
    marked = page.locator("[data-reins-marked]")
    expect(marked).to_have_attribute("data-chat-call-id", calls_of(web.stage, session)[0]["callId"])
    expect(marked).to_be_in_viewport()
    expect(page.get_by_text("Later question 29.")).not_to_be_in_viewport()
    screenshot(page, "ports-call")

    open_panel(page)
    expect(row(dialog.get_by_role("group", name="This project"), job)).to_contain_text("Verified")
    row(dialog, job).click()
    screenshot(page, "ports-en-light")
    dialog.get_by_role("tab", name="Agents").click()
    expect(row(dialog, forked)).to_be_hidden()
    dialog.get_by_role("tab", name="Anyone").click()
    dialog.get_by_role("tab", name="All", exact=True).click()
    own = dialog.get_by_role("option", name=re.compile(f"^{web.api.address.rpartition(':')[2]} "))
    expect(own).to_be_visible()
    dialog.get_by_label("Can be stopped").check()
    expect(own).to_be_hidden()

    search.fill(str(servers.folder))
    first, second = sorted((job, forked), key=lambda server: server.port)
    dialog.get_by_role("listbox").press("Home")
    expect(detail.get_by_role("heading", level=3)).to_have_text(f"127.0.0.1:{first.port}")
    page.keyboard.press("ArrowDown")
    expect(detail.get_by_role("heading", level=3)).to_have_text(f"127.0.0.1:{second.port}")

    row(dialog, job).click()
    question = page.get_by_role("dialog", name=f"Free port {job.port}?")
    detail.get_by_role("button", name="Stop job").click()
    expect(question).to_contain_text("with every process in it")
    screenshot(page, "ports-confirm")
    page.keyboard.press("Escape")
    expect(question).to_be_hidden()
    detail.get_by_role("button", name="Stop job").click()
    question.get_by_role("button", name="Stop job").click()
    expect(dialog.get_by_role("status")).to_contain_text(f"ended. Port {job.port} is free.")
    expect(row(dialog, job)).to_be_hidden()

    expect(detail).to_contain_text("2 processes share this socket")
    detail.get_by_role("button", name="End process").first.click()
    page.get_by_role("dialog", name=f"Free port {forked.port}?").get_by_role("button", name="End process").click()
    expect(dialog.get_by_role("status")).to_contain_text(
        f"Process {forked.pid} ended. Port {forked.port} is still held"
    )
    screenshot(page, "ports-still-held")

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    watched = servers.new(f"port={port}")
    script = f"{watched.command}; read again; sh -c {shlex.quote(watched.command + '; true')}; true"
    watcher = subprocess.Popen(["sh", "-c", script], cwd=servers.folder, stdin=subprocess.PIPE)
    servers.children.append(watcher)
    search.fill(f"127.0.0.1:{watched.port}")
    detail.get_by_role("button", name="End process").click()
    page.get_by_role("dialog", name=f"Free port {port}?").get_by_role("button", name="End process").click()
    expect(dialog.get_by_role("status")).to_contain_text(f"free for now. The server's parent, PID {watcher.pid} (")
    watcher.stdin.close()
    expect(dialog.get_by_role("status")).to_contain_text(f"its parent, PID {watcher.pid} (sh -c")
    expect(dialog.get_by_role("status")).to_have_attribute("data-tone", "warn")
    screenshot(page, "ports-restarted")
    search.fill("nothing is called this")
    expect(dialog).to_contain_text("No listener matches.")
    screenshot(page, "ports-empty")
    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()
    send(page, f"/ports {forked.port}")
    expect(page.get_by_text(f"127.0.0.1:{forked.port} (this machine only)").first).to_be_visible()
    screenshot(page, "ports-chat")


def test_chinese_and_dark_fit_wide_and_narrow_and_nothing_scans_once_closed(web, servers, screens):
    server = servers.new("fork")
    web.play(session_in(web, "danger-full-access"), bash(f"nohup {server.quiet} &"), saying="启动文档预览服务。")
    page = screens.open(web, locale="zh-CN", theme="dark")
    page.clock.install()
    dialog = open_panel(page, "端口")
    row(dialog, server).click()
    expect(dialog).to_contain_text("进程带有该调用的标记")
    for width, wide in ((1280, 1040), (620, 572)):
        page.set_viewport_size({"width": width, "height": 800})
        expect(dialog).to_have_css("width", f"{wide}px")
        assert dialog.locator(".reins-ports").evaluate("panel => panel.scrollWidth <= panel.clientWidth")
        screenshot(page, f"ports-zh-dark-{width}")

    with page.expect_response(lambda response: "ports.count" in (response.request.post_data or "")):
        page.keyboard.press("Escape")
    asked = []
    page.on("request", lambda request: asked.append(request.post_data or ""))
    page.clock.run_for(60_000)
    screenshot(page, "ports-entry")
    assert not any("ports.panel" in body for body in asked)
    assert sum("ports.count" in body for body in asked) <= 2
