"""A call that the local rules did not settle, as the reviewer and the user are asked about it."""

import hashlib
from collections.abc import Sequence

import msgspec
from msgspec import Struct

from dsh_reins.dsh.calls import Call
from dsh_reins.locale import Text
from dsh_reins.review.audit.logged_calls import in_full
from dsh_reins.review.disk.named_files import digests
from dsh_reins.review.policy.assessment import Assessment

# The arguments in which the agent argues its case. In any other tool an argument so named is part of the action.
_PLEAS = {
    **dict.fromkeys(("bash", "pwsh", "run_code"), ("description", "justification")),
    **dict.fromkeys(("write", "edit", "str_replace_editor"), ("justification",)),
    "job_kill": ("reason",),
}


class Case(Struct, frozen=True):
    call: Call
    found: Assessment
    concerns: Sequence[Text] = ()
    """Every reason to look at it, the gravest first."""
    listeners: Sequence[Text] = ()
    """The servers that it would end."""
    standing_rule: str = ""
    """The user's rule that may forbid it."""
    connection: str = ""
    """Set when the question is not the call itself, but a host or a local service that its code tries to reach."""

    @property
    def action(self) -> str:
        """Redacted, for the user."""
        return self.connection or in_full(self.call.tool, self.call.arguments)

    def fingerprint(self) -> str:
        """The same only for the same call in the same place, with the same effects and the same code."""
        if self.connection:
            return self.connection
        call, found = self.call, self.found
        code = [each.digest for each in found.code]
        parts = (
            call.tool,
            without_pleas(call),
            call.cwd,
            found.effects,
            code,
            sorted(set(digests(call, found.effects))),
        )
        return hashlib.sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()


def without_pleas(call: Call) -> object:
    if not isinstance(call.arguments, dict):
        return call.arguments
    return {key: value for key, value in call.arguments.items() if key not in _PLEAS.get(call.tool, ())}
