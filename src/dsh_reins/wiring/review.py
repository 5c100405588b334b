"""Builds review's records."""

from dsh_reins.app import App
from dsh_reins.dsh.host.model import has_key
from dsh_reins.review.service import Review
from dsh_reins.review.settings import ReviewerSettings


def build(app: App) -> Review:
    return Review(
        app.home,
        app.link,
        app.store,
        app.lineage,
        settings=lambda: app.config.section("reviewer", ReviewerSettings),
        has_key=lambda: has_key(app.link) if app.in_dsh else app.setup.has_key(),
        current_generation=lambda session: app.handoff.chains.journal.goes_on_in(session),
        user_is_back=lambda: app.unattended.is_back(),
    )
