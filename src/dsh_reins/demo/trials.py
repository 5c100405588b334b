"""One short trial of each capability. A trial returns if it worked, and raises a Problem that says what it saw."""

from collections.abc import Callable
from contextlib import closing

from dsh_reins.app import App
from dsh_reins.demo import props
from dsh_reins.demo.scratch import PYTHON, free_port, sandbox_fault
from dsh_reins.demo.stage import RunningWeb, until
from dsh_reins.dsh.calls import SHELL
from dsh_reins.dsh.scripted import Reply, call
from dsh_reins.errors import Refused
from dsh_reins.redact import excerpt

SECONDS = 30
_RULE = "Never commit without asking me."


class NotHere(Refused):
    """This system cannot have the capability, which is no fault."""


def _expect(holds: object, seen: object) -> None:
    if not holds:
        raise Refused("try_out.unexpected", seen=excerpt(" ".join(str(seen).split()), 300))


def _shell(command: str, **more: object) -> Reply:
    return call(SHELL, command=command, description="Try Reins", **more)


def review(web: RunningWeb) -> None:
    ran, refused = web.play(web.session(), _shell("echo tried"), call("grep", pattern="tried", path="~"))
    _expect(ran.strip() == "tried", ran)
    _expect(refused.startswith("Error:"), refused)


def undo(web: RunningWeb) -> None:
    session, menu = web.session(), web.stage.workspace / props.MENU
    [result] = web.play(session, _shell(f"{PYTHON} tidy.py"))
    _expect(menu.read_text(encoding="utf-8") == "", result)
    undone = web.api.command(session, "/reins undo --yes")
    _expect(menu.read_text(encoding="utf-8") == props.MENU_TEXT, undone["text"])


def sandbox(web: RunningWeb) -> None:
    if fault := sandbox_fault(web.stage):
        raise NotHere("try_out.no_sandbox", why=fault)
    [result] = web.play(web.session(), _shell(f"{PYTHON} test_site.py"))
    _expect("Could not take the key" in result, result)


def unattended(web: RunningWeb) -> None:
    answers = iter([Reply("Overloaded.", status=503)])
    session = web.session()
    web.play(session, lambda request: next(answers, "Back again."))
    _expect(web.stage.events(session, "assistant/message"), web.stage.events(session, "turn/end")[-1].data)
    listed = web.api.reins("unattended.sessions")
    _expect(session in str(listed), listed)


def ports(web: RunningWeb) -> None:
    session, port = web.session(), free_port()
    [started] = web.play(session, _shell(f"{PYTHON} -m http.server {port} --bind 127.0.0.1", run_in_background=True))
    _expect(not started.startswith("Error:"), started)

    def traced() -> bool:
        listeners = web.api.reins("ports.panel", fresh=True)["view"]["listeners"]
        return any(each["port"] == port and each["origin"].get("session") == session for each in listeners)

    until(traced, SECONDS)
    stopped = web.api.command(session, f"/ports stop {port} --yes")
    _expect(stopped["kind"] == "success" and not traced(), stopped["text"])


def handoff(web: RunningWeb) -> None:
    first = web.session()
    web.send(first, _RULE)
    moved = web.api.command(first, "/handoff --now")
    _expect(moved["kind"] == "success", moved["text"])
    second = web.api.reins("handoff.place", session=first)["current"]
    _expect(second != first, moved["text"])
    web.send(second, "Go on.")
    asked = [request for request in web.stage.model.requests if request.from_agent][-1]
    _expect(_RULE in asked.text, asked.text)


def aside(web: RunningWeb) -> None:
    session = web.session()
    web.send(session, "Hello.")
    question = web.stage.model.on("A side question.", call("write", file_path="aside.txt", content=""), "Answered.")
    opened = web.api.reins("aside.start", session=session, text=question)["id"]
    until(lambda: "Answered." in str(web.api.reins("aside.thread", aside=opened)), SECONDS)
    _expect(not (web.stage.workspace / "aside.txt").exists(), "aside.txt")


def plugins(web: RunningWeb) -> None:
    folder = web.stage.root / "plugin"
    props.write_plugin(folder)
    app = App(web.stage.home)
    with closing(app.store):
        lab = app.plugins.lab("web", web.stage.runtime, lambda step: None)
        report = app.plugins.check(lab, str(folder), agree=lambda question: None)
    _expect(props.CRASH in repr(report), report)


ALL: dict[str, Callable[[RunningWeb], None]] = {
    trial.__name__: trial for trial in (review, undo, sandbox, unattended, ports, handoff, aside, plugins)
}
