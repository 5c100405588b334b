"""Asking the user about a tool call, through DSH's own approval card."""

from typing import Literal

from msgspec import Struct

from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.host import HostError, Link
from dsh_reins.locale import Text

Answer = Literal["allowed-once", "rejected", "cancelled", "unavailable", "unanswered"]


class _Asked(Struct):
    answer: Answer


def ask_user(link: Link, call: Call, reason: Text, timeout: float) -> Answer:
    """DSH asks only during a turn. The card is taken down when the time runs out."""
    if not call.can_ask:
        return "unavailable"
    try:
        about = {"session": call.session, "tool": call.tool, "callId": call.call_id, "reason": reason}
        return link.call("approval.ask", about, _Asked, timeout).answer
    except HostError as error:
        return "unanswered" if error.kind == "timeout" else "unavailable"
