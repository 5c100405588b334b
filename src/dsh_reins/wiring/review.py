"""Builds review."""

from collections.abc import Sequence
from functools import cache

from dsh_reins.app import App
from dsh_reins.dsh.calls import Call
from dsh_reins.effects import Effect
from dsh_reins.protection import Protection
from dsh_reins.review.gate import GateNeeds
from dsh_reins.review.service import Review
from dsh_reins.review.settings import ReviewerSettings


def build(app: App) -> Review:
    def objection(session: str, effects: Sequence[Effect]) -> str | None:
        rule = app.rules.objection(session, effects)
        return rule.text if rule else None

    def protection(call: Call) -> Protection:
        return Protection(
            is_contained=cache(lambda: app.sandbox.holds(call) and app.checkpoints.covers(call)),
            file_facts=lambda path: app.checkpoints.file_facts(call, path),
        )

    around = GateNeeds(
        settings=lambda: app.config.section("reviewer", ReviewerSettings),
        language=lambda: app.language,
        user_messages=lambda session: app.rules.messages(session),
        standing_rules=lambda session: [rule.text for rule in app.rules.standing(session)],
        objection=objection,
        listeners_hit=lambda effects, session: app.ports.would_hit(effects, session),
        protection=protection,
        aside_parent=app.lineage.aside_parent,
        decide_aside=lambda call, found: app.aside.decide(
            call, read_only=found.read_only, verdict=found.verdict, reason=found.reason
        ),
    )
    return Review(app.home, app.link, app.store, app.lineage, app.policy, around)
