"""Whether the process that began a step or a turn still lives. Each holds a kernel lock, which a kill frees."""

import secrets
import time
from contextlib import suppress

import filelock

from dsh_reins.files import private_dir
from dsh_reins.vault import Vault

_SETTLED_SECONDS = 60


class Owners:
    def __init__(self, vault: Vault) -> None:
        self._vault, self._folder = vault, vault.folder / "owners"
        self._name = secrets.token_hex(8)
        self._held: filelock.BaseFileLock | None = None

    def me(self) -> str:
        if not self._held or not (self._folder / self._name).exists():
            lock = filelock.FileLock(private_dir(self._vault.private("owners")) / self._name, thread_local=False)
            with suppress(filelock.Timeout):  # Another of our threads has just taken it.
                lock.acquire(blocking=False)
                self._held = lock
        return self._name

    def is_me(self, owner: str) -> bool:
        return owner == self._name

    def lives(self, owner: str) -> bool:
        if self.is_me(owner):
            return True
        if not owner or not (path := self._folder / owner).exists():
            return False
        try:
            with filelock.FileLock(path, blocking=False):
                return False
        except filelock.Timeout:
            return True

    def tidy(self) -> None:
        for path in self._folder.glob("*"):
            with suppress(OSError):
                if path.stat().st_mtime < time.time() - _SETTLED_SECONDS and not self.lives(path.name):
                    path.unlink()
