"""From a trace and the disk's findings to an assessment: gather the objections, drop those that are answered, and
report the gravest. Nothing here looks at the disk."""

from collections.abc import Callable, Iterator, Sequence

from dsh_reins.effects import Effect
from dsh_reins.locale import Text
from dsh_reins.redact import excerpt
from dsh_reins.review.disk.survey import Findings
from dsh_reins.review.policy import file_access, guard, user_rules
from dsh_reins.review.policy.assessment import Assessment
from dsh_reins.review.policy.settings import Rule
from dsh_reins.review.reasons import RANK, REASONS
from dsh_reins.review.trace import Concern, Trace
from dsh_reins.review.values import shown

_MAX_SUBJECT = 160

Cleared = Callable[[str], bool]
"""Whether the code with this digest was approved."""


def none_cleared(digest: str) -> bool:
    return False


def decide(
    trace: Trace, findings: Findings, tool: str, rules: Sequence[Rule] = (), cleared: Cleared = none_cleared
) -> Assessment:
    raised = list(_objections(trace, findings))
    left = [each for each in raised if not _is_answered(trace, findings, each, tool, rules, cleared)]
    left.sort(key=lambda each: RANK[each.rule])
    effects = tuple(dict.fromkeys(trace.effects))
    if left and REASONS[left[0].rule].approver == "nobody":
        return _refused(left[0], effects)
    strict_rule = user_rules.strictest(rules, tool, trace.commands)
    if strict_rule and (strict_rule.verdict == "deny" or not left):
        return _by_users_rule(strict_rule, effects)
    if left:
        offer = () if strict_rule else user_rules.offer(tool, left, unconfined=not trace.confined)
        return _reviewed(left, effects, offer)
    name = _allowed_as(trace, raised, rules, cleared)
    return Assessment("allow", name, Text(f"policy.{name}"), None, effects, read_only=name == "read-only")


def _objections(trace: Trace, findings: Findings) -> Iterator[Concern]:
    for concern in trace.concerns:
        if REASONS[concern.rule].approver != "unasked" and not (concern.rule == "project-code" and trace.confined):
            yield concern
    for access in dict.fromkeys(trace.accesses):
        if refused := guard.refusal(trace.place, access):
            subject = access.if_empty if refused == "empty-variable" else access.path
            yield Concern(refused, subject, access.argv, access.source)
        if reason := file_access.objection(trace, findings, access):
            yield Concern(reason, access.path, access.argv, access.source)


def _is_answered(
    trace: Trace, findings: Findings, concern: Concern, tool: str, rules: Sequence[Rule], cleared: Cleared
) -> bool:
    row, source = REASONS[concern.rule], concern.source
    is_fresh = source.path in findings.fresh_scripts
    is_committed = bool(source.path) and findings.live and not is_fresh
    if row.project_knows and is_committed and (trace.confined or row.approver == "nobody"):
        return True
    if row.approver != "model":
        return False
    # A project's own deploy script is reviewed each time, and so is any code that would leave the sandbox.
    if source.code and trace.confined and (is_fresh or not source.path) and cleared(source.code.digest):
        return True
    callers = () if is_fresh else source.callers
    return any(user_rules.answers(rule, concern, tool, callers, confined=trace.confined) for rule in rules)


def _refused(concern: Concern, effects: tuple[Effect, ...]) -> Assessment:
    key, subject = REASONS[concern.rule].key, _shortened(concern.subject)
    reason, hint = Text(key, subject=subject), Text(f"{key}.hint", subject=subject)
    return Assessment("deny", concern.rule, reason, hint, effects, hard=True)


def _by_users_rule(rule: Rule, effects: tuple[Effect, ...]) -> Assessment:
    name = f"user-{rule.verdict}"
    reason = Text(f"policy.{name}", subject=rule.command or rule.tool, reason=rule.reason)
    hint = Text("policy.user-deny.hint") if rule.verdict == "deny" else None
    return Assessment(rule.verdict, name, reason, hint, effects)


def _reviewed(concerns: Sequence[Concern], effects: tuple[Effect, ...], offer: tuple[Rule, ...]) -> Assessment:
    """`concerns` has the gravest first."""
    gravest = concerns[0]
    codes = {each.source.code for each in concerns if each.source.code}
    return Assessment(
        "review",
        gravest.rule,
        _explained(gravest),
        Text("policy.project-code.hint") if gravest.rule == "project-code" else None,
        effects,
        user_only=REASONS[gravest.rule].approver == "user",
        kind=offer,
        code=tuple(sorted(codes, key=lambda code: code.origin)),
    )


def _explained(concern: Concern) -> Text:
    reason = Text(REASONS[concern.rule].key, subject=_shortened(concern.subject))
    if concern.source.path:
        return Text("policy.in_script", reason=reason, script=shown(concern.source.path))
    return reason


def _shortened(subject: str) -> str:
    return shown(subject) if len(subject) <= _MAX_SUBJECT else excerpt(shown(subject), _MAX_SUBJECT)


def _allowed_as(trace: Trace, raised: Sequence[Concern], rules: Sequence[Rule], cleared: Cleared) -> str:
    if any(each.source.code and cleared(each.source.code.digest) for each in raised):
        return "cleared-code"
    if rules and any(not each.source.path for each in raised):
        return "user-allow"
    if raised or any(each.rule == "project-code" for each in trace.concerns):
        return "project"
    if trace.concerns:
        return "local-git"
    kinds = {each.kind for each in trace.effects}
    if not kinds.isdisjoint(("write", "delete", "signal")):
        return "workspace-write"
    if "network" in kinds:
        return "query"
    return "session-tool" if trace.steers_session else "read-only"
