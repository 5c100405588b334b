"""What a path holds at one moment. Paths here are bytes, relative to a kept folder, with `/` between their parts."""

import os
import sys
from collections.abc import Iterator
from typing import Literal

import msgspec
from msgspec import Struct

from dsh_reins.vault import NAME_BYTES

ROOT = b""
TEMPORARY = b".dsh-reins-undo.tmp"
"""The name under which an undo writes a file before it moves it into place. It is never kept."""

ONLY_GIT = os.sep + os.curdir
"""Ends the root of a folder of which only `.git` is kept, for a workspace that is a worktree or a subfolder of it."""

Why = Literal["", "rebuildable", "large", "no_room", "unreadable"]


class State(Struct, frozen=True, gc=False, array_like=True):
    """None stands for a path that holds nothing."""

    kind: Literal["file", "link", "folder"]
    mode: int = 0
    content: bytes = b""
    """For a file, the names of its pieces in the vault. For a link, its target. For what is left out, a mark by which
    it is known again after a move."""
    size: int = 0
    modified: int = 0
    """In nanoseconds."""
    left_out: Why = ""
    maker: str = ""
    """The chain whose agent made it, if nobody else has changed it since."""

    @property
    def pieces(self) -> list[bytes]:
        if self.kind != "file" or self.left_out:
            return []
        return [self.content[start : start + NAME_BYTES] for start in range(0, len(self.content), NAME_BYTES)]


encode = msgspec.msgpack.Encoder().encode
decode = msgspec.msgpack.Decoder(State | None).decode


def same(one: State | None, other: State | None) -> bool:
    if one is None or other is None:
        return one is other
    return (one.kind, one.mode, one.content) == (other.kind, other.mode, other.content)


def same_but_for_mode(one: State | None, other: State | None) -> bool:
    return bool(one and other and (one.kind, one.content) == (other.kind, other.content))


def is_folder(state: State | None) -> bool:
    """A folder whose content is kept."""
    return state is not None and state.kind == "folder" and not state.left_out


def stamp_of(found: os.stat_result) -> int:
    """Differs after any change, apart from one within the same tick of the file system's clock."""
    return hash((found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_mode))


def changed_at(found: os.stat_result) -> int:
    """In nanoseconds. No program can set the change time, but on Windows that field holds the time of creation."""
    return found.st_mtime_ns if sys.platform == "win32" else found.st_ctime_ns


def has_fine_clock(found: os.stat_result) -> bool:
    return changed_at(found) % 10**9 != 0


def join(folder: bytes, name: bytes) -> bytes:
    return folder + b"/" + name if folder and name else folder or name


def split(path: bytes) -> tuple[bytes, bytes]:
    parent, _, name = path.rpartition(b"/")
    return parent, name


def ancestors(path: bytes) -> Iterator[bytes]:
    """Nearest first, and the root last."""
    while path:
        path = split(path)[0]
        yield path


def is_within(path: bytes, folder: bytes) -> bool:
    return not folder or path == folder or path.startswith(folder + b"/")


def relative(root: str, path: str) -> bytes | None:
    """None for a path outside the root. Both are absolute, and neither is looked up on the disk."""
    root, path = os.path.normpath(root), os.path.normpath(path)
    inside = os.path.join(root, "")
    if not os.path.normcase(os.path.join(path, "")).startswith(os.path.normcase(inside)):
        return None
    return os.fsencode(path[len(inside) :].replace(os.sep, "/"))


def shown(path: bytes) -> str:
    return path.decode(errors="backslashreplace") or "."


def repository_of(path: bytes) -> bytes | None:
    """The `.git` folder that the path is, or lies in."""
    before, found, _ = (b"/" + path + b"/").partition(b"/.git/")
    return join(before[1:], b".git") if found else None
