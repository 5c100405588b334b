"""From the local rules' assessment of a call to the decision on it."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial, reduce
from typing import NamedTuple

from msgspec import structs

from dsh_reins.call_steps import Cleared
from dsh_reins.dsh.calls import PRESET, Call, Decision
from dsh_reins.dsh.host import Link, tell
from dsh_reins.dsh.host.approval import ask_user
from dsh_reins.dsh.host.review import recent
from dsh_reins.dsh.logs import UserMessage
from dsh_reins.effects import Effect
from dsh_reins.errors import Cancelled, Problem
from dsh_reins.locale import Language, Text
from dsh_reins.protection import Protection
from dsh_reins.review.allowances import Allowances
from dsh_reins.review.audit.record import Audit, Decided, Outcome
from dsh_reins.review.model.answers import Answers
from dsh_reins.review.model.context import RECENT_CALLS, Case
from dsh_reins.review.model.reviewer import Cost, Reviewer
from dsh_reins.review.policy.assessment import Assessment
from dsh_reins.review.policy.service import Policy
from dsh_reins.review.settings import ReviewerSettings

REFUSALS_RUNNING = 3


class GateNeeds(NamedTuple):
    """What review needs of the settings and the other capabilities. Sessions are top-level ones."""

    settings: Callable[[], ReviewerSettings]
    language: Callable[[], Language]
    user_messages: Callable[[str], Sequence[UserMessage]]
    standing_rules: Callable[[str], Sequence[str]]
    objection: Callable[[str, Sequence[Effect]], str | None]
    """The standing rule that these effects would break."""
    listeners_hit: Callable[[Sequence[Effect], str], Sequence[Text]]
    protection: Callable[[Call], Protection]
    aside_parent: Callable[[str], str | None]
    decide_aside: Callable[[Call, Assessment], Decision]


def under_review(call: Call) -> bool:
    """A mode that DSH would not name counts as ours."""
    return call.preset in (PRESET, "")


class Gate:
    def __init__(
        self, policy: Policy, allowances: Allowances, answers: Answers, audit: Audit, link: Link, around: GateNeeds
    ) -> None:
        self._answers = answers
        self._policy = policy
        self._allowances = allowances
        self._audit = audit
        self._link = link
        self._around = around
        self._reviewer = Reviewer(link, around.language)
        self._refusals: Counter[str] = Counter()
        self.outage: Problem | None = None
        """Why the latest review gave no opinion."""

    def check(self, call: Call, prepare: Callable[[Cleared], None] = lambda cleared: None) -> Decision:
        began, cost = time.time(), Cost()
        if call.aside or self._aside_parent(call):
            return self._check_aside(call, began, prepare)
        found = self.assess(call)
        if not found.hard and not under_review(call):
            return self._prepared(call, found, prepare) or Decision(allow=True)
        listeners = self._around.listeners_hit(found.effects, call.top_session) if found.verdict != "allow" else ()
        if found.verdict == "review":
            try:
                outcome = self._review(Case(call, found, listeners), cost)
            except Cancelled:
                outcome = Outcome(False, "nobody", (Text("review.cancelled"),))
        else:
            outcome = Outcome(found.verdict == "allow", "guard" if found.hard else "rules")
        self._audit.record(Decided(call, found, outcome, cost, began, time.time()))
        if outcome.allowed:
            return self._prepared(call, found, prepare) or Decision(allow=True, grant=call.escalation)
        advice = Text("review.no_way_round") if outcome.by in ("model", "user") else None
        reason = _joined(found.reason, *listeners, *outcome.notes, found.hint or advice)
        return Decision(allow=False, code=found.rule, reason=reason.render(self._around.language()))

    def assess(self, call: Call) -> Assessment:
        """The local verdict, with the session's allowances and standing rules. It asks nobody and records nothing."""
        found = None  # The local rules follow a terminal's state, so they must see each call exactly once.
        try:
            allowed = self._allowances.of(call.top_session)
            cleared = partial(self._allowances.is_cleared, call.top_session)
            found = self._policy.assess(
                call,
                opened=allowed.paths,
                rules=allowed.rules,
                cleared=cleared,
                protection=self._around.protection(call),
            )
            if found.verdict == "deny" or not under_review(call):
                return found
            found = _within_users_limits(call, found, self._around.objection(call.top_session, found.effects))
        except Problem as problem:
            notice = Text("review.narrowed", problem=problem.text) if under_review(call) else problem.text
            tell(self._link, notice, "fail")
            return _narrowed(call, found or self._policy.assess(call), problem)
        if self._audit.fault and not _only_looks(call, found):
            self._audit.flush()
            if fault := self._audit.fault:
                return _narrowed(call, found, fault)
        return found

    def _prepared(self, call: Call, found: Assessment, prepare: Callable[[Cleared], None]) -> Decision | None:
        """The refusal, if a step cannot make the call safe."""
        approved = under_review(call) and found.verdict == "review"
        try:
            prepare(Cleared(call, found.effects, found.read_only, approved, found.contained, found.needs))
        except Problem as problem:
            tell(self._link, problem.text, "fail")
            return Decision(allow=False, code=problem.code, reason=problem.text.render(self._around.language()))
        return None

    def _review(self, case: Case, cost: Cost) -> Outcome:
        call = case.call
        if call.escalation and not call.can_ask:  # DSH would reject it whatever anyone said.
            return Outcome(False, "nobody", (Text("review.cannot_widen"),))
        outcome = self._ask_user(case) if case.found.user_only else self._ask_model(case, cost)
        if outcome.allowed:
            self._refusals.pop(call.top_session, None)
            self._policy.approved(case.found)
            if case.found.code:
                with suppress(Problem):  # The code is then reviewed again.
                    self._allowances.clear(call.top_session, (code.digest for code in case.found.code))
        return outcome

    def _ask_model(self, case: Case, cost: Cost) -> Outcome:
        session = case.call.top_session
        try:
            settings = self._around.settings()
            if not settings.enabled:
                return self._ask_user(case)
            lately = recent(self._link, case.call, RECENT_CALLS + 1)
            case = structs.replace(
                case,
                messages=self._answers.among(self._around.user_messages(session), session, lately.card_events),
                rules=self._around.standing_rules(session),
                recent=lately,
            )
            opinion = self._reviewer.judge(case, settings, cost)
        except Problem as problem:
            if problem.code != "review.too_large":
                self.outage = problem
            return self._ask_user(case, Text("review.no_opinion", problem=problem.reason))
        self.outage = None
        said = Text(f"review.model_{opinion.verdict}", reason=_sentence(opinion.reason))
        if opinion.verdict == "allow":
            return Outcome(True, "model", (said,))
        if opinion.verdict == "ask":
            return self._ask_user(case, said)
        self._refusals[session] += 1
        if self._refusals[session] >= REFUSALS_RUNNING and case.call.can_ask:
            return self._ask_user(case, said, Text("review.refusals_running", count=self._refusals[session]))
        return Outcome(False, "model", (said,))

    def _ask_user(self, case: Case, *notes: Text) -> Outcome:
        call = case.call
        seconds = ReviewerSettings().question_seconds
        with suppress(Problem):
            seconds = self._around.settings().question_seconds
        widening = Text("review.widens", mode=call.escalation) if call.escalation else None
        question = _joined(case.found.reason, widening, *case.listeners, *notes)
        answer = ask_user(self._link, call, question, seconds)
        if call.can_ask:
            self._refusals.pop(call.top_session, None)
        if answer == "unanswered":
            tell(self._link, Text("review.missed", tool=call.tool, reason=case.found.reason))
        subagent = answer == "unavailable" and call.ancestors
        result = Text("review.subagent" if subagent else f"review.{answer}", seconds=seconds)
        by_user = answer in ("allowed-once", "rejected")
        return Outcome(answer == "allowed-once", "user" if by_user else "nobody", (*notes, result))

    def _aside_parent(self, call: Call) -> str | None:
        with suppress(Problem):  # `assess` meets the same fault, and narrows.
            return self._around.aside_parent(call.top_session)
        return None

    def _check_aside(self, call: Call, began: float, prepare: Callable[[Cleared], None]) -> Decision:
        """In every mode, with no allowance, reviewer or question."""
        found = self._policy.assess(call)
        decision = self._around.decide_aside(call, found)
        if not decision.allow:
            found = structs.replace(found, rule=decision.code, reason=Text("review.aside"))
        else:
            with suppress(Problem):
                if rule := self._around.objection(call.top_session, found.effects):
                    found = structs.replace(found, rule="standing-rule", reason=Text("review.standing_rule", rule=rule))
                    decision = Decision(
                        allow=False, code=found.rule, reason=found.reason.render(self._around.language())
                    )
        self._audit.record(Decided(call, found, Outcome(decision.allow, "rules"), Cost(), began, time.time()))
        return (decision.allow and self._prepared(call, found, prepare)) or decision


def _within_users_limits(call: Call, found: Assessment, broken_rule: str | None) -> Assessment:
    if broken_rule:
        found = _sent_on(found, "standing-rule", Text("review.standing_rule", rule=broken_rule), found.user_only)
    if call.escalation and (call.preset != PRESET or call.sandbox == "read-only"):
        found = _sent_on(found, "users-sandbox", Text("review.users_sandbox", mode=call.sandbox or "?"), True)
    return found


def _sent_on(found: Assessment, rule: str, why: Text, user_only: bool) -> Assessment:
    """To review, for one more reason. No allow rule would answer it."""
    reason = _joined(why, found.reason if found.verdict == "review" else None)
    return structs.replace(found, verdict="review", rule=rule, reason=reason, hint=None, user_only=user_only, kind=())


def _only_looks(call: Call, found: Assessment) -> bool:
    """Plain reads, and tools that touch nothing, such as the one with which the agent asks the user."""
    idle = (effect.kind in ("read", "search") or (effect.kind == "run" and not effect.argv) for effect in found.effects)
    return found.verdict == "allow" and not call.escalation and (found.read_only or all(idle))


def _narrowed(call: Call, found: Assessment, problem: Problem) -> Assessment:
    """Without our state the user's rules are unknown and nothing is recorded, so only the user can approve a change."""
    if found.verdict == "deny" or _only_looks(call, found):
        return found
    return _sent_on(found, "state-unusable", Text("review.narrowed", problem=problem.text), True)


def _sentence(reason: str) -> str:
    return reason if reason.endswith(tuple(".!?。！？…")) else f"{reason or '-'}."


def _joined(*texts: Text | None) -> Text:
    return reduce(lambda first, then: Text("base.with_hint", reason=first, hint=then), filter(None, texts))
