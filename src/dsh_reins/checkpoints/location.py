"""Where a kept folder lies, and how its paths map to places on the disk."""

import os
import sys

from dsh_reins.checkpoints import states
from dsh_reins.checkpoints.states import ROOT
from dsh_reins.vault import Vault

_KERNELS_OWN = ("/proc", "/sys", "/dev") if os.name == "posix" else ()


class Location:
    def __init__(self, root: str, vault: Vault) -> None:
        self.root = root
        self.part = b".git" if root.endswith(states.ONLY_GIT) else ROOT
        """Nothing outside it is kept."""
        base = os.path.normpath(os.fsencode(root))
        self._base = b"\\\\?\\" + base if sys.platform == "win32" and root[1:2] == ":" else base
        places = (vault.key_file.parent, vault.folder.parent, *_KERNELS_OWN)
        self.hidden = {path for place in places if (path := states.relative(root, os.path.realpath(place)))}
        """DSH's home and the kernel's folders, where they lie in this one."""

    def place(self, path: bytes) -> bytes:
        if sys.platform == "win32":
            path = path.replace(b"/", b"\\")
        return os.path.join(self._base, path) if path else self._base

    def absolute(self, path: bytes) -> str:
        return os.path.normpath(os.path.join(self.root, os.fsdecode(path)))

    def path_of(self, place: str) -> bytes | None:
        """None for a place that is not part of the folder."""
        path = states.relative(self.root, place)
        if path is None or any(states.is_within(path, each) for each in self.hidden):
            return None
        return path if states.is_within(path, self.part) else None

    def identity(self) -> object:
        """Changes when another folder takes the root's place, which no watch on the old one need report."""
        try:
            found = os.lstat(self._base)
        except OSError:
            return None
        return found.st_dev, found.st_ino
