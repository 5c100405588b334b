"""Turns and jobs as the checkpoints follow them, the Changes tab, and undo."""

from functools import partial
from typing import Annotated

from msgspec import Meta, Struct, structs

from dsh_reins.app import App
from dsh_reins.chat import checkpoints as chat
from dsh_reins.checkpoints.diffs import Diff
from dsh_reins.checkpoints.history import Choice
from dsh_reins.checkpoints.listing import Listing
from dsh_reins.checkpoints.preview import Preview
from dsh_reins.checkpoints.undo import Request
from dsh_reins.dsh.calls import Caller
from dsh_reins.errors import Refused
from dsh_reins.worker.routing import Command, host, page, reply

_ROWS_SENT = 500


class Turn(Struct, frozen=True):
    session: str
    turn: int
    workspace: str = ""
    request: str = ""


class Told(Struct, frozen=True):
    session: str
    through: int


class Ended(Caller, frozen=True, kw_only=True):
    id: str
    """Of a call, or of a job."""


class Asked(Struct, frozen=True):
    session: str
    files: Annotated[int, Meta(ge=0, le=5000)] = 100
    """The most to list for each call."""


class Between(Struct, frozen=True):
    first: int
    last: int


class Shown(Struct, frozen=True):
    preview: Preview
    total: int
    """Of the rows, which are not all sent."""
    acting: int


@host
def begin_turn(app: App, turn: Turn) -> list[tuple[int, str]]:
    return app.checkpoints.begin_turn(turn.session, turn.turn, turn.workspace, turn.request)


@host
def end_turn(app: App, turn: Turn) -> None:
    app.checkpoints.end_turn(turn.session, turn.turn, turn.workspace)


@host
def told(app: App, told: Told) -> None:
    app.link.spawn(partial(app.checkpoints.told, told.session, told.through))


@host
def call_ended(app: App, call: Ended) -> None:
    app.checkpoints.call_ended(call.session, call.id)


@host
def job_ended(app: App, job: Ended) -> None:
    app.link.spawn(partial(app.checkpoints.job_ended, job.session, job.id, job.top_session))


@host
def command(app: App, typed: Command) -> str:
    return reply(app, chat.undo(app, typed.session, typed.text))


@page
def changes(app: App, asked: Asked) -> Listing:
    return app.checkpoints.listing(asked.session, asked.files)


@page
def diff(app: App, between: Between) -> Diff:
    return app.checkpoints.diff(between.first, between.last)


@page
def preview(app: App, request: Request) -> Shown:
    return _shown(app.checkpoints.preview(request))


@page
def undo(app: App, request: Request) -> Shown:
    return _shown(app.checkpoints.undo(request))


@page
def restore(app: App, turn: Turn) -> None:
    """A turn's lost files, as "what needs you" names them."""
    take_back(app, Request(turn.session, Choice("lost", turn.turn, session=turn.session)))


@page
def take_back(app: App, request: Request) -> None:
    """For a button whose item has named the files. Whatever stays as it is makes it a refusal."""
    for row in app.checkpoints.undo(request).files:
        if row.action == "keep":
            raise Refused("checkpoints.not_restored", path=row.path, why=row.why)


@page
def dismiss(app: App, turn: Turn) -> None:
    app.changes.dismiss([turn.session], turn.turn)


@page
def yield_name(app: App) -> None:
    """A plugin's own `/undo` lives in the browser, where the host cannot see it."""
    app.link.notify("checkpoints.yieldName", None)


def _shown(preview: Preview) -> Shown:
    acting = sum(row.action != "keep" for row in preview.files)
    return Shown(structs.replace(preview, files=preview.files[:_ROWS_SENT]), len(preview.files), acting)
