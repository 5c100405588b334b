"""The few edits that we make to the user's own patch file, each of which leaves the rest of it as it was."""

import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal

import msgspec

from dsh_reins.dsh.patch_edit import Key, Splice, cut
from dsh_reins.dsh.patches import parse_patch
from dsh_reins.dsh.profile import PATCH, read_text
from dsh_reins.files import write_atomic
from dsh_reins.setup.bundles import OWN_FOLDER, ROW
from dsh_reins.setup.mode import MODE, permission_rows

Rows = list[dict[str, Any]]
Finder = Callable[[Rows], Iterator[tuple[Key, ...]]]

_UNDO = f"{OWN_FOLDER}/default.before"


class _Undo(msgspec.Struct):
    version: Literal[1]
    digest: str
    """Of the file as we left it. The splice fits no other text."""
    splice: Splice


def our_rows(rows: Rows) -> Iterator[tuple[Key, ...]]:
    """Rows aimed at our plugin, such as the one that DSH writes when its row is switched off."""
    return ((index,) for index, row in enumerate(rows) if row.get("id") == ROW and "insert" not in row)


def off_rows(rows: Rows) -> Iterator[tuple[Key, ...]]:
    return (keys for keys in our_rows(rows) if rows[int(keys[0])].get("disabled") is True)


def our_mode(rows: Rows) -> Iterator[tuple[Key, ...]]:
    """Our mode's name, written by hand. As an entry it outlives us; as a default with no entry it breaks the menu."""
    for index, config in permission_rows(rows):
        if config.get("defaultPreset") == MODE:
            yield index, "config", "defaultPreset"
        if isinstance(presets := config.get("presets"), dict) and MODE in presets:
            yield index, "config", "presets", MODE


def without(folder: Path, *finders: Finder) -> str | None:
    """The patch with all that the finders name taken out; None if they name nothing."""
    path = folder / PATCH
    if not path.is_file() or ROW.encode() not in path.read_bytes():
        return None
    text = original = read_text(path)
    for find in finders:
        while keys := next(find(parse_patch(text, path)), None):
            text = cut(text, path, keys).apply(text)
    return None if text == original else text


def clear_default(folder: Path) -> None:
    """Remove the saved permission default, which makes ours the default. Call it inside `writer_lock`."""
    path = folder / PATCH
    text = read_text(path)
    for index, config in list(permission_rows(parse_patch(text, path)))[-1:]:
        if "defaultPreset" in config:
            splice = cut(text, path, (index, "config", "defaultPreset"))
            cleared = splice.apply(text).encode()
            write_atomic(folder / _UNDO, msgspec.json.encode(_Undo(1, hashlib.sha256(cleared).hexdigest(), splice)))
            write_atomic(path, cleared)


def with_default_restored(folder: Path) -> str | None:
    """The patch as it was before `clear_default`, unless the user has saved settings since."""
    try:
        undo = msgspec.json.decode((folder / _UNDO).read_bytes(), type=_Undo)
        data = (folder / PATCH).read_bytes()
    except (OSError, msgspec.DecodeError):
        return None
    return undo.splice.undo(data.decode()) if hashlib.sha256(data).hexdigest() == undo.digest else None
