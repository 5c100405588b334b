"""Builds the standing rules."""

from dsh_reins.app import App
from dsh_reins.rules.breaches import Breaches
from dsh_reins.rules.service import Rules


def build(app: App) -> Rules:
    breaches = Breaches(app.store, app.link, lambda call: app.checkpoints.changed_by(call))
    return Rules(app.home, app.config, app.store, app.lineage, app.link, breaches, in_dsh=app.in_dsh)
