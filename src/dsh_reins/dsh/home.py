"""Where things are in a DSH home."""

import os
from pathlib import Path
from typing import NamedTuple

from dsh_reins.errors import BadInput


class Home(NamedTuple):
    path: Path

    @classmethod
    def find(cls, given: str | os.PathLike[str] | None = None) -> "Home":
        chosen = given or os.environ.get("DSH_HOME", "").strip() or "~/.dsh"
        return cls(Path(os.path.abspath(os.path.expanduser(chosen))))

    @property
    def reins(self) -> Path:
        """Our own folder. Create it with `files.private_dir`."""
        return self.path / "reins"

    @property
    def sessions(self) -> Path:
        return self.path / "sessions"

    @property
    def profiles(self) -> Path:
        return self.path / "profiles"

    def profile(self, name: str) -> Path:
        if name in ("", ".", "..", "node_modules") or any(char in name for char in "/\\:"):
            raise BadInput("base.bad_profile", name=name)
        return self.profiles / name
