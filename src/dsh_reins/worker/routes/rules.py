"""Standing rules: what DSH reports, `/rules`, and the panel."""

from msgspec import Struct

from dsh_reins.app import App
from dsh_reins.dsh.host import publish
from dsh_reins.dsh.logs import UserMessage
from dsh_reins.rules import typed
from dsh_reins.rules.service import Reminder
from dsh_reins.rules.transcripts import Instructions
from dsh_reins.rules.views import View
from dsh_reins.worker.routing import Command, host, page, reply


class About(Struct):
    session: str


class Heard(About):
    messages: list[UserMessage]


class Begun(Heard):
    workspace: str = ""
    parent: str | None = None
    fork: str | None = None


class Setting(About):
    instructions: tuple[Instructions, ...] = ()
    mode: str = ""


class NewMessages(About):
    ids: list[str]


class Context(About):
    compacted: float = 0
    window: int = 0


class Dismissal(Struct):
    id: int


class Change(About):
    id: str = ""
    text: str = ""


@host
def begin(app: App, begun: Begun) -> None:
    app.rules.transcripts.begin(begun.session, begun.messages, begun.workspace, begun.parent, begun.fork)
    publish(app.link, "rules")


@host
def hear(app: App, heard: Heard) -> None:
    app.rules.transcripts.hear(heard.session, heard.messages)
    publish(app.link, "rules")


@host
def describe(app: App, setting: Setting) -> None:
    app.rules.transcripts.describe(setting.session, setting.instructions, setting.mode)
    publish(app.link, "rules")


@host
def consult(app: App, new: NewMessages) -> None:
    app.rules.list_rules(new.session, new.ids)


@host
def reminder(app: App, context: Context) -> Reminder:
    return app.rules.reminder(context.session, context.compacted, context.window)


@host
def refine(app: App, about: About) -> None:
    app.rules.refine(about.session)


@host
def command(app: App, line: Command) -> str:
    return reply(app, typed.run(app.rules, line.session, line.text))


@page
def view(app: App, about: About) -> View:
    return app.rules.view(about.session)


@page
def scan(app: App, about: About) -> None:
    app.rules.scan(about.session)


@page
def add(app: App, change: Change) -> None:
    app.rules.add(change.session, change.text)


@page
def edit(app: App, change: Change) -> None:
    app.rules.edit(change.session, change.id, change.text)


@page
def drop(app: App, change: Change) -> None:
    app.rules.drop(change.session, change.id)


@page
def restore(app: App, change: Change) -> None:
    app.rules.restore(change.session, change.id)


@page
def dismiss(app: App, dismissal: Dismissal) -> None:
    app.breaches.dismiss(dismissal.id)
