"""The folders that this process follows, and what they share."""

import os
import threading
from collections.abc import Callable

from cachetools import LRUCache

from dsh_reins.checkpoints.folder import Folder, Shared
from dsh_reins.checkpoints.glances import Glances
from dsh_reins.checkpoints.journal import Journal
from dsh_reins.checkpoints.owners import Owners
from dsh_reins.checkpoints.settings import CheckpointSettings
from dsh_reins.errors import BadInput
from dsh_reins.vault import Vault

_FOLLOWED = 16
"""Each takes one or two of the user's inotify instances, of which there are often only 128."""


class Folders:
    def __init__(self, vault: Vault, configured: Callable[[], CheckpointSettings]) -> None:
        self.vault, self.store = vault, vault.store
        self.journal = Journal(vault.store)
        self.owners = Owners(vault)
        self.configured = configured
        self.glances = Glances(self.journal)
        self.live: set[int] = set()
        self._followed = LRUCache[str, Folder](_FOLLOWED)
        self._lock = threading.Lock()

    def settings(self) -> CheckpointSettings:
        """Unusable settings are reported elsewhere, and are no reason to stop keeping files."""
        try:
            return self.configured()
        except BadInput:
            return CheckpointSettings()

    def at(self, root: str | bytes) -> Folder:
        """`root` has no links in it."""
        root = os.fsdecode(root)
        with self._lock:
            if root not in self._followed:
                self._followed[root] = Folder(
                    root, Shared(self.vault, self.journal, self.owners, self.settings, self.live, self.glances)
                )
            return self._followed[root]

    def close(self) -> None:
        for folder in self._followed.values():
            folder.close()
        self.store.close()
