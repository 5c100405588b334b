"""Setting files aside and bringing them back. Nothing here deletes or overwrites a file."""

import hashlib
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Literal

import msgspec
from msgspec import Struct

from dsh_reins.dsh.home import Home
from dsh_reins.errors import BadInput
from dsh_reins.files import private_dir, write_atomic

VERSION = 1
MANIFEST = "manifest.json"
CACHE = PurePosixPath("storages/session_projcache/sessions")


class Entry(Struct, frozen=True):
    path: str
    """Relative to the DSH home, with forward slashes, so that a home can be moved."""
    size: int
    sha256: str


class Manifest(Struct, frozen=True):
    version: int
    files: list[Entry] = []


class Return(Struct, frozen=True):
    batch: str
    path: str
    outcome: Literal["restored", "occupied", "altered"]


def describe(home: Home, path: Path) -> Entry:
    data = path.read_bytes()
    return Entry(path.relative_to(home.path).as_posix(), len(data), hashlib.sha256(data).hexdigest())


def folder_of(home: Home) -> Path:
    return home.reins / "quarantine"


def set_aside(home: Home, entries: Sequence[Entry]) -> Path:
    """The manifest is written first, so after a crash every moved file is still accounted for."""
    private_dir(home.reins)
    batch = Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=private_dir(folder_of(home))))
    write_atomic(batch / MANIFEST, msgspec.json.format(msgspec.json.encode(Manifest(VERSION, list(entries)))))
    kept = private_dir(batch / "files")
    for entry in entries:
        shutil.move(home.path / entry.path, kept / PurePosixPath(entry.path).name)
    return batch


def batches(home: Home) -> list[Path]:
    """Newest first: where a file was set aside twice, its later state is the one to bring back."""
    found = folder_of(home).glob(f"*/{MANIFEST}")
    return [path.parent for path in sorted(found, key=lambda path: (path.parent.name[:15], path.stat().st_mtime_ns))][
        ::-1
    ]


def bring_back(home: Home, chosen: Sequence[Path], *, apply: bool) -> Iterator[Return]:
    taken: set[str] = set()
    listed = [(batch, entry) for batch in chosen for entry in _read(batch / MANIFEST).files]  # Refuse before any move.
    for batch, entry in listed:
        kept, target = batch / "files" / PurePosixPath(entry.path).name, home.path / entry.path
        if not kept.exists():
            continue
        if describe(home, kept).sha256 != entry.sha256:
            yield Return(batch.name, entry.path, "altered")
        elif entry.path in taken or target.exists():
            yield Return(batch.name, entry.path, "occupied")
        else:
            taken.add(entry.path)
            if apply:
                private_dir(target.parent)
                shutil.move(kept, target)
            yield Return(batch.name, entry.path, "restored")


def _read(path: Path) -> Manifest:
    try:
        manifest = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=Manifest)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadInput("sessions.bad_manifest", path=path, error=error) from error
    if manifest.version != VERSION:
        raise BadInput("sessions.newer_manifest", path=path, found=manifest.version, known=VERSION)
    for entry in manifest.files:
        place = PurePosixPath(entry.path)
        if place.parent != CACHE or place.suffix != ".json" or any(char in place.name for char in "\\:"):
            raise BadInput("sessions.stray_entry", path=path, entry=entry.path)
    return manifest
