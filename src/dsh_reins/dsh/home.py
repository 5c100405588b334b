"""Where things are in a DSH home."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from dsh_reins.errors import BadInput


class Home(NamedTuple):
    path: Path

    @classmethod
    def find(cls, given: str | os.PathLike[str] | None = None) -> "Home":
        named = given or os.environ.get("DSH_HOME", "").strip() or "~/.dsh"
        return cls(Path(os.path.abspath(os.path.expanduser(named))))

    @property
    def reins(self) -> Path:
        """Our own folder. Create it with `files.private_dir`."""
        return self.path / "reins"

    @property
    def sessions(self) -> Path:
        """DSH spends five characters of a folder's name on each Chinese one, so a log's path can pass Windows' 260."""
        if sys.platform == "win32" and self.path.drive[1:] == ":":
            return Path(rf"\\?\{self.path}", "sessions")
        return self.path / "sessions"

    @property
    def profiles(self) -> Path:
        return self.path / "profiles"

    def profile(self, name: str) -> Path:
        if name in ("", ".", "..", "node_modules") or any(char in name for char in "/\\:"):
            raise BadInput("base.bad_profile", name=name)
        return self.profiles / name
