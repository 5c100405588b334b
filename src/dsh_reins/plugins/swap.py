"""Changing a real profile in steps, after each of which it still starts.

Everything new is first written beside the profile's files. A bundle is off the list while its files change, whole
packages move by one rename each, and `package.json` changes last. Call these inside DSH's `writer_lock`.
"""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Self

from dsh_reins.dsh.profile import PATCH, read_package
from dsh_reins.errors import Problem
from dsh_reins.files import is_link, patiently, write_atomic
from dsh_reins.plugins import layout
from dsh_reins.plugins.layout import INCOMING, MODULES
from dsh_reins.plugins.snapshots import EDITED, HOME_PATCH, Snapshots, Tree

_PATCHES = (HOME_PATCH, PATCH)


class Staging:
    """A folder on the profile's disk, and one on that of `node_modules`. What a killed command left goes first."""

    def __init__(self, profile: Path) -> None:
        self._profile = profile
        modules = profile / MODULES
        self._yards = (profile / INCOMING, (modules if modules.is_dir() else profile) / INCOMING)

    def __enter__(self) -> Self:
        self.__exit__()
        return self

    def __exit__(self, *_: object) -> None:
        for yard in self._yards:
            layout.delete(yard)
        with suppress(OSError):
            if not is_link((self._profile / MODULES).lstat()):
                (self._profile / MODULES).rmdir()  # It goes with its last package.

    def _yard(self, name: str) -> Path:
        return self._yards[name.startswith(f"{MODULES}/")]

    def path(self, name: str) -> Path:
        """Where to write the new form of this path of the profile."""
        path = self._yard(name) / "new" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def move_in(self, names: Iterable[str]) -> None:
        """Replace each of these paths by its staged form, or remove it if there is none."""
        for number, name in enumerate(names):
            target, staged = self._profile / name, self.path(name)
            if os.path.lexists(target):
                patiently(partial(target.rename, self._yard(name) / f"old-{number}"))
            if os.path.lexists(staged):
                target.parent.mkdir(parents=True, exist_ok=True)
                patiently(partial(staged.rename, target))
            elif target.parent not in (self._profile, self._profile / MODULES):
                with suppress(OSError):
                    target.parent.rmdir()


def switch_off(profile: Path, names: Collection[str] | None) -> None:
    """None means every plugin."""
    with suppress(Problem):  # A profile with an unreadable manifest is not running anything.
        package = read_package(profile)
        off = layout.third_party(package) if names is None else names
        package.bundles = [name for name in package.bundles if name not in off]
        package.save()


def restore(snapshots: Snapshots, wanted: Tree, now: Tree) -> None:
    """Call it inside `snapshots.locked`."""
    profile = snapshots.profile
    if now.get(MODULES) != wanted.get(MODULES) or (MODULES in now and not (profile / MODULES).is_dir()):
        now = _relink(snapshots, wanted, now)
    changed = sorted(unit for unit in {*now, *wanted} - {*EDITED, MODULES} if now.get(unit) != wanted.get(unit))
    _require_whole(snapshots, now, (*changed, *EDITED))  # Nothing is replaced that could not be brought back.
    last = {name: file for name in EDITED for file in snapshots.files(wanted.get(name, ()))}
    patched = any(now.get(name) != wanted.get(name) for name in _PATCHES)
    with Staging(profile) as staging:
        for file in snapshots.files(piece for unit in changed for piece in wanted.get(unit, ())):
            path = staging.path(os.fsdecode(file.name))
            if file.mode:
                path.write_bytes(file.data)
                path.chmod(file.mode)
            else:
                layout.make_link(path, os.fsdecode(file.data))
        if patched or changed:  # A patch can be what keeps any plugin from crashing.
            switch_off(profile, None if patched else _disturbed(profile, changed))
        staging.move_in(changed)
        for name in EDITED:
            path = snapshots.path_of(name)
            if name not in last:
                path.unlink(missing_ok=True)
            elif not path.is_file() or path.read_bytes() != last[name].data:
                write_atomic(path, last[name].data)
                path.chmod(last[name].mode)


def _relink(snapshots: Snapshots, wanted: Tree, now: Tree) -> Tree:
    """Make `node_modules` the link that it was, or no link, and give the profile as it then stands.

    A folder that the profile no longer links to may be in use elsewhere. If it holds anything that would have to
    change, it is left alone, and the packages come back in a plain folder.
    """
    _require_whole(snapshots, now, now)
    _require_whole(snapshots, wanted, wanted)
    profile, link = snapshots.profile, None
    for file in (each for each in snapshots.files(wanted.get(MODULES, ())) if not each.mode):
        target = profile / os.fsdecode(file.data)
        with suppress(OSError):
            target.mkdir(exist_ok=True)
            if snapshots.as_modules(target).items() <= wanted.items():
                link = os.fsdecode(file.data)
    if not link and MODULES not in now:
        return now
    switch_off(profile, None)
    with Staging(profile) as staging:
        staging.move_in([MODULES])
        if link:
            layout.make_link(profile / MODULES, link)
    return snapshots.current()


def _require_whole(snapshots: Snapshots, tree: Tree, units: Iterable[str]) -> None:
    for _ in snapshots.files(piece for unit in units for piece in tree.get(unit, ())):
        pass


def restore_packages(snapshots: Snapshots, wanted: Tree) -> None:
    """Undo an install. The patch files stay as they are: a running DSH may have saved settings in them meanwhile."""
    with snapshots.locked():
        now = snapshots.current()
        kept = {name: pieces for name, pieces in now.items() if name in _PATCHES}
        restore(snapshots, {name: pieces for name, pieces in wanted.items() if name not in _PATCHES} | kept, now)


def _disturbed(profile: Path, changed: list[str]) -> list[str] | None:
    """The plugins that must be off while these units change."""
    packages = {unit.removeprefix(f"{MODULES}/") for unit in changed}
    fields = (*layout.NEEDS, "peerDependencies")
    with suppress(Problem):
        plugins = layout.third_party(read_package(profile))
        return [name for name in plugins if packages & {name, *layout.needed_by(profile / MODULES, [name], fields)}]
    return None
