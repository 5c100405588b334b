"""What review reads of a live session. A session that DSH has not loaded gives nothing."""

from collections.abc import Collection

from msgspec import Struct

from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.events import Event
from dsh_reins.dsh.host import Link


class Recent(Struct, frozen=True, rename="camel"):
    instructions: tuple[str, ...] = ()
    """The project instructions that the agent was last given, such as AGENTS.md."""
    calls: tuple[Event, ...] = ()
    """The events of the latest calls, oldest first."""
    failed: frozenset[str] = frozenset()
    """The ids of those that were refused or ended in an error."""
    card_events: tuple[Event, ...] = ()
    """The top-level session's events that belong to question cards, oldest first."""


def recent(link: Link, call: Call, limit: int) -> Recent:
    return link.call("review.recent", {"session": call.session, "top": call.top_session, "limit": limit}, Recent)


def call_events(link: Link, session: str, ids: Collection[str]) -> list[Event]:
    """The events that began these calls, oldest first."""
    return link.call("review.calls", {"session": session, "ids": list(ids)}, list[Event])


def describe(link: Link, session: str, tool: str, arguments: object) -> Call:
    """The call as the gate would report it if the session made it now."""
    return link.call("review.describe", {"session": session, "tool": tool, "arguments": arguments}, Call)
