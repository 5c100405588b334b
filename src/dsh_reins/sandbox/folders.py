"""The user's folders, beside the workspace, that a session may write."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from dsh_reins import secret
from dsh_reins.dsh.home import Home
from dsh_reins.errors import BadInput
from dsh_reins.lineage import Lineage
from dsh_reins.sandbox.settings import SandboxSettings
from dsh_reins.store import Schema, Store

SCHEMA = Schema(
    "sandbox", ("CREATE TABLE writable_folders (chain TEXT NOT NULL, path TEXT NOT NULL, UNIQUE (chain, path))",)
)


def inside(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def real(path: str) -> str:
    return os.path.realpath(os.path.expanduser(path))


class Folders:
    def __init__(self, home: Home, store: Store, lineage: Lineage, settings: Callable[[], SandboxSettings]) -> None:
        self._home = home
        self._store = store
        self._lineage = lineage
        self._settings = settings

    def of(self, session: str) -> tuple[str, ...]:
        """A stored folder that has since become a link is left out: it would open another place."""
        from_settings = [self._checked(real(path)) for path in self._settings().writable]
        added = [path for path in self.added(session) if real(path) == path]
        return tuple(dict.fromkeys([*from_settings, *added]))

    def added(self, session: str) -> list[str]:
        sql = "SELECT path FROM writable_folders WHERE chain = ? ORDER BY rowid"
        return [path for (path,) in self._store.read(SCHEMA, sql, (self._lineage.origin(session),))]

    def add(self, session: str, path: str) -> str:
        folder = self._checked(real(path))
        chain = self._lineage.origin(session)
        with self._store.write(SCHEMA) as db:
            db.execute("INSERT OR IGNORE INTO writable_folders VALUES (?, ?)", (chain, folder))
        return folder

    def remove(self, session: str, path: str | None) -> None:
        """With no path, all that were added."""
        added = self.added(session)
        gone = added if path is None else [real(path)]
        if not set(gone) <= set(added):
            raise BadInput("sandbox.not_added", path=path)
        chain = self._lineage.origin(session)
        with self._store.write(SCHEMA) as db:
            db.executemany("DELETE FROM writable_folders WHERE chain = ? AND path = ?", [(chain, one) for one in gone])

    def finish_deleting(self, session: str, folder: str) -> bool:
        """In the sandbox an added folder can be emptied but not removed. Gives whether that was left to us.

        One that has gone is forgotten, or the next plan would make it again.
        """
        if folder not in self.added(session):
            return False
        was_left = os.path.lexists(folder)
        with suppress(OSError):
            os.rmdir(folder)
        if os.path.lexists(folder):
            return False
        self.remove(session, folder)
        return was_left

    def _checked(self, folder: str) -> str:
        dsh_home = real(str(self._home.path))
        if inside(real("~"), folder) or inside(dsh_home, folder) or Path(folder).parent == Path(folder):
            raise BadInput("sandbox.folder_too_wide", path=folder)
        if inside(folder, dsh_home) or secret.in_credential_folder(Path(folder).as_posix()):
            raise BadInput("sandbox.folder_guarded", path=folder)
        if os.path.exists(folder) and not os.path.isdir(folder):
            raise BadInput("sandbox.no_folder", path=folder)
        return folder
