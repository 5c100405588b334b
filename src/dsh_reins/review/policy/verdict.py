"""From a trace to an assessment: gather the objections, drop those that are answered, and report the gravest."""

from collections.abc import Callable, Iterator, Sequence

from dsh_reins.locale import Text
from dsh_reins.review.policy import file_access, guard, user_rules
from dsh_reins.review.policy.assessment import Assessment
from dsh_reins.review.policy.settings import Rule
from dsh_reins.review.trace import Concern, Trace
from dsh_reins.review.values import shown, words

_GRAVEST_FIRST = {
    rule: rank
    for rank, rule in enumerate(
        (
            *("changes-reins", "wide-search", "destroys-outside", "empty-variable", "too-large"),
            *(
                "dsh-settings",
                "dsh-access",
                "secret",
                "privilege",
                "force-push",
                "publish",
                "loses-work",
                "plants",
                "rewrites-history",
            ),
            *("outside", "link", "remote", "signal", "risky-script", "screened-code", "unseen-code", "system"),
            *(
                "large",
                "private",
                "skips-hooks",
                "device",
                "dsh-home",
                "wide-read",
                "network",
                "environment",
                "other-project",
                "schedule",
            ),
            *("mcp-tool", "unknown-tool", "bad-arguments", "terminal", "not-understood", "unknown-program"),
            *("unknown-path", "unknown-argument", "outside-argument", "project-code"),
        )
    )
}
_USER_ONLY = words("dsh-settings dsh-access")
_KINDS = words(
    "publish remote signal risky-script system network other-project schedule mcp-tool unknown-tool unknown-program"
    " unknown-argument outside-argument project-code rewrites-history"
)
"""What a user's allow rule answers. It says nothing of the files that a command names, or of code that it is given."""
_IF_SPELLED_OUT = words("force-push loses-work skips-hooks")
_PROJECT_KNOWS = words("unknown-program unknown-argument outside-argument environment empty-variable")
"""In a committed script these are the project's own business, and only mean that we know less than it does."""
_MAX_SUBJECT = 160

Cleared = Callable[[str], bool]
"""Whether the code with this digest was approved."""


def none_cleared(digest: str) -> bool:
    return False


def _objections(trace: Trace) -> Iterator[Concern]:
    for concern in trace.concerns:
        if concern.rule != "git-change" and not (concern.rule == "project-code" and trace.confined):
            yield concern
    for access in dict.fromkeys(trace.accesses):
        if refused := guard.refusal(trace.place, access):
            subject = access.if_empty if refused == "empty-variable" else access.path
            yield Concern(refused, subject, access.argv, access.source)
        if rule := file_access.objection(trace, access):
            yield Concern(rule, access.path, access.argv, access.source)


def _is_answered(trace: Trace, concern: Concern, tool: str, rules: Sequence[Rule], cleared: Cleared) -> bool:
    rule, source = concern.rule, concern.source
    is_the_projects = rule in _PROJECT_KNOWS and source.path and trace.facts.live and not trace.is_fresh(source.path)
    if is_the_projects and (trace.confined or rule in guard.HARD):
        return True
    if rule in guard.HARD or rule in _USER_ONLY:
        return False
    # A project's own deploy script is reviewed each time, and so is any code that would leave the sandbox.
    if (
        source.code
        and cleared(source.code.digest)
        and trace.confined
        and (not source.path or trace.is_fresh(source.path))
    ):
        return True
    if rule == "unknown-argument" and any("…" in word for word in concern.argv):
        return False
    for each in rules:
        if each.verdict != "allow":
            continue
        if rule in ("mcp-tool", "unknown-tool", "schedule", "network") and not concern.argv:
            if user_rules.matches_tool(each, tool):
                return True
        elif trace.confined or each.unconfined:
            spelled_out = rule in _IF_SPELLED_OUT and user_rules.split(each.command) == concern.argv
            callers = (concern.argv, *(() if source.path and trace.is_fresh(source.path) else source.callers))
            if spelled_out or (rule in _KINDS and any(user_rules.matches_command(each, argv) for argv in callers)):
                return True
    return False


def _kind(trace: Trace, tool: str, concerns: Sequence[Concern]) -> tuple[Rule, ...]:
    proposed = []
    for concern in concerns:
        if concern.rule not in _KINDS - {"signal", "unknown-argument"}:
            return ()
        if concern.rule in ("mcp-tool", "unknown-tool", "schedule"):
            rule = Rule("allow", tool=tool) if "*" not in tool else None
        else:
            rule = user_rules.propose(concern.argv, unconfined=not trace.confined)
        if rule is None:
            return ()
        proposed.append(rule)
    return tuple(dict.fromkeys(proposed))


def _subject(text: str) -> str:
    if len(text) <= _MAX_SUBJECT:
        return shown(text)
    from dsh_reins.redact import excerpt

    return excerpt(shown(text), _MAX_SUBJECT)


def decide(trace: Trace, tool: str, rules: Sequence[Rule] = (), cleared: Cleared = none_cleared) -> Assessment:
    raised = list(_objections(trace))
    left = [each for each in raised if not _is_answered(trace, each, tool, rules, cleared)]
    effects = tuple(dict.fromkeys(trace.effects))
    gravest = min(left, key=lambda each: _GRAVEST_FIRST[each.rule]) if left else None
    if gravest and gravest.rule in guard.HARD:
        subject = _subject(gravest.subject)
        reason, hint = (Text(f"policy.{gravest.rule}{part}", subject=subject) for part in ("", ".hint"))
        return Assessment("deny", gravest.rule, reason, hint, effects, hard=True)
    own = user_rules.strictest(rules, tool, trace.commands) if rules else None
    if own and (own.verdict == "deny" or not gravest):
        name = f"user-{own.verdict}"
        reason = Text(f"policy.{name}", subject=own.command or own.tool, reason=own.reason)
        return Assessment(
            own.verdict, name, reason, Text("policy.user-deny.hint") if name == "user-deny" else None, effects
        )
    if gravest:
        reason = Text(f"policy.{gravest.rule}", subject=_subject(gravest.subject))
        if gravest.source.path:
            reason = Text("policy.in_script", reason=reason, script=shown(gravest.source.path))
        codes = {each.source.code for each in left if each.source.code}
        return Assessment(
            "review",
            gravest.rule,
            reason,
            Text("policy.project-code.hint") if gravest.rule == "project-code" else None,
            effects,
            user_only=gravest.rule in _USER_ONLY,
            kind=() if own else _kind(trace, tool, left),
            code=tuple(sorted(codes, key=lambda code: code.origin)),
        )
    name = _allowed_as(trace, raised, rules, cleared)
    return Assessment("allow", name, Text(f"policy.{name}"), None, effects, read_only=name == "read-only")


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
