"""Builds the care of unattended runs, and the status that draws on every capability."""

from collections.abc import Callable
from contextlib import suppress

from dsh_reins.app import App
from dsh_reins.attention import Item
from dsh_reins.capability import declared, settings_sections
from dsh_reins.errors import Problem
from dsh_reins.review.settings import ReviewerSettings
from dsh_reins.unattended.service import Unattended, UnattendedNeeds
from dsh_reins.unattended.status import Sources, Status


def build(app: App) -> Unattended:
    def question_seconds() -> float:
        with suppress(Problem):  # Review reports the file's fault.
            return app.config.section("reviewer", ReviewerSettings).question_seconds
        return ReviewerSettings().question_seconds

    needs = UnattendedNeeds(
        language_of=app.language_of,
        question_seconds=question_seconds,
        changed_by=lambda call: app.checkpoints.changed_by(call),
    )
    return Unattended(app.store, app.config, app.lineage, app.link, needs)


def status_of(app: App) -> Status:
    def attention(part: str) -> Callable[[], list[Item]]:
        return lambda: getattr(app, part).attention()

    def unusable_settings() -> list[Item]:
        """Status lists what a source raises. The other health checks take too long for it."""
        for name, kind in settings_sections().items():
            app.config.section(name, kind)
        return []

    sources = Sources(
        attention=[
            unusable_settings,
            *(attention(part) for capability in declared() for part in capability.needs_user),
        ],
        files_changed=lambda sessions: app.changes.files_changed(sessions),
        refusals=lambda sessions: app.review.refusals(sessions),
        awaiting_approval=lambda: {item.session for item in app.review.attention() if item.kind == "question"},
        servers=lambda: app.ports.started_by_sessions(),
    )
    return Status(app.home, app.lineage, app.unattended, sources)
