"""From a trace and the disk's findings to an assessment: gather the objections, drop those that are answered, and
report the gravest. Nothing here looks at the disk."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from dsh_reins import locale
from dsh_reins.effects import Effect
from dsh_reins.locale import Text
from dsh_reins.needs import Needs
from dsh_reins.protection import UNPROTECTED, Protection
from dsh_reins.redact import excerpt
from dsh_reins.review.disk.survey import Findings
from dsh_reins.review.policy import containment, file_access, grants, guard, losses, user_rules
from dsh_reins.review.policy.assessment import Assessment, Objection
from dsh_reins.review.policy.settings import Rule
from dsh_reins.review.reasons import RANK, REASONS
from dsh_reins.review.trace import Concern, Trace
from dsh_reins.review.values import UNKNOWN, shown

_MAX_SUBJECT = 160
_MAX_SUBJECTS = 8

Cleared = Callable[[str], bool]
"""Whether the code with this digest was approved."""


def none_cleared(digest: str) -> bool:
    return False


class Leeway(NamedTuple):
    """What can settle an objection without a review."""

    rules: Sequence[Rule] = ()
    cleared: Cleared = none_cleared
    protection: Protection = UNPROTECTED


def decide(trace: Trace, findings: Findings, tool: str, leeway: Leeway) -> Assessment:
    raised = list(_objections(trace, findings))
    left = [each for each in raised if not _is_answered(trace, findings, each, tool, leeway)]
    effects = tuple(dict.fromkeys(trace.effects))
    if not (raised or leeway.rules or trace.needs.credentials or trace.needs.git_settings):  # As for most calls.
        return _allowed(_allowed_as(trace, raised, leeway), effects, trace.needs)
    if refusals := [each for each in left if REASONS[each.rule].approver == "nobody"]:
        return _refused(min(refusals, key=_rank), effects)
    strict_rule = user_rules.strictest(leeway.rules, tool, trace.commands)
    if strict_rule and strict_rule.verdict == "deny":
        return _by_users_rule(strict_rule, effects)

    needs = grants.needs_of(trace, left)
    exposed = grants.beside_credentials(trace, leeway.rules)
    if exposed and trace.confined and leeway.protection.is_tight():
        left.append(exposed)
    left.sort(key=_rank)
    decisive = _despite_containment(trace, left, leeway.protection)
    if decisive or (left and strict_rule):
        found = _reviewed(trace, tool, decisive or left, left, strict_rule)
        return replace(found, effects=effects, needs=needs, opens_folder=findings.other_folder)
    if left:
        # The sandbox judges each host itself, as no verdict has.
        needs = replace(needs, hosts=frozenset())
        return Assessment("allow", "contained", Text("policy.contained"), None, effects, contained=True, needs=needs)
    if strict_rule:
        return replace(_by_users_rule(strict_rule, effects), needs=needs)
    return _allowed(_allowed_as(trace, raised, leeway), effects, needs)


def _allowed(name: str, effects: tuple[Effect, ...], needs: Needs) -> Assessment:
    return Assessment("allow", name, Text(f"policy.{name}"), None, effects, read_only=name == "read-only", needs=needs)


def _despite_containment(trace: Trace, concerns: list[Concern], protection: Protection) -> list[Concern]:
    kept = [each for each in concerns if not containment.waives(trace, each)]
    return kept if len(kept) < len(concerns) and trace.confined and protection.is_contained() else concerns


def _rank(concern: Concern) -> int:
    return RANK[concern.rule]


def _objections(trace: Trace, findings: Findings) -> Iterator[Concern]:
    for concern in trace.concerns:
        if REASONS[concern.rule].approver != "unasked" and not (concern.rule == "project-code" and trace.confined):
            yield concern
    for access in dict.fromkeys(trace.accesses):
        if refused := guard.refusal(trace.place, access):
            subject = access.if_empty if refused == "empty-variable" else access.path
            yield Concern(refused, subject, access.argv, access.source)
        if reason := file_access.objection(trace, findings, access):
            subject = losses.subject(findings, access) if reason in ("loses-work", "may-overwrite") else access.path
            yield Concern(reason, subject, access.argv, access.source)


def _is_answered(trace: Trace, findings: Findings, concern: Concern, tool: str, leeway: Leeway) -> bool:
    row, source = REASONS[concern.rule], concern.source
    is_fresh = source.path in findings.fresh_scripts
    is_committed = bool(source.path) and findings.live and not is_fresh
    if row.project_knows and is_committed and (trace.confined or row.approver == "nobody"):
        return True
    if row.approver != "model":
        return False
    # A project's own deploy script is reviewed each time, and so is any code that would leave the sandbox.
    if source.code and trace.confined and (is_fresh or not source.path) and leeway.cleared(source.code.digest):
        return True
    callers = () if is_fresh else source.callers
    return any(user_rules.answers(rule, concern, tool, callers, confined=trace.confined) for rule in leeway.rules)


def _refused(concern: Concern, effects: tuple[Effect, ...]) -> Assessment:
    key, subject = REASONS[concern.rule].key, _shortened(concern.subject)
    reason, hint = Text(key, subject=subject), Text(f"{key}.hint", subject=subject)
    return Assessment("deny", concern.rule, reason, hint, effects, True, concerns=(Objection(concern.rule, reason),))


def _by_users_rule(rule: Rule, effects: tuple[Effect, ...]) -> Assessment:
    objection = _users_objection(rule)
    hint = Text("policy.user-deny.hint") if rule.verdict == "deny" else None
    return Assessment(rule.verdict, objection.rule, objection.reason, hint, effects, concerns=(objection,))


def _users_objection(rule: Rule) -> Objection:
    name = f"user-{rule.verdict}"
    return Objection(name, Text(f"policy.{name}", subject=rule.command or rule.tool, reason=rule.reason))


def _reviewed(
    trace: Trace,
    tool: str,
    decisive: Sequence[Concern],
    concerns: Sequence[Concern],
    strict_rule: Rule | None,
) -> Assessment:
    """`decisive` are those of the concerns that containment leaves. Both have the gravest first."""
    gravest, row = decisive[0], REASONS[decisive[0].rule]
    objections = _listed(concerns)
    offer: tuple[Rule, ...] = ()
    if strict_rule:
        objections += (_users_objection(strict_rule),)
    elif UNKNOWN not in trace.place.workspace:
        offer = user_rules.offer(tool, decisive, trace.place.workspace, unconfined=not trace.confined)
    codes = {each.source.code for each in concerns if each.source.code}
    return Assessment(
        "review",
        gravest.rule,
        _explained(gravest),
        Text(f"{row.key}.hint") if locale.has(f"{row.key}.hint") else None,
        user_only=row.approver == "user",
        kind=offer,
        code=tuple(sorted(codes, key=lambda code: code.origin)),
        concerns=objections,
        staged=frozenset(trace.staged),
        folder="" if UNKNOWN in gravest.cwd else gravest.cwd,
    )


def _listed(concerns: Sequence[Concern]) -> tuple[Objection, ...]:
    """Every reason is listed. Of many subjects for one reason, the first are named and the rest counted."""
    listed = []
    for rule, group in groupby(concerns, key=lambda each: each.rule):
        distinct = list({(each.subject, each.source.path): each for each in group}.values())
        listed += [Objection(rule, _explained(each)) for each in distinct[:_MAX_SUBJECTS]]
        if len(distinct) > _MAX_SUBJECTS:
            listed.append(Objection(rule, Text("policy.and_more", count=len(distinct) - _MAX_SUBJECTS)))
    return tuple(dict.fromkeys(listed))


def _explained(concern: Concern) -> Text:
    reason = Text(REASONS[concern.rule].key, subject=_shortened(concern.subject))
    if concern.source.path:
        return Text("policy.in_script", reason=reason, script=shown(concern.source.path))
    return reason


def _shortened(subject: str) -> str:
    return shown(subject) if len(subject) <= _MAX_SUBJECT else excerpt(shown(subject), _MAX_SUBJECT)


def _allowed_as(trace: Trace, raised: Sequence[Concern], leeway: Leeway) -> str:
    if any(each.source.code and leeway.cleared(each.source.code.digest) for each in raised):
        return "cleared-code"
    if leeway.rules and any(not each.source.path for each in raised):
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
