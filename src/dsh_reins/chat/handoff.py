"""The handoff's part of `/reins`."""

from dsh_reins.app import App
from dsh_reins.locale import Text


def status(app: App, session: str, _: str) -> list[Text]:
    return app.handoff.status(session)
