"""Faults between a plugin and the profile that it would join. No plugin code runs for these."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from dsh_reins.locale import Text
from dsh_reins.plugins import layout
from dsh_reins.plugins.findings import Fault, fault
from dsh_reins.plugins.layout import MANIFEST, MODULES, OFFICIAL, OURS
from dsh_reins.plugins.manifest import PatchRow

# No row names these, yet every row shares their objects.
_FOUNDATIONS = ("@deepseek-ai/dsh", "@deepseek-ai/cordis", "@deepseek-ai/dsh-scope", "@deepseek-ai/dsh-app-boot")
_ROW = re.compile(r"^# == ([^,\n]+)|^(- .*(?:\n(?: .*)?$)*)", re.MULTILINE)
_FIELD = re.compile(r"^[- ] (id|name): ['\"]?(.+?)['\"]?$", re.MULTILINE)


class Owner(Struct, frozen=True):
    name: str
    """The module that the row loads."""
    layer: str
    """The bundle or patch file that inserts it."""


class Tree(Struct, frozen=True):
    """The profile's rows, as `--dump-config` composes them."""

    rows: dict[str, Owner]
    ids: frozenset[str]
    """Those in groups and presets too."""
    core: frozenset[str]
    """The packages of DSH's that must exist only once."""


def read_tree(dump: str) -> Tree:
    """DSH prints one fixed layout, and a YAML parser would take longer than all the other static checks together."""
    rows, layer = {}, ""
    for heading, row in _ROW.findall(dump):
        if heading:
            layer = Path(heading).name if heading.endswith((".yml", ".yaml")) else heading
        elif "id" in (fields := dict(_FIELD.findall(row))):
            rows[fields["id"]] = Owner(fields.get("name", ""), layer)
    ids = re.findall(r"^ *[- ] id: ['\"]?(.+?)['\"]?$", dump, re.MULTILINE)
    core = re.findall(rf"^ +name: '({OFFICIAL}[\w.-]+)", dump, re.MULTILINE)
    bundles = (owner.layer for owner in rows.values() if owner.layer.startswith(OFFICIAL))
    return Tree(rows, frozenset(ids), frozenset((*core, *bundles, *_FOUNDATIONS)))


def row_faults(name: str, rows: Sequence[PatchRow], tree: Tree) -> Iterator[Fault]:
    if name in tree.core or name in OURS:
        yield fault("conflicts", "reserved_name", subject=name, file=MANIFEST)
    own: dict[str, PatchRow] = {}
    for row in rows:
        if row.inserted and (owner := tree.rows.get(row.id)):
            yield _at(row, "id_taken", module=owner.name, layer=owner.layer)
        elif row.inserted and row.id in own and own[row.id].data != row.data:
            yield _at(row, "id_twice")
        elif not row.inserted and row.id in tree.rows and tree.rows[row.id].name in OURS and row.data.get("disabled"):
            yield _at(row, "reins_off")
        if row.inserted and row.id:
            own[row.id] = row
    idle = without_effect(rows, tree)
    for row in idle:
        # A patch may well aim at a row that only some profiles have. It may not be the plugin's own row, or its all.
        if len(idle) == len(rows) or f"{row.name}/".startswith((f"{name}/", "./")):
            yield _at(row, "no_insert" if row.name else "no_effect")


def without_effect(rows: Sequence[PatchRow], tree: Tree) -> list[PatchRow]:
    own = {row.id for row in rows if row.inserted}

    def misses(row: PatchRow) -> bool:
        if owner := tree.rows.get(row.id):
            return row.name not in ("", owner.name)
        return not row.id or (row.id not in tree.ids and row.id not in own)

    return [row for row in rows if not row.inserted and misses(row)]


def changed_rows(rows: Sequence[PatchRow], tree: Tree) -> list[tuple[PatchRow, Text]]:
    """What the patch does to rows that are not its own, switching off first."""
    theirs = [row for row in rows if not row.inserted and row.id in tree.rows]
    theirs.sort(key=lambda row: not row.data.get("disabled"))
    return [
        (row, Text(f"plugins.{'disables' if row.data.get('disabled') else 'changes'}", id=row.id)) for row in theirs
    ]


def second_copies(folder: Path, dependencies: Iterable[str], tree: Tree) -> Iterator[Fault]:
    """A second copy has its own symbols and classes: DSH starts cleanly, and then calls fail."""
    for name in sorted(dependencies):
        if name in tree.core:
            yield fault("conflicts", "second_copy", subject=name, file=MANIFEST)
    for alias, copy in layout.packages_in(folder / MODULES):
        for name in {alias, str(layout.manifest_of(copy).get("name"))} & tree.core:
            yield fault("conflicts", "second_copy", subject=name, file=copy.relative_to(folder).as_posix())


def _at(row: PatchRow, code: str, **params: str) -> Fault:
    return fault("conflicts", code, error="", file=row.file, line=row.line, subject=row.id or row.name, **params)
