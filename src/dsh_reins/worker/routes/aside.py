"""The Asides panel, and `/btw`."""

from msgspec import Struct

from dsh_reins.app import App
from dsh_reins.aside.records import Aside
from dsh_reins.aside.service import Opening
from dsh_reins.aside.thread import Thread
from dsh_reins.worker.routing import Command, host, page, reply


class Session(Struct):
    session: str


class One(Struct):
    aside: str
    zone: str = ""


class Said(Struct):
    aside: str
    text: str
    zone: str = ""


class Waiting(Struct):
    aside: str
    question: str


class Archiving(Struct):
    aside: str
    archived: bool


@page
def listed(app: App, of: Session) -> list[Aside]:
    return app.aside.of(of.session)


@page
def of_empty_sessions(app: App) -> list[Aside]:
    return app.aside.of_empty_sessions()


@page
def start(app: App, opening: Opening) -> Aside:
    return app.aside.open(opening)


@page
def thread(app: App, one: One) -> Thread:
    return app.aside.thread(one.aside)


@page
def ask(app: App, said: Said) -> None:
    app.aside.ask(said.aside, said.text, said.zone)


@page
def retry(app: App, one: One) -> None:
    app.aside.retry(one.aside, one.zone)


@page
def withdraw(app: App, waiting: Waiting) -> str:
    return app.aside.withdraw(waiting.aside, waiting.question)


@page
def stop(app: App, one: One) -> None:
    app.aside.stop(one.aside)


@page
def rename(app: App, said: Said) -> None:
    app.aside.rename(said.aside, said.text)


@page
def archive(app: App, change: Archiving) -> None:
    app.aside.archive(change.aside, archived=change.archived)


@page
def promote(app: App, one: One) -> str:
    return app.aside.promote(one.aside)


@host
def command(app: App, typed: Command) -> str:
    return reply(app, [app.aside.answer(typed.session, typed.text)])
