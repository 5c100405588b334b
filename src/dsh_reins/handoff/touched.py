"""The files that a chain read, changed and deleted, from its tool calls."""

import glob
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath
from typing import Any

import msgspec
from msgspec import Struct

from dsh_reins.effects import Effect
from dsh_reins.handoff.transcript import Transcript, Use
from dsh_reins.redact import redact

KEPT = 200
"""Of each kind, the most recent."""
SHELL_COMMANDS = 200
"""Only this many of the latest commands are parsed."""

ShellEffects = Callable[[str, dict[str, Any], str], Sequence[Effect]]
"""What a shell tool's arguments do, in a working folder."""

_FILE_TOOLS = {"read": "read", "read_image": "read", "write": "write", "edit": "write"}


class Touched(Struct, frozen=True):
    """Most recent first. Paths in the workspace are relative to it."""

    changed: tuple[str, ...] = ()
    read: tuple[str, ...] = ()
    deleted: tuple[str, ...] = ()


class _FileArguments(Struct):
    file_path: str = ""
    path: str = ""
    command: str = ""


def touched_in(transcript: Transcript, before: Touched, effects_of: ShellEffects) -> Touched:
    """`before` is what the earlier generations touched."""
    written: dict[str, bool] = {}  # For each path, whether the last call to change it deleted it.
    read: dict[str, None] = {}
    for kind, cwd, path in _latest_first(transcript, effects_of):
        if kind != "read" and len(written) < 2 * KEPT:
            written.setdefault(_shown(cwd, path, transcript.workspace), kind == "delete")
        elif kind == "read" and len(read) < 2 * KEPT:
            read[_shown(cwd, path, transcript.workspace)] = None
    for path in (*before.changed, *before.deleted):
        written.setdefault(path, path in before.deleted)
    written = {path: deleted for path, deleted in written.items() if _can_be_a_file(path, transcript.workspace)}
    gone = _gone(written, transcript.workspace)
    return Touched(
        changed=tuple(path for path in written if path not in gone)[:KEPT],
        read=tuple(path for path in dict.fromkeys((*read, *before.read)) if path not in written)[:KEPT],
        deleted=tuple(path for path in written if path in gone)[:KEPT],
    )


def _can_be_a_file(path: str, workspace: str) -> bool:
    """By its text alone, `mv a b` may also write b/a."""
    return path != "." and not os.path.isfile(os.path.join(workspace, os.path.dirname(path)))


def _gone(written: dict[str, bool], workspace: str) -> set[str]:
    """The disk knows better than the calls: a script may have removed a file, or an undo brought one back.

    It cannot tell for a pattern, a redacted name, or a path outside, which the sandbox may have kept apart. Nor is it
    asked after the workspace was moved.
    """
    plain = (path for path in written if not glob.has_magic(path) and not os.path.isabs(path))
    exists = {path: os.path.lexists(os.path.join(workspace, path)) for path in plain if os.path.isdir(workspace)}
    return {path for path, deleted in written.items() if not exists.get(path, not deleted)}


def _latest_first(transcript: Transcript, effects_of: ShellEffects) -> Iterator[tuple[str, str, str]]:
    """What was done to a path, in which folder, and the path."""
    commands = 0
    for use in dict.fromkeys(reversed(transcript.uses)):
        shell = use.tool in ("bash", "pwsh")
        commands += shell
        if not shell or commands <= SHELL_COMMANDS:
            for kind, path in _in_command(use, effects_of) if shell else _in_file_tool(use):
                yield kind, use.cwd, path


def _in_file_tool(use: Use) -> Iterator[tuple[str, str]]:
    if use.tool in _FILE_TOOLS or use.tool == "str_replace_editor":
        arguments = _decoded(use, _FileArguments) or _FileArguments()
        if path := arguments.file_path or arguments.path:
            yield _FILE_TOOLS.get(use.tool, "read" if arguments.command == "view" else "write"), path


def _in_command(use: Use, effects_of: ShellEffects) -> Iterator[tuple[str, str]]:
    for effect in reversed(effects_of(use.tool, _decoded(use, dict) or {}, use.cwd)):
        known = "…" not in effect.target and not effect.target.startswith("/dev/")
        if known and (effect.kind == "delete" or (effect.kind in ("read", "write") and not effect.recursive)):
            yield effect.kind, effect.target


def _decoded(use: Use, kind: type[Any]) -> Any:
    try:
        return msgspec.json.decode(use.arguments, type=kind)
    except (msgspec.DecodeError, RecursionError):
        return None


def _shown(cwd: str, path: str, workspace: str) -> str:
    whole = PurePath(os.path.normpath(os.path.join(cwd, path)))
    return redact((whole.relative_to(workspace) if whole.is_relative_to(workspace) else whole).as_posix())
