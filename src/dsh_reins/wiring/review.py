"""Builds review's records."""

from dsh_reins.app import App
from dsh_reins.dsh.host.model import DEEPSEEK, Provider, provider_state
from dsh_reins.review.service import Review
from dsh_reins.review.settings import ReviewerSettings


def build(app: App) -> Review:
    return Review(
        app.home,
        app.link,
        app.store,
        app.lineage,
        settings=lambda: app.config.section("reviewer", ReviewerSettings),
        current_generation=lambda session: app.handoff.chains.journal.goes_on_in(session),
        provider=lambda name: _provider(app, name),
        user_is_back=lambda: app.unattended.is_back(),
    )


def _provider(app: App, name: str) -> Provider | None:
    if app.in_dsh:
        return provider_state(app.link, name)
    if name in ("", DEEPSEEK):
        return Provider(DEEPSEEK, lacks_key=not app.setup.has_key())
    return None
