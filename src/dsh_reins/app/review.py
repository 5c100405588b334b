from collections.abc import Sequence

from dsh_reins.app import App
from dsh_reins.dsh import logs
from dsh_reins.dsh.calls import Call, Decision
from dsh_reins.effects import Effect
from dsh_reins.review.gate import Surroundings
from dsh_reins.review.local.assessment import Assessment
from dsh_reins.review.service import Review
from dsh_reins.review.settings import ReviewerSettings


def build(app: App) -> Review:
    rules, ports = app.has("rules"), app.has("ports")

    def user_messages(session: str) -> list[str]:
        if rules:
            return [message.text for message in app.rules.messages(session)]
        log = logs.find(app.home, session)
        return [message.text for message in logs.user_messages(log)] if log else []

    def objection(session: str, effects: Sequence[Effect]) -> str | None:
        rule = app.rules.objection(session, effects) if rules else None
        return rule.text if rule else None

    def decide_aside(call: Call, found: Assessment) -> Decision:
        decision: Decision = app.aside.decide(
            call, read_only=found.read_only, verdict=found.verdict, reason=found.reason
        )
        return decision

    around = Surroundings(
        settings=lambda: app.config.section("reviewer", ReviewerSettings),
        language=lambda: app.language,
        user_messages=user_messages,
        standing_rules=lambda session: [rule.text for rule in app.rules.standing(session)] if rules else [],
        objection=objection,
        listeners_hit=lambda effects, session: app.ports.would_hit(effects, session) if ports else [],
        aside_parent=app.lineage.aside_parent,
        decide_aside=decide_aside,
    )
    return Review(app.home, app.link, app.store, app.lineage, app.policy, around)
