"""Builds the standing rules."""

from dsh_reins.app import App
from dsh_reins.rules.service import Rules


def build(app: App) -> Rules:
    return Rules(app.home, app.config, app.store, app.lineage, app.link, app.breaches, in_dsh=app.in_dsh)
