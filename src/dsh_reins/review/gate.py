"""From the local rules' assessment of a call to the decision on it."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from msgspec import structs

from dsh_reins.call_steps import Cleared
from dsh_reins.dsh.calls import PRESET, Call, Decision
from dsh_reins.dsh.host import Link, tell
from dsh_reins.dsh.host.model import Cost
from dsh_reins.effects import Effect
from dsh_reins.errors import Problem
from dsh_reins.locale import Language, Text
from dsh_reins.protection import UNPROTECTED, Protection
from dsh_reins.review.audit.record import Decided, Outcome
from dsh_reins.review.case import Case
from dsh_reins.review.deciders import Deciders
from dsh_reins.review.policy.assessment import Assessment
from dsh_reins.review.policy.service import Policy
from dsh_reins.review.reasons import REASONS, Reason
from dsh_reins.review.service import Review
from dsh_reins.review.wording import bulleted, from_workspace, joined

Objection = Callable[[str, Sequence[Effect]], str | None]
"""The standing rule of a session that these effects may break."""
Prepare = Callable[[Cleared], None]


class GateNeeds(NamedTuple):
    """What the gate needs of the other capabilities. Sessions are top-level ones."""

    language: Callable[[str], Language]
    objection: Objection
    listeners_hit: Callable[[Sequence[Effect], str], Sequence[Text]]
    protection: Callable[[Call], Protection]
    open_folder: Callable[[str, str], str]
    """Let a session write another folder of the user's. Gives its real path."""
    aside_parent: Callable[[str], str | None]
    decide_aside: Callable[[Call, Assessment], Decision]


class Gate:
    def __init__(self, policy: Policy, review: Review, deciders: Deciders, link: Link, needs: GateNeeds) -> None:
        self._policy = policy
        self._allowances = review.allowances
        self._audit = review.audit
        self._link = link
        self._needs = needs
        self.deciders = deciders

    def check(self, call: Call, prepare: Prepare = lambda cleared: None) -> Decision:
        """`prepare` is the last word on a call that may run: if it raises a Problem, the call does not."""
        began, cost = time.time(), Cost()
        if call.aside or self._aside_parent(call):
            return self._check_aside(call, prepare, began)
        case = self.assess(call)
        found = case.found
        is_dshs_business = not found.hard and not call.in_reins_mode
        if is_dshs_business or found.verdict == "allow":
            outcome = Outcome(True, "rules")
        else:
            case = structs.replace(case, listeners=self._needs.listeners_hit(found.effects, call.top_session))
            outcome = self._decide(case, cost)
        outcome = self._prepared(case, outcome, prepare)
        if is_dshs_business and outcome.allowed:
            return Decision(allow=True)
        kind = found.kind if found.verdict == "review" and not found.user_only else ()
        reason = bulleted([*case.concerns, *case.listeners])
        self._audit.record(Decided(call, found.rule, reason, outcome, began, time.time(), cost, kind))
        if outcome.allowed:
            return Decision(allow=True, grant=call.escalation)
        return self._refusal(case, outcome)

    def assess(self, call: Call) -> Case:
        """The local verdict, with the session's allowances and standing rules. It asks nobody and records nothing."""
        found = None  # The local rules follow a terminal's state, so they must see each call exactly once.
        try:
            allowed = self._allowances.of(call.top_session)
            found = self._policy.assess(
                call,
                opened=allowed.paths,
                rules=allowed.rules,
                cleared=partial(self._allowances.is_cleared, call.top_session),
                protection=self._needs.protection(call),
            )
            case = _case(call, found)
            if found.verdict == "deny" or not call.in_reins_mode:
                return case
            case = _within_users_limits(case, self._needs.objection(call.top_session, found.effects))
        except Problem as problem:
            notice = Text("review.narrowed", problem=problem.text) if call.in_reins_mode else problem.text
            tell(self._link, notice, "fail")
            return _narrowed(_case(call, found or self._policy.assess(call)), problem)
        if self._audit.fault and not _only_looks(case):
            self._audit.flush()
            if fault := self._audit.fault:
                return _narrowed(case, fault)
        return case

    def _decide(self, case: Case, cost: Cost) -> Outcome:
        found = case.found
        if found.verdict == "deny":
            return Outcome(False, "guard" if found.hard else "rules")
        outcome = self.deciders.decide(case, cost)
        if outcome.allowed:
            self._policy.note_approval(case.call, found)
        if outcome.allowed and found.code and not outcome.holds_once:
            with suppress(Problem):  # The code is then reviewed again.
                self._allowances.clear(case.call.top_session, (code.digest for code in found.code))
        return outcome

    def _prepared(self, case: Case, outcome: Outcome, prepare: Prepare) -> Outcome:
        if not outcome.allowed:
            return outcome
        found = case.found
        cleared = Cleared(
            call=case.call,
            effects=found.effects,
            read_only=found.read_only or found.rule == "session-tool",
            approved=outcome.by in ("model", "user"),
            contained=found.contained,
            needs=found.needs,
        )
        try:
            if cleared.approved and found.opens_folder:
                session = case.call.top_session
                self._allowances.note_folder(session, self._needs.open_folder(session, found.opens_folder))
            prepare(cleared)
        except Problem as problem:
            tell(self._link, problem.text, "fail")
            return Outcome(False, "nobody", (*outcome.notes, problem.text), "unprepared")
        return outcome

    def _refusal(self, case: Case, outcome: Outcome) -> Decision:
        if outcome.undecided == "unprepared":
            reason = outcome.notes[-1]
        else:
            advice = Text("review.no_way_round") if outcome.by in ("model", "user") else None
            reason = joined(*case.concerns[:5], *case.listeners, *outcome.notes, case.found.hint or advice)
        language = self._needs.language(case.call.top_session)
        return Decision(allow=False, code=case.found.rule, reason=reason.render(language))

    def _aside_parent(self, call: Call) -> str | None:
        with suppress(Problem):  # `assess` meets the same fault, and narrows.
            return self._needs.aside_parent(call.top_session)
        return None

    def _check_aside(self, call: Call, prepare: Prepare, began: float) -> Decision:
        """In every mode, with no allowance, reviewer or question."""
        protection = UNPROTECTED
        with suppress(Problem):
            protection = self._needs.protection(call)._replace(is_contained=lambda: False)
        found = self._policy.assess(call, protection=protection)
        case, decision = _case(call, found), self._needs.decide_aside(call, found)
        if not decision.allow:
            self._audit.record(
                Decided(call, decision.code, Text("review.aside"), Outcome(False, "rules"), began, time.time())
            )
            return decision
        with suppress(Problem):
            case = _within_users_limits(case, self._needs.objection(call.top_session, found.effects))
        outcome = self._prepared(case, Outcome(case.found.verdict == "allow", "rules"), prepare)
        self._audit.record(Decided(call, case.found.rule, case.found.reason, outcome, began, time.time()))
        return decision if outcome.allowed else self._refusal(case, outcome)


def _case(call: Call, found: Assessment) -> Case:
    concerns = [from_workspace(concern.reason, call.workspace) for concern in found.concerns] or [found.reason]
    if found.opens_folder and found.verdict == "review":
        concerns.append(Text("review.opens_folder", folder=found.opens_folder))
    return Case(call, found, concerns)


def _within_users_limits(case: Case, standing_rule: str | None) -> Case:
    call = case.call
    if standing_rule:
        case = _sent_on(case, "standing-rule", Text("review.standing_rule", rule=standing_rule))
        case = structs.replace(case, standing_rule=standing_rule)
    if call.escalation and (call.preset != PRESET or call.sandbox == "read-only"):
        case = _sent_on(case, "users-sandbox", Text("review.users_sandbox", mode=call.sandbox or "?"))
    return case


def _sent_on(case: Case, rule: Reason, why: Text) -> Case:
    """To review, for one more reason. No allow rule would answer it."""
    found = case.found
    concerns = (why, *case.concerns) if found.verdict == "review" else (why,)
    user_only = found.user_only or REASONS[rule].approver == "user"
    found = structs.replace(
        found, verdict="review", rule=rule, reason=joined(*concerns[:2]), hint=None, user_only=user_only, kind=()
    )
    return structs.replace(case, found=found, concerns=concerns)


def _only_looks(case: Case) -> bool:
    """Plain reads, and tools that touch nothing, such as the one with which the agent asks the user."""
    found = case.found
    idle = (effect.kind in ("read", "search") or (effect.kind == "run" and not effect.argv) for effect in found.effects)
    return found.verdict == "allow" and not case.call.escalation and (found.read_only or all(idle))


def _narrowed(case: Case, problem: Problem) -> Case:
    """Without our state the user's rules are unknown and nothing is recorded, so only the user can approve a change."""
    if case.found.verdict == "deny" or _only_looks(case):
        return case
    return _sent_on(case, "state-unusable", Text("review.narrowed", problem=problem.text))
