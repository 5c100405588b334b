"""Who decides a case: an approval given earlier, then the model reviewer, then the user."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from dsh_reins.attention import Item
from dsh_reins.dsh.host import Link, publish, tell
from dsh_reins.dsh.host.approval import Answer, ask_user
from dsh_reins.dsh.host.model import Cost
from dsh_reins.dsh.host.review import recent
from dsh_reins.dsh.logs import UserMessage
from dsh_reins.errors import Cancelled, Problem
from dsh_reins.locale import Language, Text
from dsh_reins.review.approvals import Question
from dsh_reins.review.audit.record import Outcome
from dsh_reins.review.case import Case
from dsh_reins.review.model.answers import SHORT_REPLY, Answers
from dsh_reins.review.model.context import Background
from dsh_reins.review.model.reviewer import Reviewer
from dsh_reins.review.model.timeline import RECENT_CALLS, REVIEWED_CALLS, past_steps
from dsh_reins.review.service import Review
from dsh_reins.review.settings import ReviewerSettings
from dsh_reins.review.wording import bulleted, joined

REFUSALS_IN_A_ROW = 3
_STOPPED = Outcome(False, "nobody", (Text("review.cancelled"),), "stopped")


class Presence(NamedTuple):
    """What unattended runs know of the user, and learn from our questions."""

    is_away: Callable[[str], bool]
    went_unanswered: Callable[[str], None]
    answered: Callable[[], None]
    announce: Callable[[Item], None]


class Sources(NamedTuple):
    """Where the deciders get what they need. Sessions are top-level ones."""

    settings: Callable[[], ReviewerSettings]
    language: Callable[[str], Language]
    user_messages: Callable[[str], Sequence[UserMessage]]
    standing_rules: Callable[[str], Sequence[str]]
    facts: Callable[[Case], Mapping[str, object]]
    presence: Presence


class Deciders:
    def __init__(self, review: Review, answers: Answers, link: Link, sources: Sources) -> None:
        self._review = review
        self._answers = answers
        self._link = link
        self._sources = sources
        self._reviewer = Reviewer(link, sources.language)
        self._refusals: Counter[str] = Counter()

    def decide(self, case: Case, cost: Cost) -> Outcome:
        call = case.call
        if call.escalation and not call.can_ask and not case.connection:  # DSH would reject it whatever anyone said.
            return Outcome(False, "nobody", (Text("review.cannot_widen"),), "unavailable")
        fingerprint = case.fingerprint()
        try:
            with self._review.under_way(call, case.action, bulleted(case.concerns)):
                outcome = self._decide(case, fingerprint, cost)
        except Cancelled:
            outcome = _STOPPED
        if outcome.allowed:
            self._refusals.pop(call.top_session, None)
        if outcome.allowed or outcome.by == "user" or outcome is _STOPPED:
            with suppress(Problem):
                self._review.approvals.settle(call.top_session, fingerprint)
        publish(self._link, "attention")
        return outcome

    def _decide(self, case: Case, fingerprint: str, cost: Cost) -> Outcome:
        if given := self._given_later(case, fingerprint):
            return given
        advice = () if case.found.user_only else self._ask_model(case, cost)
        if given := self._given_later(case, fingerprint):  # While the reviewer was thinking.
            return given
        return advice if isinstance(advice, Outcome) else self._ask_user(case, fingerprint, advice)

    def _given_later(self, case: Case, fingerprint: str) -> Outcome | None:
        with suppress(Problem):  # The user is then asked again.
            if self._review.approvals.take(case.call.top_session, fingerprint):
                return Outcome(True, "user", (Text("review.given_later"),), holds_once=True)
        return None

    def _ask_model(self, case: Case, cost: Cost) -> Outcome | tuple[Text, ...]:
        """The outcome, or what to tell the user in passing the question on."""
        session = case.call.top_session
        try:
            settings = self._sources.settings()
            if not settings.enabled:
                return ()
            opinion = self._reviewer.judge(case, self._background(case), settings, cost)
        except Problem as problem:
            if problem.code != "review.too_large":
                self._review.outage = problem
            return (Text("review.no_opinion", problem=problem.reason),)
        self._review.outage = None
        said = Text(f"review.model_{opinion.verdict}", reason=_sentence(opinion.reason))
        if opinion.verdict == "allow":
            return Outcome(True, "model", (said,))
        if opinion.verdict == "ask":
            return (said,)
        self._refusals[session] += 1
        if self._refusals[session] >= REFUSALS_IN_A_ROW and case.call.can_ask:
            return said, Text("review.refusals_running", count=self._refusals[session])
        return Outcome(False, "model", (said,))

    def _background(self, case: Case) -> Background:
        call, session = case.call, case.call.top_session
        audited = self._review.notable(session, REVIEWED_CALLS)
        ids = [entry.detail.call_id for entry in audited if entry.allowed and entry.detail.caller == call.session]
        lately = recent(self._link, call, RECENT_CALLS + 1, ids, SHORT_REPLY)
        return Background(
            said=self._answers.among(self._sources.user_messages(session), session, lately.dialogue),
            calls=past_steps(lately, audited, call.call_id),
            rules=self._sources.standing_rules(session),
            instructions=lately.instructions,
            facts=self._sources.facts(case),
        )

    def _ask_user(self, case: Case, fingerprint: str, notes: tuple[Text, ...]) -> Outcome:
        call, presence = case.call, self._sources.presence
        widening = [Text("review.widens", mode=call.escalation)] if call.escalation and not case.connection else []
        reason = bulleted([*case.concerns, *widening, *case.listeners], after=joined(*notes) if notes else None)
        seconds = self._patience()
        is_away = call.can_ask and presence.is_away(call.top_session)
        waits = call.can_ask and not is_away
        approval = None
        with suppress(Problem):  # It is still asked; it just cannot be answered later.
            question = Question(call.top_session, time.time(), call.tool, case.action, reason.both())
            approval = self._review.approvals.ask(fingerprint, question, seconds if waits else 0)
            if waits:
                presence.announce(approval.item())
                publish(self._link, "attention")
                publish(self._link, "review")
        answer: Answer = "unanswered" if is_away else ask_user(self._link, call, reason, seconds)
        if call.can_ask:
            self._refusals.pop(call.top_session, None)
        if answer == "cancelled":
            return _STOPPED
        if answer in ("allowed-once", "rejected"):
            presence.answered()
            return Outcome(answer == "allowed-once", "user", (*notes, Text(f"review.{answer}")))
        if approval:
            with suppress(Problem):
                self._review.approvals.mark(approval.id, "missed")
        if answer == "unavailable":
            why = Text("review.subagent" if call.ancestors else "review.unavailable")
            return Outcome(False, "nobody", (*notes, why), "unavailable")
        if waits:
            presence.went_unanswered(call.top_session)
            tell(self._link, Text("review.missed", tool=call.tool, reason=case.found.reason))
        return Outcome(
            False, "nobody", (*notes, Text("review.unanswered" if waits else "review.away", seconds=seconds))
        )

    def _patience(self) -> float:
        try:
            return self._sources.settings().question_seconds
        except Problem:
            return ReviewerSettings().question_seconds


def _sentence(reason: str) -> str:
    return reason if reason.endswith(tuple(".!?。！？…")) else f"{reason or '-'}."
