"""Unattended runs as the rest of Reins uses them."""

from dsh_reins.attention import Item


class Unattended:
    def is_away(self, session: str) -> bool:
        """Whether a question has gone unanswered, with no sign of the user since."""
        return False

    def went_unanswered(self, session: str) -> None:
        """A question to the user has run out of time."""

    def announce(self, item: Item) -> None:
        """Notify the user, once for each id. It returns at once."""
