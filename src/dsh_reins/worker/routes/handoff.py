"""Step boundaries, the tools `handoff` and `history`, `/handoff`, and the handoff screens."""

import re
from typing import Annotated

from msgspec import Meta, Struct

from dsh_reins.app import App
from dsh_reins.dsh.host.handoff import Answer, Boundary, Request, Rest
from dsh_reins.errors import BadInput
from dsh_reins.handoff.service import Place, Preview, Restored
from dsh_reins.locale import Text
from dsh_reins.worker.routing import Command, ToolUse, host, page, reply


class Notes(Struct):
    notes: str = ""


class Question(Struct):
    query: str = ""
    ref: str = ""
    offset: Annotated[int, Meta(ge=0)] = 0


class Chosen(Struct):
    session: str
    goal: str = ""
    brief: str = ""
    original: str = ""
    through: int = 0
    stop_others: bool = False


@host
def boundary(app: App, at: Boundary) -> Answer:
    return app.handoff.at_boundary(at)


@host
def rested(app: App, at: Rest) -> None:
    app.link.spawn(lambda: app.handoff.at_rest(at))


@host
def subagent_rested(app: App) -> None:
    app.link.spawn(lambda: app.handoff.subagent_rested())


@host
def recover(app: App) -> None:
    app.link.spawn(lambda: app.handoff.recover())


@host
def tool(app: App, use: ToolUse[Notes]) -> str:
    return reply(app, [app.handoff.agent_asks(use.session, use.arguments.notes, is_subagent=bool(use.ancestors))])


@host
def history(app: App, use: ToolUse[Question]) -> str:
    return app.handoff.history(use.top_session, use.arguments.query, use.arguments.ref, use.arguments.offset)


@host
def command(app: App, typed: Command) -> str:
    if typed.text == "--restore":
        restored = app.handoff.restore(typed.session)
        warnings = [Text("handoff.still_running", session=session) for session in restored.running]
        return reply(app, [Text("handoff.restored", source=restored.source), *warnings])
    goal = re.sub(r"^--now(\s+|$)", "", typed.text)
    if goal.startswith("--"):  # A mistyped `--restore` must not become the goal of one more handoff.
        raise BadInput("handoff.usage")
    target = app.handoff.user_asks(typed.session, Request(by="user", goal=goal))
    return reply(app, [Text("handoff.moved", target=target) if target else Text("handoff.after_step")])


@page
def preview(app: App, chosen: Chosen) -> Preview:
    return app.handoff.preview(chosen.session, chosen.goal, live=True)


@page
def confirm(app: App, chosen: Chosen) -> str:
    goal = chosen.goal.strip()
    request = Request(by="user", goal=goal, brief=chosen.brief, original=chosen.original, through=chosen.through)
    return app.handoff.user_asks(chosen.session, request)


@page
def unsent(app: App, chosen: Chosen) -> str | None:
    request = Request(by="user", goal=chosen.goal.strip(), brief=chosen.brief, original=chosen.original)
    return app.handoff.unsent(chosen.session, request)


@page
def cancel(app: App, chosen: Chosen) -> None:
    app.handoff.cancel(chosen.session)


@page
def would_restore(app: App, chosen: Chosen) -> Restored:
    return app.handoff.would_restore(chosen.session)


@page
def restore(app: App, chosen: Chosen) -> str:
    return app.handoff.restore(chosen.session, stop_others=chosen.stop_others).source


@page
def place(app: App, chosen: Chosen) -> Place:
    return app.handoff.place(chosen.session)


@page
def brief(app: App, chosen: Chosen) -> str:
    return app.handoff.chains.brief(chosen.session)[1]
