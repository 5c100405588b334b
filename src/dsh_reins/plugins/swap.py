"""Changing a real profile in steps, after each of which it still starts.

Everything new is first written beside the profile's files. A bundle is off the list while its files change, whole
packages move by one rename each, and `package.json` changes last. Call these inside DSH's `writer_lock`.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from dsh_reins.dsh.profile import PATCH, read_package
from dsh_reins.errors import Problem
from dsh_reins.files import patiently, write_atomic
from dsh_reins.plugins import layout
from dsh_reins.plugins.layout import INCOMING, MANIFEST, MODULES
from dsh_reins.plugins.snapshots import HOME_PATCH, Snapshots, Tree

_LAST = (HOME_PATCH, PATCH, MANIFEST)


@contextmanager
def staging(profile: Path) -> Iterator[Path]:
    """A folder on the profile's own disk. What a killed command left in it goes first."""
    folder = profile / INCOMING
    layout.delete(folder)
    (folder / "new").mkdir(parents=True)
    try:
        yield folder / "new"
    finally:
        layout.delete(folder)


def move_in(profile: Path, names: Iterable[str]) -> None:
    """Replace each of these paths by its staged form, or remove it if there is none."""
    for number, name in enumerate(names):
        target, staged = profile / name, profile / INCOMING / "new" / name
        if os.path.lexists(target):
            patiently(partial(target.rename, profile / INCOMING / f"old-{number}"))
        if os.path.lexists(staged):
            target.parent.mkdir(parents=True, exist_ok=True)
            patiently(partial(staged.rename, target))
        else:
            for parent in Path(name).parents[:-1]:
                with suppress(OSError):
                    (profile / parent).rmdir()


def switch_off(profile: Path, names: Collection[str] | None) -> None:
    """None means every plugin."""
    with suppress(Problem):  # A profile with an unreadable manifest is not running anything.
        package = read_package(profile)
        off = layout.third_party(package) if names is None else names
        package.bundles = [name for name in package.bundles if name not in off]
        package.save()


def restore(snapshots: Snapshots, wanted: Tree) -> None:
    profile = snapshots.profile
    with snapshots.locked(), staging(profile) as staged:
        now, then = _units(snapshots.current()), _units(wanted)
        changed = sorted(unit for unit in {*now, *then} - {*_LAST} if now.get(unit) != then.get(unit))
        last = {name: snapshots.read(wanted[name].content) for name in _LAST if name in wanted}
        for name, file in (item for unit in changed for item in then.get(unit, {}).items()):
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            if file.mode:
                (staged / name).write_bytes(snapshots.read(file.content))
                (staged / name).chmod(file.mode)
            else:
                layout.make_link(staged / name, file.content)
        if any(now.get(name) != then.get(name) for name in (HOME_PATCH, PATCH)) or changed:
            switch_off(profile, _disturbed(profile, changed, now, then))
        move_in(profile, changed)
        for name in _LAST:
            path = snapshots.path_of(name)
            if name not in last:
                path.unlink(missing_ok=True)
            elif not path.is_file() or path.read_bytes() != last[name]:
                write_atomic(path, last[name])
                path.chmod(wanted[name].mode)


def restore_packages(snapshots: Snapshots, wanted: Tree) -> None:
    """Undo an install. The patch files stay as they are: a running DSH may have saved settings in them meanwhile."""
    patches = (HOME_PATCH, PATCH)
    with snapshots.locked():
        kept = {name: file for name, file in snapshots.current().items() if name in patches}
        restore(snapshots, {name: file for name, file in wanted.items() if name not in patches} | kept)


def _disturbed(profile: Path, changed: list[str], now: dict[str, Tree], then: dict[str, Tree]) -> list[str] | None:
    """The plugins that must be off meanwhile. A patch can be what keeps any of them from crashing."""
    if any(now.get(name) != then.get(name) for name in (HOME_PATCH, PATCH)):
        return None
    packages = {unit.removeprefix(f"{MODULES}/") for unit in changed}
    fields = (*layout.NEEDS, "peerDependencies")
    with suppress(Problem):
        plugins = layout.third_party(read_package(profile))
        return [name for name in plugins if packages & {name, *layout.needed_by(profile / MODULES, [name], fields)}]
    return None


def _units(files: Tree) -> dict[str, Tree]:
    """The files, by what moves as one: a package, or an entry at the top of the profile."""
    units: dict[str, Tree] = defaultdict(dict)
    for name, file in files.items():
        parts = name.split("/")
        depth = 1 if parts[0] != MODULES or len(parts) == 1 else 3 if parts[1].startswith("@") else 2
        units[name if name == HOME_PATCH else "/".join(parts[:depth])][name] = file
    return dict(units)
