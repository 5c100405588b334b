"""The files of a folder that `npm pack` would take, by the steps of npm-packlist and ignore-walk. The tests compare.

Unlike npm, it also leaves out dot files that hold secrets, and always takes the bundle's patch files and an entry
that is written with `./`.
"""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from dsh_reins import secret
from dsh_reins.plugins import layout
from dsh_reins.plugins.layout import MANIFEST, MODULES
from dsh_reins.plugins.source.minimatch import Rule, rules_of

_IGNORE_FILES = (".npmignore", ".gitignore")
_JUNK_FOLDERS = (".git", ".svn", ".hg", "CVS", ".DS_Store", "._*")
_BY_DEFAULT = rules_of(
    (
        *(*_IGNORE_FILES, *_JUNK_FOLDERS, *(f"**/{name}/**" for name in _JUNK_FOLDERS), "/archived-packages/**"),
        *("/.lock-wscript", "/.wafpickle-*", "/build/config.gypi", "npm-debug.log", ".npmrc", ".*.swp", "*.orig"),
    )
)
_ALWAYS = (f"!/{MANIFEST}", "!/{readme,copying,license,licence}{,.*[^~$]}")
_NEVER = ("/.git", ".npmrc", f"/{MODULES}", "/package-lock.json", "/yarn.lock", "/pnpm-lock.yaml", "/bun.lockb")


class _Folder(NamedTuple):
    path: Path
    rules: list[Rule]
    """The last one that matches decides."""
    named: list[str]
    """What `files` names one by one, as paths from here."""
    parent: "_Folder | None" = None
    is_taken: bool = False
    """It was taken itself, and not only for something in it. Its own rules then outrank those above."""

    def takes(self, path: str, *, as_folder: bool, name: str = "") -> bool:
        """`name` is the path's last part, when a folder below asks."""
        taken = True
        if self.parent:
            taken = self.parent.takes(f"{self.path.name}/{path}", as_folder=as_folder, name=name or path)
            if not taken and not self.is_taken:
                return False
        for rule in self.rules:
            if rule.is_negated != taken and (rule.matches(path) or (as_folder and _leads_into(rule, path, name))):
                taken = rule.is_negated
        return taken

    def enter(self, name: str) -> "_Folder":
        named = [path.partition("/")[2] for path in self.named if posixpath.dirname(path) == name]
        rules = rules_of([*_ignore_lines(self.path / name), "/.git", *(f"!{path}" for path in named)])
        is_taken = self.takes(name, as_folder=False) or self.takes(f"{name}/", as_folder=False)
        return _Folder(self.path / name, [*_BY_DEFAULT, *rules], named, self, is_taken)


def _leads_into(rule: Rule, folder: str, name: str) -> bool:
    paths = (folder, name) if name and rule.is_bare else (folder,)
    return any(rule.matches(f"{path}/") or (rule.is_negated and rule.matches(path, partly=True)) for path in paths)


def packed(source: Path, manifest: dict[str, Any]) -> set[str]:
    """Paths from `source`, with forward slashes."""
    entries = [*_entries(manifest), *_patches(manifest), *_commands(source, manifest)]
    listed = manifest.get("files")
    lines, named = _from_files(source, listed) if isinstance(listed, list) else (_ignore_lines(source), [])
    lines += [*(f"!{name}" for name in reversed(named)), *_ALWAYS, *_NEVER]
    lines += [f"!/{posixpath.normpath(entry).lstrip('/')}" for entry in entries]
    top = _Folder(source, [*_BY_DEFAULT, *rules_of(lines)], [name.removeprefix("/") for name in named])
    files = {*_walk(top, ""), *_existing(source, _patches(manifest))}
    return {name for name in files if not holds_secrets(name)}


def _walk(folder: _Folder, prefix: str) -> Iterator[str]:
    with os.scandir(folder.path) as entries:
        for entry in (each for each in entries if "*" not in each.name):
            if entry.is_dir(follow_symlinks=False) and folder.takes(entry.name, as_folder=True):
                yield from _walk(folder.enter(entry.name), f"{prefix}{entry.name}/")
            elif entry.is_file(follow_symlinks=False) and folder.takes(entry.name, as_folder=False):
                yield prefix + entry.name


def _from_files(source: Path, listed: list[object]) -> tuple[list[str], list[str]]:
    """The rules that `files` stands for, and its entries that name one file, which outrank those."""
    lines, named = ["*"], []
    for written in map(str, listed):
        entry = re.sub(r"^\./", "/", written) + "*" * written.endswith("/*")
        path = source / entry.lstrip("!").lstrip("/")
        if os.path.isfile(path):
            named.append(entry)
        else:
            lines += [f"!{entry}", f"!{entry}/**"] if os.path.isdir(path) else [f"!{entry}"]
    return lines, named


def _ignore_lines(folder: Path) -> list[str]:
    path = next(filter(os.path.isfile, (folder / name for name in _IGNORE_FILES)), None)
    return path.read_text(encoding="utf-8-sig", errors="replace").splitlines() if path else []


def _entries(manifest: dict[str, Any]) -> Iterator[str]:
    """The code that the manifest points at."""
    commands = manifest.get("bin")
    named = [*map(manifest.get, ("main", "browser")), *layout.table(manifest, "bin").values()]
    named += commands if isinstance(commands, list) else [commands]
    return (each for each in named if each and isinstance(each, str))


def _patches(manifest: dict[str, Any]) -> Iterator[str]:
    patch = layout.table(manifest, "dsh", "bundle").get("patch")
    return (each for each in (patch if isinstance(patch, list) else [patch]) if isinstance(each, str))


def _commands(source: Path, manifest: dict[str, Any]) -> Iterator[str]:
    """The files of `directories.bin`, which stands in for `bin`."""
    folder = layout.table(manifest, "directories").get("bin")
    if not isinstance(folder, str) or "bin" in manifest:
        return iter(())
    inside = posixpath.normpath(f"/{folder}").lstrip("/")
    return _existing(source, (path.relative_to(source).as_posix() for path in (source / inside).rglob("[!.]*")))


def _existing(source: Path, names: Iterable[str]) -> Iterator[str]:
    """Those that are plain files inside the folder."""
    for name in (posixpath.normpath(each.lstrip("/")) for each in names):
        if os.path.isfile(source / name) and (source / name).resolve() == source.resolve() / name:
            yield name


def holds_secrets(name: str) -> bool:
    return any(part.startswith(".") and secret.is_secret_file(part) for part in name.split("/"))
