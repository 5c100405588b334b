"""The two packages that Reins puts in a profile, and their copies there."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dsh_reins.files import is_link, patiently

SOURCE = Path(__file__).parent.parent / "bundle"
MANIFEST = "host/manifest.json"
OWN_FOLDER = ".reins"
ROW = "reins"
"""The id of our plugin's row in cordis.patch.yml."""

Files = dict[str, bytes]


class Bundle(NamedTuple):
    name: str
    folder: str

    @property
    def spec(self) -> str:
        """It points inside the profile: a `file:` target that vanished with a venv would break `dsh plugin add`."""
        return f"file:{OWN_FOLDER}/{self.folder}"

    def copies(self, profile: Path) -> tuple[Path, Path]:
        """What pnpm installs from, and what DSH loads."""
        return profile / OWN_FOLDER / self.folder, profile / "node_modules" / self.name


REINS = Bundle("dsh-reins", "bundle")
WEBFIX = Bundle("dsh-reins-webfix", "webfix")


def reins_files(manifest: bytes) -> Files:
    files = {name: data for name, data in _read_tree(SOURCE) if not name.startswith(f"{WEBFIX.folder}/")}
    return files | {MANIFEST: manifest}


def webfix_files() -> Files:
    return dict(_read_tree(SOURCE / WEBFIX.folder))


def _read_tree(root: str | Path, prefix: str = "") -> Iterator[tuple[str, bytes]]:
    with os.scandir(root) as entries:
        for entry in entries:
            if entry.is_dir():
                yield from _read_tree(entry.path, f"{prefix}{entry.name}/")
            else:
                with open(entry.path, "rb") as file:
                    yield prefix + entry.name, file.read()


def holds(copy: Path, files: Files) -> bool:
    """Compares the bytes, so that a damaged copy is mended like an old one."""
    try:
        return dict(_read_tree(copy)) == files
    except OSError:
        return False


def in_place(bundle: Bundle, files: Files, profile: Path) -> bool:
    return all(holds(copy, files) for copy in bundle.copies(profile))


def place(bundle: Bundle, files: Files, profile: Path) -> None:
    """Swap each copy in whole. pnpm hard-links the two, so writing into one would change the other."""
    for copy in bundle.copies(profile):
        if holds(copy, files):
            continue
        fresh = profile / OWN_FOLDER / "incoming"
        _delete(fresh)
        for name, data in files.items():
            (fresh / name).parent.mkdir(parents=True, exist_ok=True)
            (fresh / name).write_bytes(data)
        copy.parent.mkdir(exist_ok=True)
        _retire(copy, profile)
        _move(fresh, copy)


def remove_all(profile: Path) -> None:
    for bundle in (REINS, WEBFIX):
        _delete(bundle.copies(profile)[1])
    _delete(profile / OWN_FOLDER)
    with suppress(OSError):
        (profile / "node_modules").rmdir()


def _retire(copy: Path, profile: Path) -> None:
    """Renamed first, so that an interruption leaves no half of a bundle for DSH to load."""
    old = profile / OWN_FOLDER / "outgoing"
    _delete(old)
    if os.path.lexists(copy):
        _move(copy, old)
        _delete(old)


def _move(source: Path, target: Path) -> None:
    """Copying, which an interruption would leave half done, is only for a `node_modules` on another disk."""
    try:
        patiently(lambda: source.rename(target))
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        shutil.move(source, target)


def _delete(path: Path) -> None:
    if os.path.lexists(path):
        is_folder = path.is_dir() and not is_link(path.lstat())
        patiently(lambda: shutil.rmtree(path) if is_folder else path.unlink())
