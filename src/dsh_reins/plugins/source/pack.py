"""Making a package's folder from a source folder, a tarball or one module, and a tarball from that."""

import glob
import gzip
import json
import os
import re
import shutil
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath

from dsh_reins import secret
from dsh_reins.dsh.profile import PATCH
from dsh_reins.errors import BadInput
from dsh_reins.plugins import layout
from dsh_reins.plugins.layout import MANIFEST, MODULES

MAX_FILES = 50_000
MAX_BYTES = 512 << 20
MODULE_SUFFIXES = (".js", ".mjs", ".cjs")
_TOOL_FILES = ("node_modules", ".git", ".hg", ".svn", ".DS_Store")


class _Budget:
    def __init__(self, source: Path) -> None:
        self.source = source
        self.files = self.size = 0

    def spend(self, size: int) -> None:
        self.files, self.size = self.files + 1, self.size + size
        if self.files > MAX_FILES or self.size > MAX_BYTES:
            raise BadInput("plugins.package_large", path=self.source, files=MAX_FILES, mib=MAX_BYTES >> 20)


def from_folder(source: Path, target: Path) -> None:
    """What npm would publish, if the manifest lists `files`; otherwise everything but tools' folders and secrets."""
    if not (source / MANIFEST).is_file():
        raise BadInput("plugins.no_manifest", path=source)
    manifest = layout.manifest_of(source)
    files = set(_listed(source, manifest))
    for name in layout.needed_by(source / MODULES, bundled(manifest)):
        files.update(_files_in(source / MODULES / name, everything=True))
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


def _listed(source: Path, manifest: dict[str, object]) -> Iterator[Path]:
    patterns = manifest.get("files")
    if not isinstance(patterns, list):
        yield from _files_in(source)
        return
    chosen: set[Path] = set()
    for pattern in map(str, (*patterns, MANIFEST, "README*", "LICEN[SC]E*", manifest.get("main") or MANIFEST)):
        matched = {file for glob in _spelled_out(pattern.lstrip("!")) for file in _matching(source, glob)}
        chosen = chosen - matched if pattern.startswith("!") else chosen | matched
    yield from chosen


def _spelled_out(pattern: str) -> list[str]:
    """`*.{js,css}` as two patterns."""
    if not (braces := re.search(r"\{([^{}]*)\}", pattern)):
        return [pattern]
    before, after = pattern[: braces.start()], pattern[braces.end() :]
    return [each for option in braces[1].split(",") for each in _spelled_out(before + option + after)]


def _matching(source: Path, pattern: str) -> Iterator[Path]:
    for name in glob.iglob(pattern.lstrip("/") or "*", root_dir=source, recursive=True, include_hidden=True):
        parts = Path(name).parts
        if ".." not in parts and not any(map(_is_never_packed, parts)) and not (source / name).is_symlink():
            yield from _files_in(source / name) if (source / name).is_dir() else [source / name]


def _files_in(folder: Path, *, everything: bool = False) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if everything or not _is_never_packed(name)]
        files = (Path(parent, name) for name in names if not _is_never_packed(name))
        yield from (file for file in files if file.is_file() and not file.is_symlink())


def _is_never_packed(name: str) -> bool:
    return name in _TOOL_FILES or (name.startswith(".") and secret.is_secret_file(name))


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
        for file in sorted(_files_in(folder, everything=True)):
            member = tarfile.TarInfo(f"package/{file.relative_to(folder).as_posix()}")
            member.size, member.mode = file.stat().st_size, _mode(file.stat().st_mode)
            with file.open("rb") as data:
                archive.addfile(member, data)


def _mode(mode: int) -> int:
    return 0o755 if mode & 0o100 else 0o644
