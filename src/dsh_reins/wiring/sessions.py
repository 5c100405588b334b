"""Builds session upkeep."""

from dsh_reins.app import App
from dsh_reins.sessions.service import Sessions


def build(app: App) -> Sessions:
    return Sessions(app.home, lambda: app.handoff.unfinished())
