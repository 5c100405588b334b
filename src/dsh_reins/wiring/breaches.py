"""Builds the record of changes that broke a standing rule."""

from dsh_reins.app import App
from dsh_reins.rules.breaches import Breaches


def build(app: App) -> Breaches:
    return Breaches(app.store, app.link, app.changes.in_force)
