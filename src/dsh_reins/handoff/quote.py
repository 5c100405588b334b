"""Carrying text from a log into a prompt: redacted, screened, marked with its origin, and only then cut.

Sizes are UTF-8 bytes. Three to a token overestimates English, code and Chinese alike.
"""

import re
from collections.abc import Iterable
from typing import Any

import msgspec

from dsh_reins.handoff.injection import WITHHELD, is_suspect, screened
from dsh_reins.handoff.transcript import Entry
from dsh_reins.redact import redact

BYTES_PER_TOKEN = 3
RESULT_CHARS = 1500
"""A longer result, or argument, is carried as a pointer."""

_TAGS = {
    "user": "user-said",
    "edit": "user-edit",
    "agent": "agent-said",
    "call": "tool-call",
    "result": "tool-data",
    "notice": "tool-data",
}
_NAMES = "user-said|user-edit|agent-said|agent-notes|tool-call|tool-data"
_OUR_TAG = re.compile(rf"<(?=\s{{0,8}}/?\s{{0,8}}(?:{_NAMES}))", re.IGNORECASE)
_WHOLE_TAG = re.compile(rf"</?(?:{_NAMES})\b[^<>\n]{{0,200}}>")
_UNSAFE_IN_NAME = re.compile(r"[^\w.:-]")


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def cut(text: str, limit: int, mark: str = "…") -> str:
    """At most `limit` bytes: the start and the end, around the mark."""
    data = text.encode(errors="replace")
    if len(data) <= limit:
        return text
    room = limit - size(mark)
    if room <= 0:
        return ""
    end = room // 3
    return data[: room - end].decode(errors="ignore") + mark + data[len(data) - end :].decode(errors="ignore")


def fitting(lines: Iterable[str], limit: int) -> list[str]:
    """The leading lines that fit, each with its line break."""
    kept = []
    for line in lines:
        limit -= size(line) + 1
        if limit < 0:
            break
        kept.append(line)
    return kept


def escaped(text: str) -> str:
    """Nothing in it can open or close a tag of ours."""
    return _OUR_TAG.sub("&lt;", text)


def tagged(tag: str, text: str, attributes: str = "") -> str:
    return f"<{tag}{attributes}>{escaped(text)}</{tag}>"


def untagged(text: str) -> str:
    """Each tag of ours becomes a line break."""
    return _WHOLE_TAG.sub("\n", text)


def one_line(text: str, limit: int) -> str:
    """A label from a tool or the agent, for a list."""
    return escaped(cut(" ".join(screened(redact(text)).split()), limit))


def safe_text(entry: Entry) -> str:
    """The whole entry, fit to be shown. Only the user's own words are not screened."""
    text = redact(_arguments(entry) if entry.kind == "call" else entry.text)
    return text if entry.kind in ("user", "edit") else screened(text)


def marked(entry: Entry, ref: str, text: str) -> str:
    name = f' name="{_UNSAFE_IN_NAME.sub("_", entry.name)[:80]}"' if entry.name else ""
    return tagged(_TAGS[entry.kind], text, f' ref="{ref}"{name}{" failed" if entry.failed else ""}')


def quote(entry: Entry, ref: str, limit: int, result_chars: int = RESULT_CHARS) -> str:
    """An entry for a brief. Its text takes at most `limit` bytes."""
    if entry.kind == "call":
        text = screened(redact(_arguments(entry, result_chars)))
    elif entry.kind in ("user", "edit", "agent"):
        text = safe_text(entry)
    elif len(entry.text) > result_chars:
        text = _pointer(entry.text)
    else:
        text = WITHHELD if is_suspect(entry.text) else redact(entry.text)
    return marked(entry, ref, cut(text, limit, cut_mark(ref)))


def cut_mark(ref: str) -> str:
    return f"\n[… cut here: history has all of {ref} …]\n"


def _pointer(text: str) -> str:
    return f"[{len(text):,} characters: read with history]"


def _arguments(entry: Entry, longest: int | None = None) -> str:
    """Decoded before they are redacted, since JSON's escapes would hide a secret's edges."""
    try:
        arguments = msgspec.json.decode(entry.text, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError):
        arguments = {"arguments": entry.text}
    texts = ((key, value if isinstance(value, str) else str(value)) for key, value in arguments.items())
    return "\n".join(f"{key}: {_pointer(text) if longest and len(text) > longest else text}" for key, text in texts)
