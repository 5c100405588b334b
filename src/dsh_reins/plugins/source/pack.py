"""Making a package's folder from a source folder, a tarball or one module, and a tarball from that."""

import gzip
import json
import os
import re
import shutil
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath

from dsh_reins.dsh.profile import PATCH
from dsh_reins.errors import BadInput
from dsh_reins.plugins import layout
from dsh_reins.plugins.layout import MANIFEST, MODULES
from dsh_reins.plugins.source import packlist

MAX_FILES = 50_000
MAX_BYTES = 512 << 20
MODULE_SUFFIXES = (".js", ".mjs", ".cjs")


class _Budget:
    def __init__(self, source: Path) -> None:
        self.source = source
        self.files = self.size = 0

    def spend(self, size: int) -> None:
        self.files, self.size = self.files + 1, self.size + size
        if self.files > MAX_FILES or self.size > MAX_BYTES:
            raise BadInput("plugins.package_large", path=self.source, files=MAX_FILES, mib=MAX_BYTES >> 20)


def from_folder(source: Path, target: Path) -> None:
    """What npm would publish."""
    if not (source / MANIFEST).is_file():
        raise BadInput("plugins.no_manifest", path=source)
    manifest = layout.manifest_of(source)
    files = {source / name for name in packlist.packed(source, manifest)}
    for name in layout.needed_by(source / MODULES, bundled(manifest)):
        files.update(file for file in _files_in(source / MODULES / name) if not packlist.holds_secrets(file.name))
    budget = _Budget(source)
    for file in files:
        budget.spend(file.stat().st_size)
        copy = target / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
        copy.chmod(_mode(file.stat().st_mode))
    _bundle_own_folders(source, target, manifest)


def _bundle_own_folders(source: Path, target: Path, manifest: dict[str, object]) -> None:
    """A `file:` dependency on one of the package's own folders means nothing once it is packed, so it is bundled."""
    added = []
    for name, spec in layout.table(manifest, "dependencies").items():
        kind, _, path = str(spec).partition(":")
        folder = (source / path).resolve()
        inside = kind in ("file", "link") and source.resolve() in folder.parents and (folder / MANIFEST).is_file()
        if inside and layout.is_package_name(name) and not (target / MODULES / name).exists():
            from_folder(folder, target / MODULES / name)
            added.append(name)
    if added:
        manifest = manifest | {"bundleDependencies": [*bundled(manifest), *added]}
        (target / MANIFEST).write_text(json.dumps(manifest, indent=2), encoding="utf-8")


def bundled(manifest: dict[str, object]) -> list[str]:
    """The dependencies that the package carries inside it."""
    named = manifest.get("bundleDependencies", manifest.get("bundledDependencies"))
    if named is True:
        return list(layout.table(manifest, "dependencies"))
    return [name for name in named if isinstance(name, str)] if isinstance(named, list) else []


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, _, names in os.walk(folder):
        files = (Path(parent, name) for name in names)
        yield from (file for file in files if file.is_file() and not file.is_symlink())


def from_tarball(source: Path, target: Path) -> None:
    """As npm does, it drops the top folder, and takes nothing but plain files."""
    budget = _Budget(source)
    try:
        with tarfile.open(source) as archive:
            for member in archive:
                budget.spend(member.size)
                parts = PurePosixPath(member.name.replace("\\", "/")).parts
                if ".." in parts or member.name.startswith("/") or any(PureWindowsPath(part).drive for part in parts):
                    raise BadInput("plugins.bad_tarball", path=source, error=member.name)
                if member.isfile() and len(parts) > 1 and (data := archive.extractfile(member)):
                    file = target.joinpath(*parts[1:])
                    file.parent.mkdir(parents=True, exist_ok=True)
                    with file.open("wb") as copy:
                        shutil.copyfileobj(data, copy)
                    file.chmod(_mode(member.mode))
    except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise BadInput("plugins.bad_tarball", path=source, error=str(error).partition("\n")[0]) from error
    if not (target / MANIFEST).is_file():
        raise BadInput("plugins.no_manifest", path=source)


def from_module(source: Path, target: Path) -> None:
    """A bundle of one row, named after the file."""
    stem = source.resolve().parent.name if source.stem == "index" else source.stem
    name = "local-" + (re.sub(r"[^a-z0-9]+", "-", stem.lower()).strip("-") or stem.encode().hex()[:24])
    _Budget(source).spend(source.stat().st_size)
    code = source.read_bytes()
    common = not re.search(rb"^\W*(?:export|import)\b(?!\()", code, re.MULTILINE) and b"exports" in code
    manifest = {
        "name": name,
        "version": "0.0.0",
        "type": "commonjs" if common else "module",
        "main": source.name,
        "dsh": {"bundle": {"patch": f"./{PATCH}"}},
    }
    target.mkdir(parents=True)
    (target / source.name).write_bytes(code)
    (target / MANIFEST).write_text(json.dumps(manifest, indent=2), encoding="utf-8")
    (target / PATCH).write_text(f"- insert:\n    - id: {name}\n      name: {name}\n", encoding="utf-8")


def to_tarball(folder: Path, target: Path) -> None:
    """The same files always give the same bytes."""
    with (
        target.open("wb") as raw,
        gzip.GzipFile("", "wb", 6, raw, mtime=0) as zipped,
        tarfile.open(fileobj=zipped, mode="w") as archive,
    ):
        for file in sorted(_files_in(folder)):
            member = tarfile.TarInfo(f"package/{file.relative_to(folder).as_posix()}")
            member.size, member.mode = file.stat().st_size, _mode(file.stat().st_mode)
            with file.open("rb") as data:
                archive.addfile(member, data)


def _mode(mode: int) -> int:
    return 0o755 if mode & 0o100 else 0o644
