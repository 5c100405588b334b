"""A profile's `package.json`: which packages it has, and which bundles are switched on."""

import hashlib
import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

from dsh_reins.errors import BadInput, Refused
from dsh_reins.files import patiently, write_atomic

PATCH = "cordis.patch.yml"
MAX_BYTES = 1 << 20
LOCK_WAIT = 10.0


def read_text(path: Path) -> str:
    """A profile file, with its BOM and line ends as they are."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise BadInput("setup.too_large", path=path, limit=MAX_BYTES)
        return data.decode()
    except (OSError, UnicodeError) as error:
        raise BadInput("setup.unreadable", path=path, error=error) from error


class Package:
    """Change `bundles` and `dependencies` in place; every other key is kept."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.text = text
        try:
            self._data = json.loads(text.removeprefix("\ufeff"))
        except (ValueError, RecursionError) as error:
            raise BadInput("setup.unreadable", path=path, error=error) from error
        bundles, dependencies = self._stored()
        self.bundles: list[str] = list(bundles)
        self.dependencies: dict[str, str] = dict(dependencies)

    def _stored(self) -> tuple[list[str], dict[str, str]]:
        try:
            bundles = self._data.get("dsh", {}).get("profile", {}).get("bundles", [])
            dependencies = self._data.get("dependencies", {})
        except AttributeError:
            bundles = dependencies = None
        if not (isinstance(bundles, list) and isinstance(dependencies, dict)):
            raise BadInput("setup.bad_package", path=self.path)
        if not all(isinstance(value, str) for value in (*bundles, *dependencies.values())):
            raise BadInput("setup.bad_package", path=self.path)
        return bundles, dependencies

    @property
    def patches(self) -> list[Path]:
        """The patch files of a package that is a bundle."""
        bundle = self._data.get("dsh", {}).get("bundle")
        named = bundle.get("patch") if isinstance(bundle, dict) else None
        names = named if isinstance(named, list) else [named]
        return [self.path.parent / name for name in names if isinstance(name, str)]

    def render(self) -> str:
        """The text with our changes, in the file's own indent and line ends. DSH cannot read a BOM, so it goes."""
        text = self.text.removeprefix("\ufeff")
        bundles, dependencies = self._stored()
        if (bundles, dependencies) == (self.bundles, self.dependencies):
            return text
        data: dict[str, Any] = json.loads(text)
        if dependencies != self.dependencies:
            data["dependencies"] = self.dependencies
        if bundles != self.bundles:
            data.setdefault("dsh", {}).setdefault("profile", {})["bundles"] = self.bundles
        indent = re.search(r'^[ \t]+(?=")', text, re.MULTILINE)
        text = json.dumps(data, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
        return text.replace("\n", "\r\n") if "\r\n" in self.text else text

    def means(self, other: "Package") -> bool:
        """Whether the two, as they would be saved, differ in layout at most."""
        ours, theirs = ({"dependencies": {}, **json.loads(package.render())} for package in (self, other))
        return ours == theirs

    def save(self) -> None:
        """Call it inside `writer_lock`."""
        if (text := self.render()) != self.text:
            write_atomic(self.path, text.encode(errors="backslashreplace"))
            self.text, self._data = text, json.loads(text)


def read_package(folder: Path) -> Package:
    path = folder / "package.json"
    return Package(path, read_text(path))


@contextmanager
def edit_package(folder: Path) -> Iterator[Package]:
    with writer_lock(folder):
        package = read_package(folder)
        yield package
        package.save()


@contextmanager
def writer_lock(folder: Path, wait: float = LOCK_WAIT) -> Iterator[None]:
    """DSH's own lock on a profile, which covers its patch file too: a file that holds the writer's pid.

    It is not re-entrant.
    """
    lock = folder / "package.json.lock"
    deadline = time.monotonic() + wait
    while not _claim(lock):
        if _take_over(lock):
            continue
        if time.monotonic() > deadline:
            raise Refused("setup.locked", path=lock)
        time.sleep(0.05)
    try:
        yield
    finally:
        _release(lock)


def _release(path: Path) -> None:
    patiently(lambda: path.unlink(missing_ok=True))  # A contender may be reading it.


def _claim(path: Path) -> bool:
    try:
        handle = patiently(lambda: os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
    except FileExistsError:
        return False
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(b"%d\n" % os.getpid())
    except BaseException:
        path.unlink()
        raise
    return True


def _abandoned(lock: Path) -> bytes | None:
    """The lock's record, if its writer is gone."""
    try:
        record, age = lock.read_bytes(), time.time() - lock.stat().st_mtime
    except OSError:
        return None
    if not record:  # Its writer was killed between creating the file and filling it.
        return record if age > LOCK_WAIT / 2 else None
    pid = record.removesuffix(b"\n")
    return record if pid.isdigit() and len(pid) < 10 and not psutil.pid_exists(int(pid)) else None


def _take_over(lock: Path) -> bool:
    """Contenders take turns through the claim file that DSH uses, so that none removes a fresh lock."""
    if (record := _abandoned(lock)) is None:
        return False
    claim = lock.with_name(f"{lock.name}.takeover-{hashlib.sha256(record).hexdigest()[:16]}")
    if not _claim(claim):
        return False
    try:
        if gone := _abandoned(lock) == record:
            _release(lock)
        return gone
    finally:
        _release(claim)
