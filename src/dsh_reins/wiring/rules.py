"""Builds the standing rules."""

from dsh_reins.app import App
from dsh_reins.rules.path_watch import PathWatch
from dsh_reins.rules.service import Rules


def build(app: App) -> Rules:
    def brief_edits(session: str, limit: int) -> str:
        return app.handoff.edits(session, limit)

    watch = PathWatch(app.breaches, lambda call: app.checkpoints.changed_by(call))
    return Rules(app.home, app.config, app.store, app.lineage, app.link, watch, brief_edits, in_dsh=app.in_dsh)
