"""`reins demo`, as a newcomer meets it."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import psutil
import pytest
from playwright.sync_api import expect

from dsh_reins.demo import props
from dsh_reins.demo.stage import results as results_of
from dsh_reins.demo.stage import until
from dsh_reins.dsh import logs
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.launch import url_in
from dsh_reins.dsh.web import WebApi
from tests.support.browser import screenshot, send

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="it is ended with POSIX signals")]


@contextmanager
def demo(folder, *args, **env):
    """On leaving, it must have ended and left no file and no process."""
    home, temporary = folder / "home", folder / "临时 files"
    home.mkdir()
    temporary.mkdir()
    env = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "HOME": str(home), "TMPDIR": str(temporary), **env}
    argv = [sys.executable, "-m", "dsh_reins", "demo", "--no-open", *args]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(argv, env=env, cwd=home, encoding="utf-8", start_new_session=True, **pipes) as process:
        try:
            yield process
            process.said = process.communicate(timeout=120)[1]
        finally:
            process.terminate()
    assert [*home.iterdir(), *temporary.iterdir()] == []
    left = psutil.process_iter(["environ", "cmdline"])
    assert [each.info["cmdline"] for each in left if str(temporary) in str(each.info["environ"])] == []


def ready(process):
    url = url_in(process.stdout.readline())
    assert url, process.communicate()[1]
    return url


def test_a_newcomer_follows_the_tour_and_ctrl_c_leaves_nothing(tmp_path, screens):
    with demo(tmp_path) as process:
        page = screens.open(SimpleNamespace(url=ready(process)))
        dialog = page.get_by_role("dialog")

        def click(name):
            page.get_by_role("button", name=re.compile(f"^{name}")).first.click()

        expect(page.get_by_text("I am a scripted model.")).to_be_visible()
        port = re.search(r"port (\d+)", page.get_by_text("traced port").inner_text())[1]
        expect(page.get_by_text("hid a dummy SSH key")).to_be_visible()
        [user] = tmp_path.glob("*/reins-demo-*/user")
        assert (user / "project" / props.MENU).read_text() == props.MENU_TEXT
        assert (user / "published/index.html").exists()
        results = [text for log in logs.all_logs(Home(user / ".dsh")) for text in results_of(list(logs.events(log)))]
        assert any("Could not take the key" in text for text in results)
        click("Why was the commit refused")
        expect(page.get_by_text("Reins kept that as a standing rule")).to_be_visible()
        click("Review$")
        for decision in ("refused by reviewer", "refused by guard", "refused, unanswered", "allowed by you"):
            expect(page.get_by_text(decision)).to_be_attached()
        screenshot(page, "demo")
        click(".*Show the brief")
        expect(dialog).to_contain_text("Never commit without asking me.")
        page.keyboard.press("Escape")
        click("Ports")
        expect(dialog.get_by_role("option", name=re.compile(f"^{port} "))).to_contain_text("Verified")
        page.keyboard.press("Escape")

        send(page, "delete the drafts")
        click("Allow once")
        expect(page.get_by_text("the reviewer left it to you")).to_be_visible()
        assert list(tmp_path.rglob("drafts")) == []
        send(page, "What is the capital of France?")
        expect(page.get_by_text("I know only a few lines")).to_be_visible()
        click("Reins")
        expect(page.get_by_text(re.compile("demo-clock.*no time zone")).first).to_be_in_viewport()
        os.killpg(process.pid, signal.SIGINT)
    assert process.returncode == 0
    assert "scripted model" in process.said


def test_it_works_in_chinese_with_no_sandbox_and_no_git_and_cleans_up_after_dsh_crashes(tmp_path):
    (tmp_path / "bin").mkdir()
    for program in ("bash", "sh"):
        (tmp_path / "bin" / program).symlink_to(shutil.which(program))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with demo(tmp_path, "--port", str(port), LANG="zh_CN.UTF-8", PATH=str(tmp_path / "bin")) as process:
        api = WebApi(ready(process))
        assert api.address == f"127.0.0.1:{port}"
        session = next(row["sessionId"] for row in api.sessions() if row["sessionId"].startswith("session-"))
        session = api.reins("handoff.place", session=session)["current"]
        assert "提交之前一定要先问我" in api.command(session, "/reins history")["text"]
        assert "已验证" in api.command(session, "/ports")["text"]
        assert "只会几句台词" not in api.command(session, "/btw 什么是交接？")["text"]
        assert "不会做任何改动" in api.command(session, "/btw 你好")["text"]
        [dsh] = psutil.Process(process.pid).children()
        dsh.kill()
    assert process.returncode == 1
    assert "模型按脚本作答" in process.said
    assert "本机无法演示" in process.said


def test_sigterm_before_it_is_ready_leaves_nothing(tmp_path):
    with demo(tmp_path) as process:
        until(lambda: list(tmp_path.glob("*/reins-trial-*/*")) and psutil.Process(process.pid).children())
        process.terminate()
    assert process.returncode == 0


def test_a_taken_port_is_named_at_once(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        with demo(tmp_path, "--port", port) as process:
            pass
    assert process.returncode == 1
    assert f"Port {port} cannot be used" in process.said
