"""Snapshots of a profile and the home's patch file. Each distinct file is stored once, compressed, under its hash."""

import hashlib
import os
import stat
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from dsh_reins.dsh.home import Home
from dsh_reins.dsh.profile import PATCH, Package
from dsh_reins.errors import BadInput, Problem, Refused
from dsh_reins.files import is_link, patiently, private_dir, write_atomic
from dsh_reins.locale import Text
from dsh_reins.plugins import layout

VERSION = 1
HOME_PATCH = f"../../{PATCH}"
"""The name under which the home's patch file counts as one of the profile's."""
_RACY_NS = 2 * 10**9

Reason = Literal["good", "add", "remove", "rollback", "aside", "isolate", "rejoin"]


class File(Struct, frozen=True, array_like=True):
    content: str
    """The hash of the bytes, or the target of a link."""
    mode: int
    """Zero for a link."""


Tree = dict[str, File]


class Snapshot(Struct, frozen=True):
    id: int
    time: float
    reason: Reason
    """`good` for a profile that started and completed a turn; otherwise what was about to be done."""
    subject: str
    plugins: tuple[str, ...]
    tree: str
    """The hash of its list of files."""
    version: int = VERSION

    @property
    def about(self) -> Text:
        return Text(f"plugins.snapshot_{self.reason}", subject=self.subject)


class _Version(Struct):
    version: int


class Snapshots:
    def __init__(self, home: Home, profile: str, keep: int) -> None:
        self.profile = home.profile(profile)
        self._root = home.reins / "snapshots"
        self._folder = self._root / "profiles" / profile
        self._keep = keep

    def list(self) -> list[Snapshot]:
        """Newest first. It takes no lock and writes nothing."""
        return sorted(_read_all(self._folder), key=lambda snapshot: -snapshot.id)

    def get(self, id: int) -> Snapshot:
        if found := next((snapshot for snapshot in self.list() if snapshot.id == id), None):
            return found
        raise BadInput("plugins.no_snapshot", id=id)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold it while content is stored but not yet listed, or is being restored, so that none is cleared away."""
        import filelock

        private_dir(self._root.parent)
        with filelock.FileLock(private_dir(self._root) / "lock", is_singleton=True):
            yield

    def take(self, reason: Reason, subject: str = "", instead: Mapping[str, bytes | None] | None = None) -> Snapshot:
        """`instead` gives files as they were earlier. A repeat of the newest snapshot is not stored again."""
        with self.locked():
            files = self._scan()
            for name, data in (instead or {}).items():
                mode = files.pop(name, File("", 0o600)).mode
                if data is not None:
                    files[name] = File(self._put(data), mode)
            tree = self._put(msgspec.json.encode(files, order="sorted"))
            earlier = self.list()
            if earlier and (earlier[0].tree, earlier[0].reason, earlier[0].subject) == (tree, reason, subject):
                return earlier[0]
            made = Snapshot(
                earlier[0].id + 1 if earlier else 1, time.time(), reason, subject, self._plugins(files), tree
            )
            write_atomic(private_dir(self._folder) / f"{made.id}.json", msgspec.json.encode(made))
            return made

    def tidy(self) -> None:
        """Drop the oldest snapshots, and the content that only they held."""
        with self.locked():
            listed = self.list()
            good = next((snapshot for snapshot in listed if snapshot.reason == "good"), None)
            others = [snapshot for snapshot in listed if snapshot is not good]
            if not (dropped := others[self._keep - bool(good) :]):
                return
            for snapshot in dropped:
                (self._folder / f"{snapshot.id}.json").unlink()
            trees = {each.tree for folder in self._folder.parent.iterdir() for each in _read_all(folder)}
            with suppress(Problem):  # What a damaged list held is unknown, so everything stays.
                held = trees | {file.content for tree in trees for file in self._files(tree).values()}
                for stored in self._root.glob("objects/*/*"):
                    if stored.name not in held:
                        stored.unlink()

    def files(self, snapshot: Snapshot) -> Tree:
        return self._files(snapshot.tree)

    def read(self, content: str) -> bytes:
        try:
            data = zlib.decompress(self._path(content).read_bytes())
        except (OSError, zlib.error) as error:
            self._path(content).unlink(missing_ok=True)  # The next snapshot of that file then stores it afresh.
            raise Refused("plugins.snapshot_damaged", error=error) from error
        return data

    def _files(self, tree: str) -> Tree:
        return msgspec.json.decode(self.read(tree), type=Tree)

    def current(self) -> Tree:
        with self.locked():
            return self._scan()

    def _scan(self) -> Tree:
        """Store every file. One whose size and times are as last time is not read again."""
        index = self._folder / "index"
        try:
            known = msgspec.json.decode(index.read_bytes(), type=dict[str, tuple[str, str]])
        except (OSError, msgspec.DecodeError):
            known = {}
        files, stamps, began = {}, {}, time.time_ns()
        for name, found in self._entries():
            if is_link(found):
                files[name] = File(os.readlink(self.profile / name), 0)
                continue
            stamp = f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"
            seen, content = known.get(name, ("", ""))
            if seen != stamp or not self._path(content).exists():
                content = self._put(self.path_of(name).read_bytes())
            files[name] = File(content, stat.S_IMODE(found.st_mode) | stat.S_IRUSR)
            if began - found.st_ctime_ns > _RACY_NS:  # A newer file can change again within the clock's tick.
                stamps[name] = (stamp, content)
        if stamps != known:
            write_atomic(private_dir(self._folder) / "index", msgspec.json.encode(stamps))
        return files

    def _entries(self) -> Iterator[tuple[str, os.stat_result]]:
        """The files that the user edits count by their content, even if they are links."""
        edited = (layout.MANIFEST, PATCH, HOME_PATCH)
        if self.profile.is_dir():
            yield from (entry for entry in layout.walk(self.profile) if entry[0] not in edited)
        yield from ((name, path.stat()) for name in edited if (path := self.path_of(name)).is_file())

    def path_of(self, name: str) -> Path:
        return Path(os.path.normpath(self.profile / name))

    def _path(self, content: str) -> Path:
        return self._root / "objects" / content[:2] / content

    def _put(self, data: bytes) -> str:
        content = hashlib.sha256(data).hexdigest()
        if not (path := self._path(content)).exists():
            incoming = private_dir(path.parent) / "incoming"
            incoming.write_bytes(zlib.compress(data, 1))
            patiently(lambda: incoming.replace(path))
        return content

    def _plugins(self, files: Tree) -> tuple[str, ...]:
        with suppress(Problem, KeyError, UnicodeError):
            text = self.read(files[layout.MANIFEST].content).decode()
            return tuple(layout.third_party(Package(self.profile / layout.MANIFEST, text)))
        return ()


def _read_all(folder: Path) -> Iterator[Snapshot]:
    for path in folder.glob("*.json"):
        with suppress(FileNotFoundError, msgspec.DecodeError):
            data = path.read_bytes()
            if (version := msgspec.json.decode(data, type=_Version).version) > VERSION:
                raise Refused("plugins.snapshot_newer", path=path, found=version, known=VERSION)
            yield msgspec.json.decode(data, type=Snapshot)
