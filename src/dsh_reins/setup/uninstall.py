"""Taking Reins out of a profile. Sessions, and our settings and records under the home, stay."""

from pathlib import Path
from typing import NamedTuple

from dsh_reins.dsh import desktop
from dsh_reins.dsh.profile import PATCH, Package, read_package, read_text, writer_lock
from dsh_reins.errors import BadInput
from dsh_reins.files import write_atomic
from dsh_reins.setup import bundles, user_patch
from dsh_reins.setup.bundles import REINS, WEBFIX
from dsh_reins.setup.install import ORIGINAL

_OURS = (REINS.name, WEBFIX.name)


class Removal(NamedTuple):
    changed: bool = False
    default_restored: bool = False
    repair_removed: bool = False


def uninstall(folder: Path) -> Removal:
    """Everything is read before anything is written, and our files go last, so that a second run can finish."""
    if not (folder / "package.json").exists():
        return Removal()
    desktop.require_closed(folder)
    with writer_lock(folder):
        package = read_package(folder)
        listed = {*package.bundles, *package.dependencies} & {*_OURS}
        copied = any(copy.exists() for bundle in (REINS, WEBFIX) for copy in bundle.copies(folder))
        restored = user_patch.with_default_restored(folder)
        patch = restored or user_patch.without(folder, user_patch.our_mode, user_patch.our_rows)
        if patch is not None:
            write_atomic(folder / PATCH, patch.encode())
        if listed:
            _delist(package)
        bundles.remove_all(folder)
        for name in ("package.json", PATCH):
            for leftover in folder.glob(f".{name}.*.tmp"):  # From a write that was killed.
                leftover.unlink()
    return Removal(bool(listed or copied or patch), restored is not None, WEBFIX.name in listed)


def _delist(package: Package) -> None:
    package.bundles = [name for name in package.bundles if name not in _OURS]
    package.dependencies = {name: spec for name, spec in package.dependencies.items() if name not in _OURS}
    try:
        original = Package(package.path, read_text(package.path.parent / ORIGINAL))
    except BadInput:
        original = None
    if original and original.means(package):
        write_atomic(package.path, original.text.encode())
    else:
        package.save()
