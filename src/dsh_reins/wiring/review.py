"""Builds review's records."""

import os

from dsh_reins.app import App
from dsh_reins.dsh.host.model import has_key
from dsh_reins.review.service import Review
from dsh_reins.review.settings import ReviewerSettings
from dsh_reins.setup.checks import key_row


def build(app: App) -> Review:
    return Review(
        app.home,
        app.link,
        app.store,
        app.lineage,
        settings=lambda: app.config.section("reviewer", ReviewerSettings),
        has_key=lambda: has_key(app.link) if app.in_dsh else key_row(app.home, os.environ).state == "ok",
        current_generation=lambda session: app.handoff.chains.journal.current(session),
        user_is_back=lambda: app.unattended.is_back(),
    )
