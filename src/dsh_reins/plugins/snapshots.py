"""Snapshots of a profile and the home's patch file. What has not changed is stored once."""

import os
import stat
import time
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Literal

import filelock
import msgspec
from msgspec import Struct

from dsh_reins.dsh.home import Home
from dsh_reins.dsh.profile import PATCH, Package
from dsh_reins.errors import BadInput, Problem, Refused
from dsh_reins.files import is_link, private_dir, write_atomic
from dsh_reins.locale import Text
from dsh_reins.plugins import layout
from dsh_reins.plugins.layout import MANIFEST, MODULES, Entry
from dsh_reins.vault import BATCH_BYTES, Intake, Key, Vault

VERSION = 2
"""Version 1 kept its content in `objects/`, which is moved into the vault on first use."""
_HOLDER = "snapshots/"
HOME_PATCH = f"../../{PATCH}"
"""The name under which the home's patch file counts as one of the profile's."""
EDITED = (HOME_PATCH, PATCH, MANIFEST)
_RACY_NS = 2 * 10**9
_FILES_A_PIECE = 64
_LARGE_FILE = 128 << 10

Reason = Literal["good", "add", "remove", "rollback", "aside", "isolate", "rejoin", "enable", "restore", "interrupted"]

Tree = dict[str, tuple[str, ...]]
"""The stored pieces of each unit. A unit moves as one: it is a package, or an entry at the top of the profile."""


class File(Struct, frozen=True, array_like=True):
    name: bytes
    """Its path from the profile, as the OS encodes it."""
    mode: int
    """Zero for a link."""
    data: bytes
    """For a link, its target."""


class Snapshot(Struct, frozen=True):
    id: int
    time: float
    reason: Reason
    """`good` for a profile that started and completed a turn; otherwise what was about to be done."""
    subject: str
    plugins: tuple[str, ...]
    tree: str
    key_id: str
    version: int = VERSION

    def describe(self, last_good: "Snapshot | None") -> Text:
        reason = "earlier_good" if self.reason == "good" and self != last_good else self.reason
        return Text(f"plugins.snapshot_{reason}", subject=self.subject)


class _Version(Struct):
    version: int


class Snapshots:
    def __init__(self, home: Home, profile: str, keep: int) -> None:
        self.profile = home.profile(profile)
        self._vault = Vault(home.path)
        self._root = home.reins / "snapshots"
        self._folder = self._root / "profiles" / profile
        self._keep = keep

    @cached_property
    def _key(self) -> Key:
        with self.locked():
            for folder in self._root.glob("objects/*/"):
                self._vault.adopt(_HOLDER + folder.name, folder)
            return self._vault.key()

    @cached_property
    def _intake(self) -> Intake:
        return Intake(self._vault, self._key, _HOLDER + self._key.id)

    def list(self) -> list[Snapshot]:
        """Newest first. It takes no lock and writes nothing."""
        return sorted(_read_all(self._folder), key=lambda snapshot: -snapshot.id)

    def last_good(self) -> Snapshot | None:
        return next((snapshot for snapshot in self.list() if snapshot.reason == "good"), None)

    def get(self, id: int) -> Snapshot:
        if found := next((snapshot for snapshot in self.list() if snapshot.id == id), None):
            return found
        raise BadInput("plugins.no_snapshot", id=id)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold it while content is stored but not yet listed, or is being restored, so that none is cleared away."""
        private_dir(self._root.parent)
        with filelock.FileLock(private_dir(self._root) / "lock", is_singleton=True):
            yield

    def take(self, reason: Reason, subject: str = "", instead: Mapping[str, bytes | None] | None = None) -> Snapshot:
        """`instead` gives files as they were earlier. A repeat of the newest snapshot is not stored again."""
        with self.locked():
            units = self.current()
            for name, data in (instead or {}).items():
                modes = [file.mode for file in self.files(units.pop(name, ()))]
                if data is not None:
                    units[name] = (self._put([File(os.fsencode(name), max(modes, default=0o600), data)]),)
            tree = self._intake.add(msgspec.json.encode(units, order="sorted")).hex()
            self._intake.flush()
            earlier = self.list()
            if earlier and (earlier[0].tree, earlier[0].reason, earlier[0].subject) == (tree, reason, subject):
                return earlier[0]
            id = earlier[0].id + 1 if earlier else 1
            made = Snapshot(id, time.time(), reason, subject, self._plugins(units), tree, self._key.id)
            write_atomic(private_dir(self._folder) / f"{id}.json", msgspec.json.encode(made))
            return made

    def tidy(self) -> None:
        """Drop the oldest snapshots, and the content that only they held."""
        with self.locked():
            listed = self.list()
            good = self.last_good()
            others = [snapshot for snapshot in listed if snapshot != good]
            if not (dropped := others[self._keep - bool(good) :]):
                return
            for snapshot in dropped:
                (self._folder / f"{snapshot.id}.json").unlink()
            kept = {each.tree: each for folder in self._folder.parent.iterdir() for each in _read_all(folder)}
            held = {*kept}
            for each in kept.values():
                with suppress(Problem):  # It is another key's, or damaged and so holds nothing.
                    held.update(*self.tree(each).values())
            self._vault.keep_only(_HOLDER + self._key.id, set(map(bytes.fromhex, held)))
            # What another key sealed cannot be told apart, so it stays or goes as a whole.
            in_use = {_HOLDER + each.key_id for each in kept.values()}
            for holder in self._vault.holders():
                if holder.startswith(_HOLDER) and holder not in in_use:
                    self._vault.keep_only(holder, ())

    def tree(self, snapshot: Snapshot) -> Tree:
        if snapshot.key_id != self._key.id:
            raise Refused("plugins.key_changed", id=snapshot.id, path=self._vault.key_file)
        return msgspec.json.decode(self._get(snapshot.tree), type=Tree)

    def files(self, pieces: Iterable[str]) -> Iterator[File]:
        for piece in pieces:
            yield from msgspec.msgpack.decode(self._get(piece), type=tuple[File, ...])

    def unpack(self, snapshot: Snapshot, folder: Path) -> None:
        """Write the profile as it was into an empty folder, and the home's patch file two levels above that."""
        with self.locked():
            for file in self.files(chain.from_iterable(self.tree(snapshot).values())):
                if (name := os.fsdecode(file.name)) == MODULES:  # A link, whose packages follow as plain files.
                    continue
                path = Path(os.path.normpath(folder / name))
                path.parent.mkdir(parents=True, exist_ok=True)
                if file.mode:
                    path.write_bytes(file.data)
                    path.chmod(file.mode)
                    continue
                target = Path(os.path.normpath((self.profile / name).parent / os.fsdecode(file.data)))
                is_inside = target.is_relative_to(self.profile)
                layout.make_link(path, str(folder / target.relative_to(self.profile) if is_inside else target))

    def _get(self, piece: str) -> bytes:
        try:
            return self._vault.get(self._key, bytes.fromhex(piece))
        except Refused as problem:
            raise Refused("plugins.snapshot_damaged", error=problem.reason) from problem

    def current(self) -> Tree:
        """Store every file. Those whose sizes and times are as last time are not read again."""
        index = self._folder / "index"
        with self.locked():
            try:
                known = msgspec.json.decode(index.read_bytes(), type=dict[str, str])
            except (OSError, msgspec.DecodeError):
                known = {}
            units, stamps = self._store(self.profile, self._entries(), known)
            if stamps != known:
                write_atomic(private_dir(self._folder) / "index", msgspec.json.encode(stamps))
            return units

    def as_modules(self, folder: Path) -> Tree:
        """The units that this folder would give as the profile's `node_modules`."""
        return self._store(folder, layout.walk(folder, f"{MODULES}/"), {}, f"{MODULES}/")[0]

    def _store(
        self, root: Path, entries: Iterable[Entry], known: Mapping[str, str], prefix: str = ""
    ) -> tuple[Tree, dict[str, str]]:
        """Also gives each piece by the stamp of its files."""
        stored = {name.hex() for name in self._vault.held_by(_HOLDER + self._key.id)}
        settled = time.time_ns() - _RACY_NS
        units: Tree = defaultdict(tuple)
        stamps = {}
        for unit, group in _grouped(entries):
            facts = [
                (name, found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_mode) for name, found in group
            ]
            stamp = self._key.name_of(ascii(facts).encode()).hex()
            if (piece := known.get(stamp, "")) not in stored:
                piece = self._put([_read(root, name, found, prefix) for name, found in group])
            units[unit] += (piece,)
            if all(max(fact[2:4]) < settled for fact in facts):  # A newer file can change within the clock's tick.
                stamps[stamp] = piece
        self._intake.flush()
        return dict(units), stamps

    def _put(self, files: Sequence[File]) -> str:
        if self._intake.size > BATCH_BYTES:
            self._intake.flush()
        return self._intake.add(msgspec.msgpack.encode(files)).hex()

    def _entries(self) -> Iterator[Entry]:
        """The files that the user edits count by their content, even if they are links."""
        if self.profile.is_dir():
            yield from (entry for entry in layout.walk(self.profile) if entry[0] not in EDITED)
        yield from ((name, path.stat()) for name in EDITED if (path := self.path_of(name)).is_file())

    def path_of(self, name: str) -> Path:
        return Path(os.path.normpath(self.profile / name))

    def _plugins(self, units: Tree) -> tuple[str, ...]:
        with suppress(Problem, UnicodeError):
            for file in self.files(units.get(MANIFEST, ())):
                return tuple(layout.third_party(Package(self.profile / MANIFEST, file.data.decode())))
        return ()


def _grouped(entries: Iterable[Entry]) -> Iterator[tuple[str, list[Entry]]]:
    """The files of each piece, and its unit. Storing small files together is far quicker than one by one.

    Names decide where a piece ends, so that a new or changed file leaves the other pieces as they were.
    """
    unit, group, closed = "", list[Entry](), True
    for entry in entries:
        name, large = entry[0], entry[1].st_size > _LARGE_FILE
        if closed or large or unit == MODULES or not name.startswith(f"{unit}/"):
            if group:
                yield unit, group
            unit, group = _unit_of(name), []
        group.append(entry)
        closed = large or zlib.crc32(name.encode(errors="replace")) % _FILES_A_PIECE == 0
    if group:
        yield unit, group


def _unit_of(name: str) -> str:
    parts = name.split("/")
    depth = 1 if parts[0] != MODULES or len(parts) == 1 else 3 if parts[1].startswith("@") else 2
    return name if name == HOME_PATCH else "/".join(parts[:depth])


def _read(root: Path, name: str, found: os.stat_result, prefix: str) -> File:
    path = os.path.normpath(f"{root}/{name.removeprefix(prefix)}")
    if is_link(found):
        return File(os.fsencode(name), 0, os.fsencode(os.readlink(path)))
    with open(path, "rb", buffering=0) as file:
        return File(os.fsencode(name), stat.S_IMODE(found.st_mode) | stat.S_IRUSR, file.readall())


def _read_all(folder: Path) -> Iterator[Snapshot]:
    for path in folder.glob("*.json"):
        with suppress(FileNotFoundError, msgspec.DecodeError):
            data = path.read_bytes()
            if (version := msgspec.json.decode(data, type=_Version).version) > VERSION:
                raise Refused("plugins.snapshot_newer", path=path, found=version, known=VERSION)
            yield msgspec.json.decode(data, type=Snapshot)
