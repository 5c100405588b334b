"""The ports panel, `/ports`, `port_list`, and what the bundle sees calls start."""

import re
from typing import Annotated

from msgspec import Meta, Struct

from dsh_reins.app import App
from dsh_reins.dsh.titles import shown_title
from dsh_reins.errors import BadInput
from dsh_reins.locale import Text
from dsh_reins.ports import display, stamp
from dsh_reins.ports.roots import Root
from dsh_reins.ports.service import Ports, View
from dsh_reins.ports.stop import Attempt, Plan, Stopped, refusal
from dsh_reins.worker.routing import Command, ToolUse, host, page, reply

Port = Annotated[int, Meta(ge=1, le=65535)]
_TYPED = re.compile(
    r"(?P<all>(?:--)?all)?|(?P<show>\d{1,5})"
    r"|stop (?P<stop>\d{1,5})(?: (?:(?:--pid[ =])?(?P<pid>\d{1,10})|(?P<yes>(?:--)?yes|-y)|(?P<force>(?:--)?force)))*"
)


class Looking(Struct):
    folder: str = ""
    fresh: bool = False


class Panel(Struct):
    view: View
    refusals: dict[int, Text]
    """By PID, for each process that cannot be stopped from here."""


class Stopping(Struct):
    port: Port
    pid: int
    force: bool = False
    identity: str = ""


class Titled(Struct):
    title: str


class Asked(Struct):
    port: Port | None = None


class Failure(Struct):
    session: str
    folder: str
    output: str
    command: str
    failed: bool


@host
def rooted(app: App, roots: list[Root]) -> None:
    app.ports.record(roots)


@page
def panel(app: App, looking: Looking) -> Panel:
    view: View = app.ports.view(looking.folder, fresh=looking.fresh)
    holders = (holder for listener in view.listeners for holder in listener.processes)
    return Panel(view, {holder.pid: why.reason for holder in holders if (why := refusal(holder, view.dsh))})


@page
def count(app: App, looking: Looking) -> int:
    return len({listener.port for listener in app.ports.view(looking.folder).listeners if listener.group != "other"})


@page
def title(app: App, session: Titled) -> str:
    """The page has titles from DSH, as they were typed."""
    return shown_title(session.title)


@page
def plan(app: App, asked: Stopping) -> Plan:
    ports: Ports = app.ports
    return ports.plan(asked.port, asked.pid, force=asked.force)


@page
def stop(app: App, asked: Stopping) -> Stopped:
    ports: Ports = app.ports
    return ports.stop(asked.port, asked.pid, asked.identity, force=asked.force)


@page
def since(app: App, attempt: Attempt) -> Stopped:
    ports: Ports = app.ports
    return ports.since(attempt)


@host
def tool(app: App, use: ToolUse[Asked]) -> str:
    return reply(app, app.ports.for_model(use.top_session, use.arguments.port))


@host
def in_use(app: App, call: Failure) -> str:
    return reply(app, app.ports.in_use(call.session, call.folder, call.output, call.command, failed=call.failed))


@host
def command(app: App, typed: Command) -> str:
    words = _TYPED.fullmatch(" ".join(typed.text.lower().split()))
    if not words or not 0 < int(words["show"] or words["stop"] or 1) < 65536:
        raise BadInput("ports.usage")
    if words["stop"]:
        return reply(app, _stop(app.ports, typed.session, words))
    port = int(words["show"]) if words["show"] else None
    view: View = app.ports.view(app.ports.folder_of(typed.session), port)
    return reply(app, display.chat(view.listeners, view.notice, port, everything=bool(words["all"])))


def _stop(ports: Ports, session: str, words: re.Match[str]) -> list[Text]:
    port, pid, force = int(words["stop"]), int(words["pid"]) if words["pid"] else None, bool(words["force"])
    if not words["yes"]:
        shown = ports.plan(port, pid, force=force)
        ports.offer(session, shown)
        return [Text("ports.chat_confirm", line=f"/ports {words[0]} --yes"), shown.question]
    if agreed := ports.take_offer(session, port, pid):
        stopped = ports.stop(port, agreed.target.pid, agreed.identity, force=force)
    else:
        stopped = ports.carry_out(ports.plan(port, pid, force=force))
    return (
        stopped.report
        if stopped.process_ended or stopped.owner or force
        else [*stopped.report, Text("ports.try_force")]
    )


@host
def stamp_dsh(app: App, dsh: int) -> None:
    stamp.put(dsh)
