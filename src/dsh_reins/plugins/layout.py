"""What a profile's folder holds, and which of it makes the profile what it is."""

import hashlib
import json
import os
import re
import shutil
import stat
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from typing import Any

from dsh_reins.dsh.profile import PATCH, Package
from dsh_reins.errors import Refused
from dsh_reins.files import is_link

if sys.platform == "win32":
    from _winapi import CreateJunction

MODULES = "node_modules"
MANIFEST = "package.json"
EXEMPTIONS = "compatibility.json"
"""The plugins that DSH loads although they are made for another version of it."""
ARCHIVES = ".reins-plugins"
"""The tarballs that `add` installed from, for pnpm to find again."""
INCOMING = ".reins-incoming"
OURS = ("dsh-reins", "dsh-reins-webfix")
OFFICIAL = "@deepseek-ai/"
NEEDS = ("dependencies", "optionalDependencies")
MAX_FILES = 200_000
MAX_BYTES = 2 << 30

# DSH writes the first two afresh, and the last three hold credentials.
_LEFT_OUT = ("cordis.yml", ".plugin-manager", ".git", ".env", ".npmrc", ".credentials.yaml")
_BOOKKEEPING = (
    *("pnpm-lock.yaml", "pnpm-workspace.yaml", f"{ARCHIVES}/"),
    *(f"{MODULES}/{name}" for name in (".modules.", ".pnpm/lock.", ".pnpm-")),
)
_CODE = (".js", ".mjs", ".cjs", ".ts", ".node", ".yml", ".yaml")

Entry = tuple[str, os.stat_result]
"""A file or link, by its path from the profile with forward slashes."""


def third_party(package: Package) -> list[str]:
    """The bundles that are switched on and came neither with DSH nor with Reins."""
    return [name for name in dict.fromkeys(package.bundles) if is_plugin(name, package)]


def is_plugin(name: str, package: Package) -> bool:
    return name not in OURS and (name in package.dependencies or not name.startswith(OFFICIAL))


def walk(profile: Path, prefix: str = "") -> Iterator[Entry]:
    """Every file and link that belongs to the profile. The only link that is followed too is `node_modules` itself."""
    size = 0
    for count, entry in enumerate(_entries(str(profile), prefix), 1):
        size += entry[1].st_size
        if count > MAX_FILES or size > MAX_BYTES:
            raise Refused("plugins.too_large", path=profile, files=MAX_FILES, gib=MAX_BYTES >> 30)
        yield entry


def _entries(folder: str, prefix: str) -> Iterator[Entry]:
    with os.scandir(folder) as scan:
        entries = sorted(scan, key=attrgetter("name"))
    for entry in entries:
        if entry.name == INCOMING or (not prefix and _is_left_out(entry.name)):
            continue
        name, found = prefix + entry.name, entry.stat(follow_symlinks=False)
        if stat.S_ISREG(found.st_mode):
            yield name, found
            continue
        if linked := is_link(found):
            yield name, found
        if (not linked or name == MODULES) and os.path.isdir(entry):
            yield from _entries(entry.path, f"{name}/")


def _is_left_out(name: str) -> bool:
    return name in _LEFT_OUT or name.startswith("package.json.lock") or name.endswith(".tmp") or ".damaged-" in name


def make_link(path: Path, target: str) -> None:
    if sys.platform == "win32" and (path.parent / target).is_dir():  # A symbolic link would need a privilege.
        CreateJunction(str(path.parent / target), str(path))
    else:
        path.symlink_to(target)


def dormant(profile: Path, package: Package) -> set[str]:
    """The plugins that are off, and of which DSH therefore loads nothing."""
    off = (name for name in package.dependencies if name not in package.bundles and is_package_name(name))
    bundles = (name for name in off if table(manifest_of(profile / MODULES / name), "dsh", "bundle"))
    return {name for name in bundles if not hoisted_core(profile, package, [name])}


def fingerprint(profile: Path, package: Package, without: Collection[str]) -> str:
    """Changes whenever anything that DSH loads does, but for these plugins and what came with them."""
    gone = tuple(f"{MODULES}/{name}/" for name in only_for(profile, package, without)) if without else ()
    facts: list[object] = [[name for name in package.bundles if name not in without]]
    facts += [sorted(package.dependencies.keys() - without)]
    facts += [
        (name, found.st_size, found.st_mtime_ns)
        for name, found in walk(profile)
        if name not in (MANIFEST, PATCH) and not is_bookkeeping(name) and not f"{name}/".startswith(gone)
    ]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def code_stamp(profile: Path, name: str) -> str:
    """Changes with a plugin's own code, or its version exemption. Data saved beside the code does not count."""
    facts = []
    for parent, folders, files in os.walk(profile / MODULES / name):
        folders[:] = sorted(each for each in folders if each != MODULES and not each.startswith("."))
        for file in sorted(each for each in files if each == MANIFEST or each.endswith(_CODE)):
            with suppress(OSError):
                found = os.stat(os.path.join(parent, file))
                facts.append((file, found.st_size, found.st_mtime_ns))
    exemptions = profile / EXEMPTIONS
    allowed = exemptions.is_file() and json.dumps(name)[:-1].encode() + b"@" in exemptions.read_bytes()
    return hashlib.sha256(ascii((facts, allowed)).encode()).hexdigest()[:24]


def is_bookkeeping(name: str) -> bool:
    """Only pnpm reads these, and the addresses in them can hold tokens."""
    return name.startswith(_BOOKKEEPING)


def manifest_of(folder: Path) -> dict[str, Any]:
    """A package's manifest, or nothing if it cannot be read."""
    return json_object(folder / MANIFEST)


def json_object(path: Path) -> dict[str, Any]:
    """Empty if the file holds none."""
    with suppress(OSError, ValueError, RecursionError):
        if isinstance(data := json.loads(path.read_bytes()), dict):
            return data
    return {}


def table(data: object, *keys: str) -> dict[str, Any]:
    """The object that the keys lead to, or an empty one."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def exported(manifest: dict[str, Any], subpath: str) -> str | None:
    """The file behind an export, where that is plain to see. The rest is left to the trial."""
    target = manifest.get("exports")
    if isinstance(target, dict) and any(key.startswith(".") for key in target):
        target = target.get(subpath)
    elif subpath != ".":
        return None
    while isinstance(target, dict):
        target = next((value for key, value in target.items() if key in ("node", "import", "default")), None)
    return target if isinstance(target, str) else None


def has_rows(patch: Path) -> bool:
    lines = (line.strip() for line in patch.read_bytes().splitlines()) if patch.is_file() else ()
    return any(line[:1] not in b"#" and line != b"[]" for line in lines)


def has_browser_half(folder: Path) -> bool:
    return "client" in table(manifest_of(folder), "dsh")


def packages_in(modules: Path) -> Iterator[tuple[str, Path]]:
    """Each package in a `node_modules`, nested ones too."""
    for folder in sorted((*modules.glob("[!.@]*/"), *modules.glob("@*/*/"))):
        yield folder.relative_to(modules).as_posix(), folder
        if not is_link(folder.lstat()):
            yield from packages_in(folder / MODULES)


def needed_by(modules: Path, names: Iterable[str], fields: Collection[str] = NEEDS) -> set[str]:
    """The packages at the top of `modules` that these are, or reach through the given manifest fields."""
    found: set[str] = set()
    queue = list(names)
    while queue:
        name = queue.pop()
        if name in found or not is_package_name(name) or not os.path.lexists(modules / name):
            continue
        found.add(name)
        for folder in (modules / name, *(inner for _, inner in packages_in(modules / name / MODULES))):
            manifest = manifest_of(folder)
            queue += [needed for field in fields for needed in table(manifest, field)]
    return found


def only_for(profile: Path, package: Package, names: Collection[str]) -> set[str]:
    """These packages, and what pnpm hoisted for them and for nothing else."""
    others = {*package.dependencies, *package.bundles} - {*names}
    return needed_by(profile / MODULES, names) - needed_by(profile / MODULES, others)


def hoisted_core(profile: Path, package: Package, names: Collection[str]) -> list[str]:
    """Copies of DSH's packages that came with these. They shadow DSH's own whether or not their plugin is on."""
    if not (profile / MODULES / OFFICIAL).is_dir():
        return []
    return sorted(name for name in only_for(profile, package, names) - {*names} if name.startswith(OFFICIAL))


def stray_core(profile: Path, package: Package) -> list[Path]:
    """Copies of DSH's packages that a removed plugin left behind."""
    copies = sorted((profile / MODULES / OFFICIAL).glob("dsh*/"))
    needed = needed_by(profile / MODULES, [*package.dependencies]) if copies else ()
    return [copy for copy in copies if OFFICIAL + copy.name not in needed]


def is_package_name(name: object) -> bool:
    part = r"[A-Za-z0-9~-][\w.~-]*"
    return isinstance(name, str) and len(name) <= 214 and bool(re.fullmatch(rf"(@{part}/)?{part}", name, re.ASCII))


def delete(path: Path) -> None:
    """Remove a file, a link or a tree, even one that a plugin made read-only."""
    if not os.path.lexists(path):
        return
    if is_link(path.lstat()) or not path.is_dir():
        path.unlink()
        return
    shutil.rmtree(path, ignore_errors=True)
    if path.exists():
        path.chmod(stat.S_IRWXU)
        for child in path.iterdir():
            if not is_link(child.lstat()) and os.name == "nt":
                child.chmod(stat.S_IRWXU)
            delete(child)
        path.rmdir()
