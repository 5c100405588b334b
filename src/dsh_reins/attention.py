"""Something that needs the user. Each capability lists its own; the Reins page and `reins status` show them all."""

from typing import Literal

from msgspec import Struct

from dsh_reins.locale import Text

Kind = Literal["question", "refused", "loop", "limit", "error", "interrupted", "changes", "plugin"]


class Action(Struct, frozen=True):
    label: Text
    route: str
    """The `@page` route that its button calls."""
    params: dict[str, object] = {}
    command: str = ""
    """The words after `reins` that do the same in a terminal, if any do."""


class Item(Struct, frozen=True, kw_only=True):
    id: str
    """The same for as long as the matter is, across restarts. Start it with the capability's name."""
    kind: Kind
    session: str = ""
    """A top-level session. Every item that has one also offers to open it."""
    time: float
    """Seconds since the epoch."""
    text: Text
    actions: tuple[Action, ...] = ()
