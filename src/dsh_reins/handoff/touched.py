"""The files that a chain read and changed, from its tool calls."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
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

_CHANGES = {"read": False, "read_image": False, "write": True, "edit": True}


class Touched(Struct, frozen=True):
    """Most recent first. Paths in the workspace are relative to it."""

    changed: tuple[str, ...] = ()
    read: tuple[str, ...] = ()


class _FileArguments(Struct):
    file_path: str = ""
    path: str = ""
    command: str = ""


def touched_in(transcript: Transcript, before: Touched, effects_of: ShellEffects) -> Touched:
    found: dict[bool, dict[tuple[str, str], None]] = {True: {}, False: {}}
    commands = 0
    for use in dict.fromkeys(reversed(transcript.uses)):
        shell = use.tool in ("bash", "pwsh")
        commands += shell
        if shell and commands > SHELL_COMMANDS:
            continue
        for changes, path in _in_command(use, effects_of) if shell else _in_file_tool(use):
            found[changes][use.cwd, path] = None

    def latest(paths: Iterable[tuple[str, str]], earlier: Sequence[str], without: Sequence[str]) -> tuple[str, ...]:
        shown = (_shown(cwd, path, transcript.workspace) for cwd, path in list(paths)[: 2 * KEPT])
        skipped = set(without)
        return tuple(path for path in dict.fromkeys((*shown, *earlier)) if path not in skipped)[:KEPT]

    changed = latest(found[True], before.changed, ())
    return Touched(changed, latest(found[False], before.read, changed))


def _in_file_tool(use: Use) -> Iterator[tuple[bool, str]]:
    if use.tool in _CHANGES or use.tool == "str_replace_editor":
        arguments = _decoded(use, _FileArguments) or _FileArguments()
        if path := arguments.file_path or arguments.path:
            yield _CHANGES.get(use.tool, arguments.command != "view"), path


def _in_command(use: Use, effects_of: ShellEffects) -> Iterator[tuple[bool, str]]:
    for effect in effects_of(use.tool, _decoded(use, dict) or {}, use.cwd):
        known = "…" not in effect.target and not effect.target.startswith("/dev/")
        if known and effect.kind in ("read", "write", "delete") and not (effect.kind != "delete" and effect.recursive):
            yield effect.kind != "read", effect.target


def _decoded(use: Use, kind: type[Any]) -> Any:
    try:
        return msgspec.json.decode(use.arguments, type=kind)
    except (msgspec.DecodeError, RecursionError):
        return None


def _shown(cwd: str, path: str, workspace: str) -> str:
    whole = PurePath(os.path.normpath(os.path.join(cwd, path)))
    return redact((whole.relative_to(workspace) if whole.is_relative_to(workspace) else whole).as_posix())
