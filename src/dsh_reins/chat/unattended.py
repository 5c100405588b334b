"""The words of `/reins` for limits and stopped runs."""

from collections.abc import Iterator

from dsh_reins.app import App
from dsh_reins.errors import Refused
from dsh_reins.locale import Text


def status(app: App, session: str, _: str) -> Iterator[Text]:
    if stop := app.unattended.stop_of(session):
        yield Text("unattended.can_resume", reason=stop.text)
    yield from app.unattended.describe(session)


def limit(app: App, session: str, text: str) -> Iterator[Text]:
    if text:
        app.unattended.set_limits(session, text)
        if (stop := app.unattended.stop_of(session)) and stop.kind == "limit":
            yield from resume(app, session, "")
    yield from app.unattended.describe(session)


def resume(app: App, session: str, _: str) -> Iterator[Text]:
    if not (stop := app.unattended.stop_of(session)):
        raise Refused("unattended.not_stopped")
    app.unattended.resume(stop.id)
    yield Text("unattended.resumed")
