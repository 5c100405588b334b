"""From the local rules' assessment of a call to the decision on it."""

from dsh_reins.dsh.calls import PRESET, Call, Decision
from dsh_reins.dsh.host import Link
from dsh_reins.dsh.host.approval import ask_user
from dsh_reins.review.local.service import Policy

QUESTION_SECONDS = 600


class Gate:
    def __init__(self, policy: Policy, link: Link) -> None:
        self._policy = policy
        self._link = link

    def check(self, call: Call) -> Decision:
        found = self._policy.assess(call)
        reason = " ".join(text.render("en") for text in (found.reason, found.hint) if text)
        if call.preset not in (PRESET, "") and not found.hard:
            return Decision(allow=True)
        if found.verdict == "allow":
            return Decision(allow=True)
        if found.verdict == "review" and ask_user(self._link, call, found.reason, QUESTION_SECONDS) == "allowed-once":
            return Decision(allow=True, grant=call.escalation)
        return Decision(allow=False, code=found.rule, reason=reason)
