"""The Asides panel, and `/btw`."""

from msgspec import Struct

from dsh_reins.app import App
from dsh_reins.aside.records import Aside
from dsh_reins.aside.service import Asides, Opening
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


class Archiving(Struct):
    aside: str
    archived: bool


def _asides(app: App) -> Asides:
    asides: Asides = app.aside
    return asides


@page
def listed(app: App, of: Session) -> list[Aside]:
    return _asides(app).of(of.session)


@page
def start(app: App, opening: Opening) -> Aside:
    return _asides(app).open(opening)


@page
def thread(app: App, one: One) -> Thread:
    return _asides(app).thread(one.aside)


@page
def ask(app: App, said: Said) -> None:
    _asides(app).ask(said.aside, said.text, said.zone)


@page
def retry(app: App, one: One) -> None:
    _asides(app).retry(one.aside, one.zone)


@page
def stop(app: App, one: One) -> None:
    _asides(app).stop(one.aside)


@page
def rename(app: App, said: Said) -> None:
    _asides(app).rename(said.aside, said.text)


@page
def archive(app: App, change: Archiving) -> None:
    _asides(app).archive(change.aside, archived=change.archived)


@page
def promote(app: App, one: One) -> str:
    return _asides(app).promote(one.aside)


@host
def command(app: App, typed: Command) -> str:
    return reply(app, [_asides(app).answer(typed.session, typed.text)])
