"""Builds the gate, and those who decide what it cannot."""

from collections.abc import Mapping, Sequence
from functools import cache, partial

import msgspec

from dsh_reins.app import App
from dsh_reins.dsh.calls import Call
from dsh_reins.effects import Effect
from dsh_reins.protection import Protection
from dsh_reins.review.case import Case
from dsh_reins.review.deciders import Deciders, Presence, Sources
from dsh_reins.review.gate import Gate, GateNeeds
from dsh_reins.review.model.answers import Answers
from dsh_reins.review.settings import ReviewerSettings


def objection(app: App, session: str, effects: Sequence[Effect]) -> str | None:
    rule = app.rules.objection(session, effects)
    return rule.text if rule else None


def protection(app: App, call: Call) -> Protection:
    is_tight = cache(lambda: app.sandbox.holds(call))
    return Protection(
        is_tight=is_tight,
        writable_folders=app.sandbox.writable_folders(call),
        host_path=cache(lambda path: app.sandbox.host_path(call, path)),
        is_contained=cache(lambda: is_tight() and app.checkpoints.covers(call)),
        file_facts=lambda path: app.checkpoints.file_facts(call, path),
    )


def facts(app: App, case: Case) -> Mapping[str, object]:
    gathered: dict[str, object] = msgspec.to_builtins(
        app.policy.situation(case.call, case.found, protection(app, case.call))
    )
    return gathered


def build(app: App) -> Gate:
    presence = Presence(
        is_away=lambda session: app.unattended.is_away(session),
        went_unanswered=lambda session: app.unattended.went_unanswered(session),
        answered=lambda: app.unattended.is_back(),
        announce=lambda item: app.unattended.announce(item),
    )
    sources = Sources(
        settings=lambda: app.config.section("reviewer", ReviewerSettings),
        language=app.language_of,
        user_messages=lambda session: app.rules.messages(session),
        standing_rules=lambda session: [rule.text for rule in app.rules.standing(session)],
        facts=partial(facts, app),
        presence=presence,
    )
    needs = GateNeeds(
        language=app.language_of,
        objection=partial(objection, app),
        listeners_hit=lambda effects, session: app.ports.would_hit(effects, session),
        protection=partial(protection, app),
        open_folder=lambda session, folder: app.sandbox.add_folder(session, folder),
        aside_parent=app.lineage.aside_parent,
        decide_aside=lambda call, found: app.aside.decide(
            call, read_only=found.read_only, verdict=found.verdict, reason=found.reason
        ),
    )
    deciders = Deciders(app.review, Answers(app.home, app.lineage), app.link, sources)
    return Gate(app.policy, app.review, deciders, app.link, needs)
