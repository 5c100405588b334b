"""What review reads of a live session. A session that DSH has not loaded gives nothing."""

from collections.abc import Collection

from msgspec import Struct

from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.events import Event
from dsh_reins.dsh.host import Link


class Ending(Struct, frozen=True, rename="camel"):
    is_error: bool = False
    tail: str = ""
    """The end of the result, where DSH notes an exit code or a denial. It is never shown to a model."""


class Recent(Struct, frozen=True, rename="camel"):
    instructions: tuple[str, ...] = ()
    """The project instructions that the agent was last given, such as AGENTS.md."""
    calls: tuple[Event, ...] = ()
    """The events of the latest calls, oldest first."""
    endings: dict[str, Ending] = {}
    """By call id, for those calls and the others that were asked for."""
    dialogue: tuple[Event, ...] = ()
    """Of the top-level session, oldest first: question cards, and the agent's last words before each short message."""


def recent(link: Link, call: Call, limit: int, others: Collection[str], short_reply: int) -> Recent:
    sessions = {"session": call.session, "top": call.top_session}
    return link.call(
        "review.recent", {**sessions, "limit": limit, "others": list(others), "short": short_reply}, Recent
    )


def wake(link: Link, session: str, text: str) -> None:
    """Give the agent a note, and start a turn if it is idle."""
    link.call("review.wake", {"session": session, "text": text}, bool)


def call_events(link: Link, session: str, ids: Collection[str]) -> list[Event]:
    """The events that began these calls, oldest first."""
    return link.call("review.calls", {"session": session, "ids": list(ids)}, list[Event])


def describe(link: Link, session: str, tool: str, arguments: object) -> Call:
    """The call as the gate would report it if the session made it now."""
    return link.call("review.describe", {"session": session, "tool": tool, "arguments": arguments}, Call)
