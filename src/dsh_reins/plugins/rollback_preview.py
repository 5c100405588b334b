"""What a rollback would do, in the user's terms."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from dsh_reins.dsh.profile import PATCH, Package
from dsh_reins.errors import Problem
from dsh_reins.locale import Text
from dsh_reins.plugins import layout
from dsh_reins.plugins.layout import MANIFEST, MODULES
from dsh_reins.plugins.profile import Profile
from dsh_reins.plugins.snapshots import HOME_PATCH, Snapshot, Snapshots, Tree

_FILES_NAMED = 8


class _Plugin(NamedTuple):
    version: str
    is_on: bool
    pieces: tuple[str, ...]


def describe(profile: Profile, target: Snapshot) -> list[Text]:
    """One line for each difference, what would be lost first."""
    snapshots = profile.snapshots
    with snapshots.locked():
        now, then = snapshots.current(), snapshots.tree(target)
        present, wanted = _plugins(snapshots, now), _plugins(snapshots, then)
    lines = [Text("plugins.will_remove", name=name) for name in present if name not in wanted]
    lines += [line for name, plugin in wanted.items() for line in _changes(name, present.get(name), plugin)]
    lines += _file_changes(snapshots, now, then)
    returning = [name for name, plugin in wanted.items() if plugin.is_on and present.get(name) != plugin]
    for name in returning:
        if cause := profile.known_fault(name, wanted[name].version):
            lines.append(Text("plugins.will_bring_fault", name=name, cause=cause))
    if profile.has_reins() and layout.OURS[0] not in _package(snapshots, then).bundles:
        lines.append(Text("plugins.will_end_reins"))
    return lines or [Text("plugins.will_change_nothing" if now == then else "plugins.will_change_files")]


def brings_in(profile: Profile, target: Snapshot) -> list[str]:
    """The bundles and the files that DSH would load anew. What only goes away is not among them."""
    snapshots = profile.snapshots
    with snapshots.locked():
        now, then = snapshots.current(), snapshots.tree(target)
        is_on, will_be_on = (_package(snapshots, tree).bundles for tree in (now, then))
        is_off = {name for name, plugin in _plugins(snapshots, then).items() if not plugin.is_on}
    changed = (unit for unit in then if then[unit] != now.get(unit) and unit not in (MANIFEST, layout.ARCHIVES))
    loaded = (unit.removeprefix(f"{MODULES}/") for unit in changed if not layout.is_bookkeeping(unit))
    names = [*(name for name in will_be_on if name not in is_on), *(name for name in loaded if name not in is_off)]
    names += [patch for patch in (PATCH, HOME_PATCH) if patch in now and patch not in then]
    return list(dict.fromkeys(name.removeprefix("../../") for name in names))


def _changes(name: str, now: _Plugin | None, then: _Plugin) -> Iterator[Text]:
    if not now:
        yield Text("plugins.will_bring_back", name=name, version=then.version)
        return
    if now.version != then.version:
        yield Text("plugins.will_change_version", name=name, now=now.version, then=then.version)
    elif now.pieces != then.pieces:
        yield Text("plugins.will_replace", name=name)
    if now.is_on != then.is_on:
        yield Text("plugins.will_switch_on" if then.is_on else "plugins.will_switch_off", name=name)


def _file_changes(snapshots: Snapshots, now: Tree, then: Tree) -> Iterator[Text]:
    for name in (PATCH, HOME_PATCH):
        if now.get(name) != then.get(name):
            yield Text("plugins.will_revert_patch", path=snapshots.path_of(name))
    ours = (MANIFEST, PATCH, HOME_PATCH, MODULES, layout.ARCHIVES, ".reins", "pnpm-lock.yaml")
    own = sorted(name for name in now if name.partition("/")[0] not in ours and name not in ours)
    changed = [name for name in own if now[name] != then.get(name)]
    for name in changed[:_FILES_NAMED]:
        yield Text("plugins.will_replace" if name in then else "plugins.will_remove", name=snapshots.path_of(name))
    if len(changed) > _FILES_NAMED:
        yield Text("plugins.will_change_more", count=len(changed) - _FILES_NAMED)


def _package(snapshots: Snapshots, tree: Tree) -> Package:
    """An empty one, if the manifest is missing or damaged."""
    with suppress(Problem, UnicodeError):
        for file in snapshots.files(tree.get(MANIFEST, ())):
            return Package(snapshots.profile / MANIFEST, file.data.decode())
    return Package(snapshots.profile / MANIFEST, "{}")


def _plugins(snapshots: Snapshots, tree: Tree) -> dict[str, _Plugin]:
    package = _package(snapshots, tree)
    found = {}
    for name in (*package.bundles, *package.dependencies):
        if layout.is_plugin(name, package) and name not in found:
            pieces = tree.get(f"{MODULES}/{name}", ())
            found[name] = _Plugin(_version(snapshots, name, pieces), name in package.bundles, pieces)
    return found


def _version(snapshots: Snapshots, name: str, pieces: tuple[str, ...]) -> str:
    with suppress(Problem, ValueError, AttributeError):
        for file in snapshots.files(reversed(pieces)):  # The manifest sorts after `node_modules`.
            if file.name == f"{MODULES}/{name}/{MANIFEST}".encode():
                return str(json.loads(file.data).get("version", ""))
    return ""
