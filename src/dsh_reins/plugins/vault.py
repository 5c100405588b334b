"""The content of snapshots: stored once, compressed, and sealed with libsodium's secret box.

A profile's files can hold secrets that no pattern would find, and a rollback needs their exact bytes, so everything
is sealed and nothing is redacted. The key lies beside DSH's own credentials, outside the folder of our state.
"""

import hmac
import os
from collections.abc import Collection
from pathlib import Path

import zstandard
from nacl.exceptions import CryptoError
from nacl.secret import SecretBox

from dsh_reins.errors import Refused
from dsh_reins.files import patiently, private_dir, write_atomic
from dsh_reins.plugins import layout, mend

_HALF = SecretBox.KEY_SIZE
"""One half of the key file seals content, and the other names it."""
_ID_DIGITS = 12


class Vault:
    """Use it under the snapshots' lock. A key that is lost is replaced: only what it sealed goes with it."""

    def __init__(self, folder: Path, key_file: Path) -> None:
        key = key_file.read_bytes() if key_file.exists() else None
        if key is None:
            write_atomic(key_file, key := os.urandom(2 * _HALF))
        elif len(key) != 2 * _HALF:
            mend.replace(key_file, key := os.urandom(2 * _HALF))
        self._box = SecretBox(key[:_HALF])
        self._naming = key[_HALF:]
        self.key_id = self.name_of(b"")[:_ID_DIGITS]
        self._folder = private_dir(private_dir(folder) / self.key_id)

    def name_of(self, data: bytes) -> str:
        """A plain hash would let a short password be guessed from the name."""
        return hmac.digest(self._naming, data, "sha256").hex()

    def names(self) -> set[str]:
        return set(os.listdir(self._folder))

    def put(self, data: bytes) -> str:
        name = self.name_of(data)
        if not (path := self._folder / name).exists():
            incoming = self._folder / "incoming"
            incoming.write_bytes(self._box.encrypt(zstandard.compress(data, 1)))
            patiently(lambda: incoming.replace(path))
        return name

    def get(self, name: str) -> bytes:
        try:
            return zstandard.decompress(self._box.decrypt((self._folder / name).read_bytes()))
        except (FileNotFoundError, CryptoError) as error:
            (self._folder / name).unlink(missing_ok=True)  # The next snapshot of that content then stores it afresh.
            raise Refused("plugins.snapshot_damaged", error=error) from error

    def keep_only(self, held: Collection[str], key_ids: Collection[str]) -> None:
        """What another key sealed cannot be told apart, so it stays or goes as a whole."""
        for folder in self._folder.parent.iterdir():
            if folder != self._folder and folder.name not in key_ids:
                layout.delete(folder)
        for name in self.names().difference(held):
            (self._folder / name).unlink()
