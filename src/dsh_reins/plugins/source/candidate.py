"""A plugin on trial: its own copy of the bytes, which nothing else can change between the trial and the install."""

import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from dsh_reins.dsh.home import Home
from dsh_reins.dsh.profile import read_package
from dsh_reins.errors import BadInput
from dsh_reins.locale import Text
from dsh_reins.plugins import layout
from dsh_reins.plugins.layout import MODULES
from dsh_reins.plugins.source import pack, pnpm

# Wide enough for whatever npm takes. pnpm itself judges a range or a fragment.
_REGISTRY = re.compile(r"(@[\w.~-]+/)?\w[\w.~-]*(@[\w.^~*=+<>| -]+)?", re.ASCII)
_REMOTE = re.compile(
    r"(git(\+\w+)?://|https?://|ssh://|[\w.-]+@[\w.-]+:|(github|gitlab|bitbucket|gist):)[^\s\"#]+(#[^\"\n]*)?"
    r"|[A-Za-z0-9][\w-]*/[\w.-]+(#[^\"\n]*)?",
    re.ASCII,
)
_LOOKS_LOCAL = re.compile(r"[^:#]*\.(tgz|tar|tar\.gz|mjs|cjs|ts)")


class Candidate:
    def __init__(self, folder: Path, *, published: bool = False, installed: bool = False) -> None:
        self.folder = folder
        self.published = published
        """It came from a registry, where its version will find the same bytes again."""
        self.installed = installed
        """It is the profile's own copy, and is tried where it lies."""
        self.tarball: Path | None = None
        self.complete = installed or published
        """What it depends on is in place."""
        self.manifest: dict[str, Any] = layout.manifest_of(folder)
        self.name = str(self.manifest.get("name") or folder.name)
        self.version = str(self.manifest.get("version") or "")

    @property
    def dependencies(self) -> set[str]:
        tables = (layout.table(self.manifest, field) for field in layout.NEEDS)
        return {name for table in tables for name in table}


class Sources:
    """Gets candidates into a scratch folder."""

    def __init__(
        self, scratch: Path, home: Home, profile: Path, say: Callable[[Text], None], fetching: pnpm.Fetching
    ) -> None:
        self.scratch = scratch
        self._fetching = fetching
        self._home = home
        self._profile = profile
        self._say = say

    def get(self, spec: str, *, installed_first: bool) -> Candidate:
        path = Path(os.path.abspath(os.path.expanduser(spec.removeprefix("file:").removeprefix("link:"))))
        if spec and os.path.exists(path):
            return self._local(path)
        if installed_first and (self._profile / layout.MANIFEST).exists():
            package = read_package(self._profile)
            if spec in (*package.bundles, *package.dependencies) and (self._profile / MODULES / spec).is_dir():
                return installed(self._profile, spec)
        published = bool(_REGISTRY.fullmatch(spec))
        if _LOOKS_LOCAL.fullmatch(spec) or not (published or _REMOTE.fullmatch(spec)):
            raise BadInput("plugins.bad_spec", spec=spec)
        modules, name = self._fetch(spec)
        candidate = Candidate((modules / name).rename(self.scratch / "package"))
        candidate.published = published
        self._nest(modules, candidate)
        return candidate

    def _local(self, path: Path) -> Candidate:
        folder = self.scratch / "package" / path.name
        if path.is_dir():
            pack.from_folder(path, folder)
        elif path.suffix in pack.MODULE_SUFFIXES:
            pack.from_module(path, folder)
        else:
            pack.from_tarball(path, folder)
        return Candidate(folder)

    def complete(self, candidate: Candidate) -> None:
        """Fetch what a local package depends on. One that needs nothing needs no pnpm and no network."""
        missing = candidate.dependencies - set(pack.bundled(candidate.manifest))
        runs_scripts = self._fetching.scripts != "none" and pnpm.has_install_scripts(candidate.folder)
        if candidate.complete or not (missing or runs_scripts):
            return
        modules, name = self._fetch(f"file:../{self.pack(candidate).name}")
        layout.delete(candidate.folder)
        (modules / name).rename(candidate.folder)
        self._nest(modules, candidate)

    def pack(self, candidate: Candidate) -> Path:
        if not candidate.tarball:
            candidate.tarball = self.scratch / "plugin.tgz"
            pack.to_tarball(candidate.folder, candidate.tarball)
        return candidate.tarball

    def _fetch(self, spec: str) -> tuple[Path, str]:
        self._say(Text("plugins.doing_fetch"))
        project = pnpm.fetch(spec, self.scratch, self._home, self._profile, self._fetching)
        return project / MODULES, next(iter(read_package(project).dependencies))

    def _nest(self, modules: Path, candidate: Candidate) -> None:
        """What it depends on goes inside it, where no other plugin, and no row of DSH's, can pick that up."""
        if not candidate.published:
            self.pack(candidate)
        for folder in (*modules.glob("[!.@]*/"), *modules.glob("@*/*/")):
            inside = candidate.folder / MODULES / folder.relative_to(modules)
            if not inside.exists():
                inside.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(folder, inside)
        for links in list(candidate.folder.glob(f"**/{MODULES}/.bin")):  # They point into the scratch folder.
            layout.delete(links)
        candidate.complete = True


def installed(profile: Path, name: str) -> Candidate:
    candidate = Candidate(profile / MODULES / name, installed=True)
    candidate.name = name
    return candidate
