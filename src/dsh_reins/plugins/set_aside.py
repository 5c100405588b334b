"""Setting a plugin or a patch row aside, and bringing it back. Call these inside DSH's `writer_lock`.

A plugin keeps its files and only leaves the list of bundles. A row stays in its file, as a comment.
"""

import re
from pathlib import Path
from textwrap import dedent, indent

from dsh_reins.dsh.patch_edit import cut
from dsh_reins.dsh.patches import parse_patch, reader
from dsh_reins.dsh.profile import read_package, read_text
from dsh_reins.errors import Problem, Refused
from dsh_reins.files import write_atomic
from dsh_reins.plugins import layout
from dsh_reins.plugins.layout import MODULES
from dsh_reins.plugins.records import SetAside


def _mark(id: int) -> str:
    return f"# set aside by Reins ({id}): "


def take_out(profile: Path, entry: SetAside, id: int) -> None:
    if entry.file is None:
        package = read_package(profile)
        package.bundles = [name for name in package.bundles if name != entry.name]
        package.save()
        modules = profile / MODULES
        for name in layout.hoisted_core(profile, package, [entry.name]):  # It would go on shadowing DSH's own.
            (modules / entry.name / MODULES / name).parent.mkdir(parents=True, exist_ok=True)
            (modules / name).rename(modules / entry.name / MODULES / name)
        return
    path = Path(entry.file)
    text = read_text(path)
    splice = cut(text, path, (entry.position,))
    rest, line_end = splice.apply(text), "\r\n" if "\r\n" in text else "\n"
    comment = "".join(_mark(id) + line + line_end for line in _as_block(text, splice.old, entry.position))
    write_atomic(path, (rest + line_end * (not rest.endswith("\n")) + comment).encode())


def _as_block(text: str, removed: str, position: int) -> list[str]:
    """The row as the lines of one list item, even if the file is one `[...]`."""
    rows = reader().compose(text)
    if not rows.flow_style:
        return dedent(" " * rows.start_mark.column * (not removed.startswith(" ")) + removed).splitlines()
    row = rows.value[position]
    first, *more = text[row.start_mark.index : row.end_mark.index].splitlines()
    return [f"- {first}", *(f"  {line}" for line in more)]


def is_aside(profile: Path, entry: SetAside) -> bool:
    """The user may have undone it by hand, or rolled back."""
    try:
        if entry.file:
            return _mark(entry.id) in read_text(Path(entry.file))
        package = read_package(profile)
    except Problem:
        return False
    return entry.name not in package.bundles and (profile / MODULES / entry.name).exists()


def put_back(profile: Path, entry: SetAside) -> None:
    if entry.file is None:
        package = read_package(profile)
        package.bundles.insert(entry.position, entry.name)
        package.save()
        return
    path = Path(entry.file)
    write_atomic(path, with_row_back(read_text(path), path, entry).encode())


def with_row_back(text: str, path: Path, entry: SetAside) -> str:
    marked = re.compile(rf"^{re.escape(_mark(entry.id).rstrip())} ?(.*\n?)", re.MULTILINE)
    block, rest = "".join(marked.findall(text)), marked.sub("", text)
    wanted = parse_patch(rest, path)
    position = min(entry.position, len(wanted))
    wanted[position:position] = parse_patch(block, path)
    restored = inserted(rest, block, position)
    if parse_patch(restored, path) != wanted:
        raise Refused("setup.cannot_edit", path=path, entry=entry.name)
    return restored


def inserted(text: str, block: str, position: int) -> str:
    rows = reader().compose(text)
    if not rows.value:
        start, column = rows.start_mark.index, rows.start_mark.column
        return text[:start] + indent(block, " " * column).strip() + text[rows.end_mark.index :]
    last = position == len(rows.value)
    if rows.flow_style:
        item = block.strip().removeprefix("- ")
        at = rows.value[-1].end_mark.index if last else rows.value[position].start_mark.index
        return text[:at] + (f", {item}" if last else f"{item}, ") + text[at:]
    at = len(text) if last else text.rfind("\n", 0, text.rindex("-", 0, rows.value[position].start_mark.index)) + 1
    at = at or int(text.startswith("\ufeff"))
    return text[:at] + indent(block, " " * rows.start_mark.column) + text[at:]
