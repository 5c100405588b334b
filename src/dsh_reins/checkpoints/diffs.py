"""How one file differs between two states, for the user to read."""

import difflib
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from dsh_reins.checkpoints.states import State
from dsh_reins.locale import Text
from dsh_reins.redact import printable, redact
from dsh_reins.vault import Key, Vault

_LARGEST_BYTES = 1 << 20
_MOST_LINES = 2000
_MOST_COMPARED = 5000
"""Where lines repeat, the matcher's time grows with the square of their number."""
_LINE_CHARS = 2000
_CONTEXT = 3


class Line(Struct, frozen=True, array_like=True):
    sign: Literal["+", "-", " ", "…"]
    old: int | None
    new: int | None
    text: str


class Diff(Struct, frozen=True):
    lines: list[Line]
    notes: list[Text]


def diff(vault: Vault, key: Key, before: State | None, after: State | None) -> Diff:
    notes = []
    if before and after and before.kind == after.kind and before.mode != after.mode:
        notes.append(Text("checkpoints.diff_mode", before=f"{before.mode:o}", after=f"{after.mode:o}"))
    if before and after and (before.kind, before.content) == (after.kind, after.content):
        return Diff([], notes)
    old, new = _text(vault, key, before), _text(vault, key, after)
    if old is None or new is None:
        sizes = {"before": before.size if before else 0, "after": after.size if after else 0}
        return Diff([], [*notes, Text("checkpoints.diff_not_text", **sizes)])
    lines = list(_lines(_split(redact(old)), _split(redact(new))))
    if not lines and old != new:
        notes.append(Text("checkpoints.diff_unseen"))
    if len(lines) > _MOST_LINES:
        notes.append(Text("checkpoints.diff_cut", count=len(lines) - _MOST_LINES))
    return Diff(lines[:_MOST_LINES], notes)


def _text(vault: Vault, key: Key, state: State | None) -> str | None:
    if not state or state.kind == "folder":
        return ""
    if state.kind == "link":
        return f"-> {state.content.decode(errors='replace')}"
    if state.left_out or state.size > _LARGEST_BYTES:
        return None
    data = b"".join(vault.get(key, piece) for piece in state.pieces)
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16", errors="replace")
    if b"\0" in data:
        return None
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("gb18030", errors="replace")


def _split(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _shared(old: Sequence[str], new: Sequence[str]) -> int:
    """How many lines both begin with."""
    pairs = enumerate(zip(old, new, strict=False))
    return next((at for at, (one, other) in pairs if one != other), min(len(old), len(new)))


def _lines(old: Sequence[str], new: Sequence[str]) -> Iterator[Line]:
    start = max(_shared(old, new) - _CONTEXT, 0)
    end = max(_shared(old[start:][::-1], new[start:][::-1]) - _CONTEXT, 0)
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if min(len(old), len(new)) > _MOST_COMPARED and len(set(old)) < len(old) / 2:
        groups = [[("replace", 0, len(old), 0, len(new))]]
    else:
        groups = list(difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT))
    for number, group in enumerate(groups):
        if number:
            yield Line("…", None, None, "")
        for tag, old_from, old_to, new_from, new_to in group:
            for at in range(old_from, old_to):
                twin = start + new_from + at - old_from + 1 if tag == "equal" else None
                yield Line(" " if twin else "-", start + at + 1, twin, printable(old[at][:_LINE_CHARS]))
            for at in range(new_from, new_to) if tag != "equal" else ():
                yield Line("+", None, start + at + 1, printable(new[at][:_LINE_CHARS]))
