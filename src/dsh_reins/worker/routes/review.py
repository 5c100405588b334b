"""Tool calls, and the review tab."""

from typing import Annotated

from msgspec import Meta, Struct

from dsh_reins.app import App
from dsh_reins.dsh.calls import SHELL
from dsh_reins.review.allowances import Allowed
from dsh_reins.review.audit.history import Row
from dsh_reins.review.audit.record import MOST_ROWS, Only, Stats
from dsh_reins.review.service import Scope
from dsh_reins.worker.routing import host, page


class Listing(Struct, frozen=True):
    session: str | None = None
    only: Only = "all"
    limit: Annotated[int, Meta(ge=0, le=MOST_ROWS)] = 50


class Listed(Struct, frozen=True):
    stats: Stats
    rows: list[Row]
    allowed: Allowed


class Allowing(Struct, frozen=True):
    id: int
    scope: Scope


class Session(Struct, frozen=True):
    session: str


@host
def warm(app: App) -> None:
    app.link.spawn(lambda: app.review.warm(SHELL))


@page
def log(app: App, asked: Listing) -> Listed:
    allowed = app.review.allowances.of(asked.session) if asked.session else Allowed()
    return Listed(app.review.stats(asked.session), app.review.log(asked.session, asked.only, asked.limit), allowed)


@page
def allow(app: App, asked: Allowing) -> None:
    app.review.allow_kind(asked.id, asked.scope)


@page
def forget(app: App, asked: Session) -> None:
    app.review.forget(asked.session)
