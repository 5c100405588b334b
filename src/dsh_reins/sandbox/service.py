"""The sandbox as the rest of Reins uses it."""

from collections.abc import Callable

from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.home import Home
from dsh_reins.lineage import Lineage
from dsh_reins.sandbox.folders import Folders
from dsh_reins.sandbox.settings import SandboxSettings
from dsh_reins.store import Store


class Sandbox:
    def __init__(self, home: Home, store: Store, lineage: Lineage, settings: Callable[[], SandboxSettings]) -> None:
        self.folders = Folders(home, store, lineage, settings)

    def holds(self, call: Call) -> bool:
        """Whether the tight sandbox will confine this call."""
        return False

    def host_path(self, call: Call, path: str) -> str:
        """Where a path that the call names is on disk. Only a path in the session's own /tmp is elsewhere."""
        return path

    def writable_folders(self, call: Call) -> tuple[str, ...]:
        """The user's folders, beside the workspace, that the call may write. One may not exist yet."""
        return self.folders.of(call.top_session)

    def add_folder(self, session: str, path: str) -> str:
        """Raises BadInput for a folder that is too wide or guarded. Gives its real path."""
        return self.folders.add(session, path)

    def remove_folder(self, session: str, path: str | None = None) -> None:
        """With no path, all that were added for the session."""
        self.folders.remove(session, path)
