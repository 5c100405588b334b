"""Isolation as it stands in a profile: rows of its patch file, and the code that they load.

One row for each of the plugin's keeps that out of DSH's process, and one more loads the stand-in.
Call `write` and `clear` inside DSH's `writer_lock`.
"""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from dsh_reins.dsh import desktop
from dsh_reins.dsh.patch_edit import cut
from dsh_reins.dsh.patches import Js, parse_patch
from dsh_reins.dsh.profile import PATCH, read_text, writer_lock
from dsh_reins.errors import Problem, Refused
from dsh_reins.files import write_atomic
from dsh_reins.plugins import layout, set_aside

VERSION = 1
FOLDER = ".reins-isolation"
STAND_IN = f"./{FOLDER}/stand-in.mjs"
MARK = Js("'isolated by Reins'")
_CODE = Path(__file__).parent / "host"


class Limits(NamedTuple):
    timeout: int
    """Seconds for a call of a tool that declares no limit of its own."""
    stall: int
    """Seconds for which the child's event loop may be blocked."""


def row_id(name: str) -> str:
    return f"reins-isolated-{name}"


def isolated(profile: Path) -> dict[str, bool]:
    """The plugins that have a stand-in, and whether all their rows are still kept out. A damaged patch has none."""
    with suppress(Problem):
        if STAND_IN in (text := _text(profile)):
            patch = parse_patch(text, profile / PATCH)
            off = {str(row.get("id")): row["disabled"] for row in patch if "disabled" in row}
            configs = (config for _, config in _stand_ins(patch))
            return {str(each.get("plugin")): all(map(off.get, layout.table(each, "off"))) for each in configs}
    return {}


def unisolated(profile: Path, name: str) -> list[dict[str, Any]]:
    """The profile's patch as it would be if this plugin were not isolated."""
    return parse_patch(_without(_text(profile), profile / PATCH, name), profile / PATCH)


def write(profile: Path, name: str, off: Mapping[str, bool | Js], limits: Limits) -> None:
    """`off` has each row's own `disabled`. The code goes first, since a running DSH obeys the patch at once."""
    path = profile / PATCH
    config = {"version": VERSION, "plugin": name, **limits._asdict(), "off": dict(off)}
    added: list[dict[str, Any]] = [{"id": id, "disabled": MARK} for id in off]
    added.append({"insert": [{"id": row_id(name), "name": STAND_IN, "config": config}]})
    text = _without(_text(profile), path, name)
    before, line_end = parse_patch(text, path), "\r\n" if "\r\n" in text else "\n"
    text += line_end * (bool(before) and not text.endswith("\n"))
    for position, row in enumerate(added, len(before)):
        text = set_aside.inserted(text, f"- {_flow(row)}{line_end}", position)
        text += line_end * (not text.endswith("\n"))
    with suppress(Problem):
        if parse_patch(text, path) == [*before, *added]:
            (profile / FOLDER).mkdir(exist_ok=True)
            for file in _CODE.glob("*.mjs"):
                write_atomic(profile / FOLDER / file.name, file.read_bytes())
            return write_atomic(path, text.encode())
    raise Refused("setup.cannot_edit", path=path, entry=row_id(name))


def clear(profile: Path, name: str) -> None:
    if name not in isolated(profile):
        return
    text = _without(_text(profile), profile / PATCH, name)
    write_atomic(profile / PATCH, text.encode())
    if STAND_IN not in text:  # A stand-in that was set aside is a comment, and needs the code when it comes back.
        layout.delete(profile / FOLDER)


def clear_all(profile: Path) -> list[str]:
    """For an uninstall, which takes no snapshot: that would need settings and state that may be the trouble."""
    if names := list(isolated(profile)):
        desktop.require_closed(profile)
        with writer_lock(profile):
            for name in names:
                clear(profile, name)
    return names


def _text(profile: Path) -> str:
    return read_text(profile / PATCH) if os.path.lexists(profile / PATCH) else "[]\n"


def _stand_ins(patch: list[dict[str, Any]]) -> Iterator[tuple[tuple[int | str, ...], dict[str, Any]]]:
    """The way to each, and its config. The user may have added rows beside it."""
    for position, row in enumerate(patch):
        inserted = row["insert"] if isinstance(row.get("insert"), list) else []
        for index, each in enumerate(inserted):
            if isinstance(each, dict) and each.get("name") == STAND_IN:
                yield (position,) if len(inserted) == 1 else (position, "insert", index), layout.table(each, "config")


def _without(text: str, path: Path, name: str) -> str:
    patch = parse_patch(text, path)
    ours = [(keys, config) for keys, config in _stand_ins(patch) if config.get("plugin") == name]
    ids = {id for _, config in ours for id in layout.table(config, "off")}
    cuts = [keys for keys, _ in ours]
    for position, row in enumerate(patch):
        if row.get("disabled") == MARK and str(row.get("id")) in ids:
            cuts.append((position,) if row.keys() == {"id", "disabled"} else (position, "disabled"))
        elif row.get("id") == row_id(name):  # DSH's Plugins page switched the stand-in.
            cuts.append((position,))
    for keys in sorted(cuts, reverse=True):
        text = cut(text, path, keys).apply(text)
    return text


def _flow(value: object) -> str:
    """One line of YAML, which fits a block list and a `[...]` alike."""
    if isinstance(value, Js):
        return f"!!js {json.dumps(value.source, ensure_ascii=False)}"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    return json.dumps(value, ensure_ascii=False)
