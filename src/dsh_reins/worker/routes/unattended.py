"""Unattended runs: what the bundle reports and asks, and the Reins page's questions and buttons."""

from msgspec import Struct

from dsh_reins.app import App
from dsh_reins.dsh.host.unattended import Agent, Answer, Event, Failure, Step
from dsh_reins.locale import Text
from dsh_reins.unattended.outages import Recovery
from dsh_reins.unattended.status import Session
from dsh_reins.unattended.watch import Verdict
from dsh_reins.wiring.unattended import status_of
from dsh_reins.worker.routing import host, page


class Chosen(Struct):
    id: str


class Answered(Chosen):
    answers: list[Answer]


class Since(Struct):
    number: int | None = None


@host
def hear(app: App, events: list[Event]) -> None:
    app.unattended.hear(events)


@host
def step(app: App, step: Step) -> Verdict:
    return app.unattended.step(step)


@host
def recovery(app: App, failure: Failure) -> Recovery:
    return app.unattended.recovery(failure)


@host
def patience(app: App, agent: Agent) -> int:
    return app.unattended.patience(agent)


@host
def recover(app: App) -> None:
    app.unattended.recover()


@page
def attention(app: App) -> dict[str, object]:
    app.unattended.recover()
    status = status_of(app)
    return {"attention": status.attention(), "dismissed": status.dismissed()}


@page
def sessions(app: App) -> list[Session]:
    return status_of(app).sessions()


@page
def present(app: App) -> None:
    app.unattended.is_back()


@page
def resume(app: App, chosen: Chosen) -> None:
    app.unattended.resume(chosen.id)


@page
def answer(app: App, answered: Answered) -> None:
    app.unattended.answer(answered.id, answered.answers)


@page
def dismiss(app: App, chosen: Chosen) -> None:
    app.unattended.set_dismissed(chosen.id, True)


@page
def restore(app: App, chosen: Chosen) -> None:
    app.unattended.set_dismissed(chosen.id, False)


@page
def notices(app: App, since: Since) -> dict[str, object]:
    number, fresh = app.unattended.notices.after(since.number)
    return {"number": number, "notices": fresh}


@page
def test(app: App) -> list[Text]:
    return [delivery.text for delivery in app.unattended.send_test()] or [Text("unattended.no_urls")]
