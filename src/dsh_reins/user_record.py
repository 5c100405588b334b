"""The user's own messages, as an agent is given them after a compaction and in a handoff's brief."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from dsh_reins.locale import Language, Text
from dsh_reins.redact import redact
from dsh_reins.user_words import Span, rule_likelihood, sentences

LIMITS = (4000, 2000, 1000, 500, 250)
"""How many characters one message may keep. The longest limit under which all messages fit is used."""
GAP = " […] "
_FIRST_LIMIT = 1000
_LATEST = 3
_PIECE = 400


class _Piece(NamedTuple):
    rank: int
    start: int
    stop: int


class _Message(NamedTuple):
    text: str
    pieces: tuple[_Piece, ...]
    """Most worth keeping first."""
    rule_likelihood: int


def user_record(messages: Sequence[str], room: int, language: Language) -> str:
    """The messages in order, redacted, in at most `room` bytes of UTF-8, but never without the first.

    Long messages are shortened before any is left out. Those left out are the ones least likely to hold a rule,
    oldest first, and each gap is marked. Further lines of a message are indented, so that none can pass for a heading.
    """
    said = [text for text in messages if text.strip()]
    if not said:
        return ""
    head = Text("record.head").render(language)
    room -= _size(head)
    for limit in LIMITS:
        first = max(limit, min(_FIRST_LIMIT, room // 6))
        lines = [_line(number, text, first if number == 1 else limit) for number, text in enumerate(said, 1)]
        if sum(map(_size, lines)) <= room:
            return "\n".join((head, *lines))
    return "\n".join((head, *_with_gaps(said, lines, room, language)))


def shortened(message: str, limit: int) -> str:
    """Redacted, and within about `limit` characters. Pasted text goes first, and what may be a rule goes last."""
    text, pieces, _ = _read(message)
    if len(text) <= limit:
        return text
    kept: list[Span] = []
    for _, start, stop in pieces:
        if stop - start <= limit:
            kept.append((start, stop))
            limit -= stop - start + len(GAP)
    parts, position = [], 0
    for start, stop in sorted(kept):
        if text[position:start].strip():
            parts.append(GAP)
            position = start
        parts.append(text[position:stop] if start - position < len(GAP) else f"\n{text[start:stop]}")
        position = max(position, stop)
    return "".join((*parts, GAP if text[position:].strip() else "")).strip()


@lru_cache(maxsize=2048)
def _read(message: str) -> _Message:
    text = redact(message.strip())
    spans = [(at, min(at + _PIECE, stop)) for start, stop in sentences(text) for at in range(start, stop, _PIECE)]
    pieces: dict[str, _Piece] = {}
    likelihoods = [rule_likelihood(text[start:stop]) for start, stop in spans]
    for index, (start, stop) in enumerate(spans):
        from_an_end = min(index, len(spans) - 1 - index)
        rank = from_an_end and from_an_end + (2 - likelihoods[index]) * len(spans)
        pieces.setdefault(text[start:stop].strip(), _Piece(rank, start, stop))
    opening = _Piece(3 * len(spans), 0, min(spans[0][0] if spans else len(text), _PIECE // 2))
    ranked = sorted(piece for piece in (*pieces.values(), opening) if piece.stop)
    return _Message(text, tuple(ranked), max(likelihoods, default=0))


def _with_gaps(said: list[str], lines: list[str], room: int, language: Language) -> list[str]:
    def gap(first: int, last: int) -> str:
        return Text("record.gap" if first < last else "record.gap_one", first=first, last=last).render(language)

    def worth(index: int) -> tuple[bool, int, int]:
        return index >= len(said) - _LATEST, _read(said[index]).rule_likelihood, index

    gap_size = _size(gap(len(said), len(said) + 1))
    kept = {0}
    room -= _size(lines[0]) + gap_size
    for index in sorted(range(1, len(said)), key=worth, reverse=True):
        closed_sides = (index - 1 in kept) + (index + 1 in kept or index + 1 == len(said))
        if (cost := _size(lines[index]) + (1 - closed_sides) * gap_size) <= room:
            kept.add(index)
            room -= cost
    shown, last = [], -1
    for index in (*sorted(kept), len(said)):
        if index > last + 1:
            shown.append(gap(last + 2, index))
        shown += lines[index : index + 1]
        last = index
    return shown


def _line(number: int, text: str, limit: int) -> str:
    lines = filter(str.strip, shortened(text, limit).splitlines())
    return f"{number}. " + "\n    ".join(lines)


def _size(line: str) -> int:
    return len(line.encode(errors="replace")) + 1
