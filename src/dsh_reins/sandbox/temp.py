"""A session's own /tmp. On Linux, the sandbox shows this folder in place of the real one."""

import os
import re
import shutil
import stat
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from dsh_reins.sandbox.folders import inside
from dsh_reins.sandbox.state import short_hash

TMP = "/tmp"
_PREFIX = "dsh-reins-session-"
_DOORS = "dsh-reins-door-"
_KEPT_DAYS = 7
_NAMED = re.compile(r"""(?<![\w./~-])/tmp/[^\s"'`;:,|&<>()*?$\0]+""")
_MOST_NAMED = 32


class SessionTemp:
    """It lies in the real /tmp, so DSH's file tools may write there, and the system cleans it up as usual."""

    def __init__(self, home: Path, chain: str) -> None:
        self.folder = f"{TMP}/{_PREFIX}{short_hash(f'{home} {chain}')}"

    def prepare(self) -> None:
        """Raises OSError if the name is taken by something that is not ours alone."""
        with suppress(FileExistsError):
            os.mkdir(self.folder, 0o700)
        if not _is_ours(os.lstat(self.folder)):
            raise PermissionError(f"{self.folder} is not this user's folder")
        os.chmod(self.folder, 0o700)
        os.utime(self.folder)

    def host_path(self, path: str, shared: Iterable[str]) -> str:
        """Where a path is on disk. `shared` are the folders that the sandbox shows at their real place.

        A file of the real /tmp, such as one that the user made, shows through unless the session has its own.
        """
        path = os.path.normpath(path) if path.startswith(TMP) else path
        if not inside(path, TMP) or inside(path, self.folder) or any(inside(path, folder) for folder in shared):
            return path
        own = self.folder + path.removeprefix(TMP)
        if path != TMP and os.path.lexists(path) and _is_unused(own):
            return path
        return own

    def alias(self) -> None:
        """Let the folder's real path work inside the sandbox too, for a command that starts in it."""
        with suppress(FileExistsError):
            os.symlink(".", f"{self.folder}/{os.path.basename(self.folder)}")

    def lend(self, paths: Iterable[str]) -> list[str]:
        """Link these into the real /tmp, for a command that runs outside the sandbox. Gives the links."""
        links = []
        for name in {path.split("/")[2] for path in paths}:
            if os.path.lexists(own := f"{self.folder}/{name}"):
                with suppress(OSError):
                    os.symlink(own, f"{TMP}/{name}")
                    links.append(f"{TMP}/{name}")
        return links

    def take_back(self, links: Iterable[str]) -> None:
        for link in links:
            with suppress(OSError):
                if inside(os.readlink(link), self.folder):
                    os.unlink(link)


def _is_unused(path: str) -> bool:
    """Showing a real file in the sandbox leaves an empty mount point behind."""
    try:
        found = os.lstat(path)
        if stat.S_ISDIR(found.st_mode):
            with os.scandir(path) as entries:
                return all(_is_unused(entry.path) for entry in entries)
    except OSError:
        return True
    return not found.st_size


def _is_ours(found: os.stat_result) -> bool:
    return stat.S_ISDIR(found.st_mode) and found.st_uid == getattr(os, "geteuid", int)()


def sweep() -> None:
    """Remove the folders of sessions that have made no call for a week."""
    for folder in (*Path(TMP).glob(f"{_PREFIX}*"), *Path(TMP).glob(f"{_DOORS}*")):
        with suppress(OSError):
            found = folder.lstat()
            if _is_ours(found) and time.time() - found.st_mtime > _KEPT_DAYS * 86400:
                shutil.rmtree(folder, ignore_errors=True)


def named_in(text: str) -> list[str]:
    """The paths below /tmp that a command spells out."""
    paths = dict.fromkeys(map(os.path.normpath, _NAMED.findall(text)))
    ours = (f"{TMP}/{_PREFIX}", f"{TMP}/{_DOORS}")
    return [path for path in paths if path.startswith(f"{TMP}/") and not path.startswith(ours)][:_MOST_NAMED]
