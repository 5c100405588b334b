"""Whether a plugin can be isolated: first by its files, then by what it does as it loads in a child."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from dsh_reins.dsh.patches import Js
from dsh_reins.locale import Text
from dsh_reins.plugins import layout
from dsh_reins.plugins.manifest import PatchRow


class Need(Struct, frozen=True):
    kind: Literal["service", "event", "feature"]
    name: str


class Tool(Struct, frozen=True):
    name: str


class Loaded(Struct, frozen=True):
    tools: tuple[Tool, ...]
    needs: tuple[Need, ...]
    wants: tuple[str, ...]
    """Services that it uses where they exist."""
    provides: tuple[str, ...]


class Survey(Struct, frozen=True):
    """What survey.mjs saw."""

    offered: frozenset[str]
    used: frozenset[str]
    inside: tuple[str, ...]
    """The plugin's rows that ran in DSH's own process all the same."""
    loaded: Loaded | None = None


def obstacles_in_files(folder: Path, rows: Sequence[PatchRow]) -> Iterator[Text]:
    if layout.has_browser_half(folder):
        yield Text("isolation.has_browser")
    own = {row.id for row in rows if row.inserted}
    for row in rows:
        if not row.inserted and row.id not in own:
            yield Text("isolation.changes_row", id=row.id)
        elif not row.id:
            yield Text("isolation.row_without_id", module=row.name)
        elif row.data.keys() & {"group", "isolate", "intercept"}:
            yield Text("isolation.is_group", id=row.id)


def switches(rows: Sequence[PatchRow], user_patch: Sequence[dict[str, Any]]) -> dict[str, bool | Js]:
    """Each row that may run, and its `disabled` once the user's patch is applied."""
    names = {row.id: row.name for row in rows if row.inserted}
    found = dict.fromkeys(names, None)
    for patch in (*(row.data for row in rows), *user_patch):
        if (id := str(patch.get("id"))) in names and patch.get("name", names[id]) == names[id]:
            found[id] = patch.get("disabled", found[id])
    return {id: off or False for id, off in found.items() if not off or isinstance(off, Js)}


def obstacles_in_trial(survey: Survey) -> Iterator[Text]:
    yield from (Text("isolation.forced_on", id=id) for id in survey.inside)
    if loaded := survey.loaded:
        optional = (Need("service", name) for name in loaded.wants if name in survey.offered)
        needs = dict.fromkeys((*loaded.needs, *optional))
        yield from (Text(f"isolation.needs_{need.kind}", name=need.name) for need in needs)
        yield from (Text("isolation.provides", name=name) for name in loaded.provides if name in survey.used)
        if not (needs or loaded.tools):
            yield Text("isolation.no_tools")
