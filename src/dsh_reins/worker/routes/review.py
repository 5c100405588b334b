"""The review tab, and the buttons for questions that were missed."""

from typing import Annotated

from msgspec import Meta, Struct

from dsh_reins.app import App
from dsh_reins.dsh.calls import PRESET, SHELL, Call
from dsh_reins.locale import Text
from dsh_reins.review.approvals import Approval
from dsh_reins.review.audit.history import Row
from dsh_reins.review.audit.record import MOST_ROWS, Only, Stats
from dsh_reins.review.permits import Offer, Permit, Scope, offer_of
from dsh_reins.review.service import Pending
from dsh_reins.worker.routing import host, page


class Listing(Struct, frozen=True):
    session: str | None = None
    only: Only = "all"
    limit: Annotated[int, Meta(ge=0, le=MOST_ROWS)] = 50


class Listed(Struct, frozen=True):
    stats: Stats
    rows: list[Row]
    offers: dict[int, Offer]
    """By the number of the decision."""
    pending: list[Pending]
    questions: list[Approval]
    permits: list[Permit]


class Allowing(Struct, frozen=True):
    id: int
    scope: Scope


class Numbered(Struct, frozen=True):
    id: int


class Named(Struct, frozen=True):
    id: str


@host
def warm(app: App) -> None:
    """Load what the first verdict needs."""
    folder = str(app.home.path)
    call = Call(tool=SHELL, arguments={"command": "ls"}, cwd=folder, workspace=folder, preset=PRESET)
    app.link.spawn(lambda: app.gate.assess(call).found.reason.both())


@host
def unchecked(app: App) -> None:
    """The bundle has refused calls because no worker answered for them. An open tab shows them at once."""
    app.link.spawn(app.review.audit.flush)


@page
def log(app: App, asked: Listing) -> Listed:
    review, session = app.review, asked.session
    rows = review.log(session, asked.only, asked.limit)
    permits = app.permits.listed(session)
    offers = {row.id: offer_of(row, permits) for row in rows if row.kind}
    return Listed(
        review.stats(session), rows, offers, review.pending(session), review.approvals.listed(session), permits
    )


@page
def allow(app: App, asked: Allowing) -> None:
    app.permits.allow_kind(asked.id, asked.scope)


@page
def withdraw(app: App, permit: Named) -> None:
    app.permits.withdraw(permit.id)


@page
def approve(app: App, question: Numbered) -> Text:
    return app.review.approve([question.id])


@page
def dismiss(app: App, question: Numbered) -> Text:
    app.review.answer(question.id, "dismissed")
    return Text("review.dismissed")
