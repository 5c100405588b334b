"""How much of a folder may be kept."""

import os
import shutil
import stat
from collections import Counter
from collections.abc import Container
from contextlib import suppress
from itertools import accumulate

from dsh_reins.checkpoints.rebuildable import evidence
from dsh_reins.checkpoints.settings import CheckpointSettings
from dsh_reins.files import is_link
from dsh_reins.vault import Vault

MB = 1 << 20
_DISK_RESERVE = 1024 * MB
_RESERVED_SHARE = 20


def room(vault: Vault, settings: CheckpointSettings) -> int:
    """The bytes that may still be stored. A gigabyte of the disk stays free, or a twentieth of a small one."""
    disk = shutil.disk_usage(vault.folder)
    free = disk.free - min(_DISK_RESERVE, disk.total // _RESERVED_SHARE)
    return min(free, settings.store_mb * MB - vault.size())


class Survey:
    """Measures a folder before anything of it is stored, so that a home folder costs no space."""

    def __init__(self, root: bytes, hidden: Container[bytes], settings: CheckpointSettings) -> None:
        self._todo, self._hidden, self._settings = [root], hidden, settings
        self._entries = 0
        self._sizes = Counter[int]()
        """The bytes in the files whose sizes have that many bits."""

    @property
    def crowded(self) -> bool:
        return self._entries > self._settings.workspace_files

    @property
    def finished(self) -> bool:
        return self.crowded or not self._todo

    def largest_file(self) -> int:
        """Files up to this size fit the workspace's limit together."""
        bits = sorted(self._sizes)
        for each, total in zip(bits, accumulate(map(self._sizes.__getitem__, bits)), strict=True):
            if total > self._settings.workspace_mb * MB:
                return (1 << each - 1) - 1
        return self._settings.file_mb * MB

    def advance(self) -> None:
        """Measure one more folder."""
        folder, largest = self._todo.pop(), self._settings.file_mb * MB
        with suppress(OSError):
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
            if self._entries and evidence(folder, entries):
                return
            self._entries += len(entries)
            for entry in entries.values():
                try:
                    found = entry.stat(follow_symlinks=False)
                except OSError:
                    continue
                if stat.S_ISDIR(found.st_mode):
                    if not is_link(found) and entry.path not in self._hidden:
                        self._todo.append(entry.path)
                elif found.st_size <= largest:
                    self._sizes[found.st_size.bit_length()] += found.st_size
