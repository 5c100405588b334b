"""Faults that show in a package's own files: its manifest, its patches, and the files that they name."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from dsh_reins.dsh.patches import parse_patch
from dsh_reins.dsh.profile import read_text
from dsh_reins.errors import BadInput
from dsh_reins.plugins import layout
from dsh_reins.plugins.findings import Fault, fault
from dsh_reins.plugins.layout import MANIFEST


class PatchRow(NamedTuple):
    """A row that a patch inserts, or a patch that changes a row."""

    data: dict[str, Any]
    inserted: bool
    file: str
    line: int | None

    @property
    def id(self) -> str:
        return str(self.data.get("id") or "")

    @property
    def name(self) -> str:
        return str(self.data.get("name") or "")


class _Found(Exception):
    def __init__(self, code: str, file: str, line: int | None = None, error: str = "", subject: str = "") -> None:
        self.fault = fault("manifest", code, file=file, line=line, error=error, subject=subject)


def inspect(folder: Path) -> tuple[Fault | None, list[PatchRow]]:
    """The first fault, or else the rows of the package's patches."""
    try:
        manifest = _manifest(folder)
        rows = [row for name in _patch_names(manifest) for row in _rows(folder, name)]
        for row in rows:
            _check_entry(folder, manifest, row)
        if "client" in layout.table(manifest, "dsh") and any(_is_main(manifest, row) for row in rows):
            _check_browser_file(folder, manifest)
    except _Found as found:
        return found.fault, []
    return None, rows


def are_own(rows: Sequence[PatchRow], name: str) -> bool:
    """Whether there are rows, and all only insert modules of this package."""
    return bool(rows) and all(row.inserted and f"{row.name}/".startswith(f"{name}/") for row in rows)


def _manifest(folder: Path) -> dict[str, Any]:
    try:
        text = read_text(folder / MANIFEST)
        if text.startswith("\ufeff"):
            raise _Found("bom", MANIFEST, 1)
        manifest = json.loads(text)
    except (BadInput, ValueError, RecursionError) as error:
        raise _Found("json", MANIFEST, getattr(error, "lineno", None), str(error.__cause__ or error)) from error
    if not isinstance(manifest, dict) or not layout.is_package_name(manifest.get("name")):
        raise _Found("name", MANIFEST)
    return manifest


def _patch_names(manifest: dict[str, Any]) -> list[str]:
    named = layout.table(manifest, "dsh", "bundle").get("patch")
    names = [named] if isinstance(named, str) else named
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise _Found("not_bundle", MANIFEST)
    return [name.removeprefix("./") for name in names]


def _rows(folder: Path, name: str) -> Iterator[PatchRow]:
    path = folder / name.lstrip("/")
    if not path.is_file() or not path.resolve().is_relative_to(folder.resolve()):
        raise _Found("patch_missing", MANIFEST, subject=name)
    text = ""
    try:
        text = read_text(path)
        patches = parse_patch(text, path)
    except BadInput as error:
        if (cause := error.__cause__) is None:
            raise _Found("patch_list", name) from error
        mark = getattr(cause, "problem_mark", None)
        said = str(getattr(cause, "problem", None) or cause)
        code = "patch_after_empty" if "[]" in text.splitlines() else "patch_syntax"
        raise _Found(code, name, mark.line + 1 if mark else None, said) from error
    for patch in patches:
        if patch.get("insert") is None:
            yield PatchRow(patch, False, name, _line_of(text, patch.get("id")))
        else:
            yield from _inserted(patch["insert"], name, text, set())


def _inserted(rows: object, file: str, text: str, seen: set[int]) -> Iterator[PatchRow]:
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise _Found("insert_shape", file, _line_of(text, "insert", key=""))
    if id(rows) in seen:  # YAML aliases can repeat a list without end.
        return
    seen.add(id(rows))
    for row in rows:
        found = PatchRow(row, True, file, _line_of(text, row.get("id")))
        if not isinstance(row.get("name"), str):
            raise _Found("row_nameless", file, found.line, subject=found.id)
        yield found
        if row.get("group") and isinstance(row.get("config"), list):
            yield from _inserted(row["config"], file, text, seen)


def _line_of(text: str, value: object, key: str = "id") -> int | None:
    found = re.search(rf"{key}\W*{re.escape(str(value))}(?![\w-])" if key else rf"{value}\W?:", text) if value else None
    return text.count("\n", 0, found.start()) + 1 if found else None


def _is_main(manifest: dict[str, Any], row: PatchRow) -> bool:
    return row.inserted and row.name == manifest["name"] and not row.data.get("disabled")


def _check_entry(folder: Path, manifest: dict[str, Any], row: PatchRow) -> None:
    name = manifest["name"]
    if not row.inserted or row.data.get("disabled") or not f"{row.name}/".startswith(f"{name}/"):
        return
    file = layout.exported(manifest, "." + row.name.removeprefix(name))
    if file and not (folder / file).exists():
        raise _Found("entry_missing", MANIFEST, subject=file.removeprefix("./"))


def _check_browser_file(folder: Path, manifest: dict[str, Any]) -> None:
    for_web = layout.table(manifest, "dsh", "client").get("platform") == "web"
    if for_web and "./client" not in layout.table(manifest, "exports"):  # DSH looks for this very key.
        raise _Found("client_unexported", MANIFEST)
    file = layout.exported(manifest, "./client")
    if file and not (folder / file).exists():
        raise _Found("client_missing", MANIFEST, subject=file.removeprefix("./"))
