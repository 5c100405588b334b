"""The sandbox as the rest of Reins uses it."""

from dsh_reins.dsh.calls import Call


class Sandbox:
    def holds(self, call: Call) -> bool:
        """Whether the tight sandbox will confine this call."""
        return False

    def writable_folders(self, call: Call) -> tuple[str, ...]:
        """The user's folders, beside the workspace, that the call may write."""
        return ()
