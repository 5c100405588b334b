"""Taking one entry out of a patch file's text while every other byte stays."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from dsh_reins.dsh.patches import parse_patch, reader
from dsh_reins.errors import BadInput, Refused

Key = int | str


class Splice(NamedTuple):
    start: int
    old: str
    new: str

    def apply(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.start + len(self.old) :]

    def undo(self, text: str) -> str:
        return Splice(self.start, self.new, self.old).apply(text)


def cut(text: str, path: Path, keys: Sequence[Key]) -> Splice:
    """The edit that removes what `keys` lead to, such as `(0, "config", "defaultPreset")`.

    The result is read back, and refused unless that entry is all that changed.
    """
    expected: Any = parse_patch(text, path)
    holder, parent = expected, reader().compose(text)
    try:
        for key in keys[:-1]:
            holder, parent = holder[key], _entries(parent)[_position(parent, key)][1]
        del holder[keys[-1]]
        splice = _remove(text, parent, _position(parent, keys[-1]))
        if parse_patch(splice.apply(text), path) == expected:
            return splice
    except (BadInput, ValueError, RecursionError):
        pass
    raise Refused("setup.cannot_edit", path=path, entry=keys[-1])


def _entries(parent: Node) -> list[tuple[Node, Node]]:
    """Where each entry begins, and its value."""
    return parent.value if isinstance(parent, MappingNode) else [(item, item) for item in parent.value]


def _position(parent: Node, key: Key) -> int:
    return key if isinstance(key, int) else [name.value for name, _ in parent.value].index(key)


def _end(node: Node) -> int:
    """A block's own end mark lies beyond the comments that follow it."""
    if isinstance(node, ScalarNode) or node.flow_style:  # type: ignore[attr-defined]
        return int(node.end_mark.index)
    return _end(_entries(node)[-1][1])


def _remove(text: str, parent: Any, position: int) -> Splice:
    entries = _entries(parent)
    first, value = entries[position]
    start, end, new = first.start_mark.index, _end(value), ""
    if len(entries) == 1:
        start, end = parent.start_mark.index, _end(parent)
        new = "{}" if isinstance(parent, MappingNode) else "[]"
    elif parent.flow_style and position:
        start = _end(entries[position - 1][1])
    elif parent.flow_style:
        end = entries[1][0].start_mark.index
    else:
        if not isinstance(parent, MappingNode):
            start = text.rindex("-", 0, start)
        start = text.rfind("\n", 0, start) + 1 or int(text.startswith("\ufeff"))
        end = text.find("\n", end - 1) + 1 or len(text)
    return Splice(start, text[start:end], new)
