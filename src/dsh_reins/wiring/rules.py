"""Builds the standing rules."""

from dsh_reins.app import App
from dsh_reins.rules.path_watch import PathWatch
from dsh_reins.rules.service import Rules


def build(app: App) -> Rules:
    watch = PathWatch(
        app.breaches, lambda call: app.checkpoints.changed_by(call), lambda call: app.checkpoints.turn_of(call)
    )
    return Rules(app.home, app.config, app.store, app.lineage, app.link, watch, in_dsh=app.in_dsh)
