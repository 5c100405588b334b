"""Whether this user can write a home, and why not: the error of a failed write names neither the cause nor the cure."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from dsh_reins.dsh.home import Home
from dsh_reins.errors import Refused
from dsh_reins.locale import Text
from dsh_reins.setup.bundles import OWN_FOLDER, REINS, WEBFIX

if sys.platform != "win32":
    import pwd


def require_writable(home: Home, profile: str) -> None:
    _require_folder(home)
    for path, needed in _needs(home, profile):
        if os.path.exists(path) and not os.access(path, needed):
            raise _why_not(home, path)


def written_for_another(home: Home) -> Text | None:
    """A warning for root, whose files in another user's home will lock that user out."""
    if sys.platform == "win32" or os.geteuid() != 0:
        return None
    owner = _nearest(home.path).stat().st_uid
    if owner == 0:
        return None
    return Text("setup.as_root", path=home.path, owner=_user(owner), command=_chown(home, owner))


def _require_folder(home: Home) -> None:
    """Node reads every path as UTF-8, so for any other name DSH would make a second, garbled folder."""
    try:
        os.fsencode(home.path).decode("utf-8")
    except UnicodeDecodeError as error:
        raise Refused("setup.home_not_utf8", path=home.path) from error
    for path in (home.path, *home.path.parents):
        if os.path.lexists(path) and not os.path.isdir(path):
            raise Refused("setup.home_no_folder", path=path)


def _needs(home: Home, profile: str) -> Iterator[tuple[Path, int]]:
    """Outer folders come first, so that the refusal names the one that matters."""
    folder = home.profile(profile)
    folders = [_nearest(home.path), home.reins, home.sessions, home.path / "storages", folder, folder / OWN_FOLDER]
    folders += [home.reins / "content", home.reins / "rules"]
    for path in (*folders, *REINS.copies(folder), *WEBFIX.copies(folder)):
        yield path, os.R_OK | os.W_OK | os.X_OK
    databases = (*home.reins.glob("state.db*"), *home.reins.glob("content/content.db*"))
    for path in (*databases, *home.reins.glob("*.lock"), folder / "cordis.yml"):
        yield path, os.R_OK | os.W_OK
    keys = (home.path / ".credentials.yaml", *home.path.glob("reins-*.key"))
    for path in (*keys, home.reins / "config.toml", *home.reins.glob("rules/*"), folder / "package.json"):
        yield path, os.R_OK


def _nearest(path: Path) -> Path:
    """The path itself, or the folder in which it would be made."""
    return next((each for each in (path, *path.parents) if os.path.exists(each)), path)


def _why_not(home: Home, path: Path) -> Refused:
    if sys.platform == "win32":
        return Refused("setup.home_unusable", path=path)
    if os.statvfs(path).f_flag & os.ST_RDONLY:
        return Refused("setup.read_only_disk", path=path)
    owner = path.stat().st_uid
    if owner != os.geteuid() and path.is_relative_to(home.path):
        return Refused("setup.not_yours", path=path, owner=_user(owner), command=_chown(home, os.geteuid()))
    return Refused("setup.home_unusable", path=path)


def _chown(home: Home, uid: int) -> str:
    return shlex.join(["sudo", "chown", "-R", _user(uid), str(home.path)])


def _user(uid: int) -> str:
    if sys.platform != "win32":
        with suppress(KeyError):
            return pwd.getpwuid(uid).pw_name
    return str(uid)
