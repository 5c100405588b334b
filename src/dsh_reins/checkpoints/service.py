"""Checkpoints as the rest of Reins uses them."""

from collections.abc import Sequence

from dsh_reins.dsh.calls import Call
from dsh_reins.protection import FileFacts


class Checkpoints:
    def covers(self, call: Call) -> bool:
        """Whether a checkpoint holds all that the call can write."""
        return False

    def file_facts(self, call: Call, path: str) -> FileFacts:
        return FileFacts()

    def files_changed(self, sessions: Sequence[str]) -> dict[str, int]:
        """How many files each of these top-level sessions has changed."""
        return {}
