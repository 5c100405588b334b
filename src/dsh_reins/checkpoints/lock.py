"""One kept folder's lock, against the other threads and the other processes on this home."""

import hashlib
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import filelock

from dsh_reins.errors import Refused
from dsh_reins.files import private_dir
from dsh_reins.vault import Key, Vault

_POLL_SECONDS = 0.003


class FolderLock:
    def __init__(self, root: str, vault: Vault) -> None:
        self._root, self._vault = root, vault
        self._file = vault.folder / "locks" / hashlib.sha256(os.fsencode(root)).hexdigest()[:32]
        self._threads = threading.Lock()
        self._processes = filelock.FileLock(self._file, thread_local=False)

    @contextmanager
    def held(self, deadline: float) -> Iterator[Key]:
        """Gives the key to store under. An error of the system meanwhile becomes a refusal that names the folder."""
        if not self._threads.acquire(timeout=_left(deadline)):
            raise Refused("checkpoints.busy", folder=self._root)
        try:
            key = self._vault.key()
            private_dir(self._file.parent)
            with self._processes.acquire(timeout=_left(deadline), poll_interval=_POLL_SECONDS):
                yield key
        except filelock.Timeout:
            raise Refused("checkpoints.busy", folder=self._root) from None
        except OSError as error:
            raise Refused("checkpoints.failed", folder=self._root, error=error) from error
        finally:
            self._threads.release()


def _left(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0)
