"""What an aside may run."""

from dsh_reins.dsh.calls import Call, Decision
from dsh_reins.locale import Text

CODE = "aside-read-only"


def decide(call: Call, *, read_only: bool, verdict: str, reason: Text) -> Decision:
    """Allow only what the local rules allow and know to be a read. Nobody is asked, and nothing is granted."""
    if call.escalation:
        refusal = Text("aside.no_escalation")
    elif verdict == "deny":
        refusal = reason
    elif verdict != "allow" or not read_only or _in_background(call):
        refusal = Text("aside.not_a_read")
    else:
        return Decision(allow=True)
    return Decision(allow=False, code=CODE, reason=Text("aside.refusal", why=refusal).render("en"))


def _in_background(call: Call) -> bool:
    """A job would outlive the answer, with no place in the panel to see or stop it."""
    return isinstance(call.arguments, dict) and bool(call.arguments.get("run_in_background"))
