"""What the sandbox must give a call: the credentials that it needs, and perhaps one more folder to write."""

from collections.abc import Sequence

from msgspec.structs import replace

from dsh_reins.needs import Needs
from dsh_reins.review import paths
from dsh_reins.review.policy import user_rules
from dsh_reins.review.policy.settings import Rule
from dsh_reins.review.trace import Concern, Trace
from dsh_reins.review.values import UNKNOWN, words

_UNSEEN = words("project-code unknown-program screened-code unseen-code environment")
_READS_A_SECRET = words("secret private dsh-home dsh-access")


def needs_of(trace: Trace, concerns: Sequence[Concern]) -> Needs:
    named = (each.subject for each in concerns if each.rule in _READS_A_SECRET)
    reads = frozenset(path for path in named if paths.is_absolute(path) and UNKNOWN not in path)
    return replace(trace.needs, reads=reads) if reads else trace.needs


def beside_credentials(trace: Trace, rules: Sequence[Rule]) -> Concern | None:
    """Code that Reins cannot see, and that could use the credentials or the git settings that the call needs."""
    needs = trace.needs
    if not (needs.credentials or needs.git_settings):
        return None
    unseen = [each for each in trace.concerns if each.rule in _UNSEEN and not _is_vouched_for(each, rules)]
    if needs.credentials == {"registry"} and not needs.git_settings:
        # An install from a private registry cannot do without that login, whatever its packages run.
        installs = {each.argv for each in trace.effects if "install" in each.actions}
        unseen = [each for each in unseen if installs.isdisjoint((each.argv, *each.source.callers))]
    return next((replace(each, rule="shares-credentials") for each in unseen), None)


def _is_vouched_for(concern: Concern, rules: Sequence[Rule]) -> bool:
    commands = (concern.argv, *concern.source.callers)
    return any(
        rule.verdict == "allow" and user_rules.matches_command(rule, argv) for rule in rules for argv in commands
    )
