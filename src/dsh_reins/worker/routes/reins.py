"""The worker's own routes: the handshake, health, `/reins`, and the browser's language."""

from msgspec import Struct

from dsh_reins import __version__, chat
from dsh_reins.app import App
from dsh_reins.chat.health import running_health
from dsh_reins.health import Check
from dsh_reins.locale import Language
from dsh_reins.worker.manifest import PROTOCOL
from dsh_reins.worker.routing import Command, host, page, reply


class Shown(Struct):
    language: Language
    sessions: dict[str, Language] = {}


@host
def hello(app: App) -> dict[str, object]:
    return {"protocol": PROTOCOL, "version": __version__}


@host
def language(app: App, shown: Shown) -> None:
    app.language = shown.language
    app.session_languages = shown.sessions


@page
def health(app: App) -> list[Check]:
    return running_health(app)


@page
def dismiss_loss(app: App) -> None:
    app.store.dismiss_loss()


@host
def command(app: App, typed: Command) -> str:
    return reply(app, chat.answer(app, typed.session, typed.text))
