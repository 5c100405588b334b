"""Searching and reading a chain's earlier generations."""

import heapq
import re
from collections.abc import Iterable, Iterator, Sequence

from dsh_reins.errors import BadInput
from dsh_reins.handoff.quote import marked, safe_text
from dsh_reins.handoff.transcript import Entry, Transcript, Turn, entries_of

HITS = 10
PAGE_CHARS = 12_000
QUERY_CHARS = 500

_AROUND = 160
_REF = re.compile(r"g(\d{1,6}):(\d{1,12})")
_HAN = "\u3400-\u9fff"
_WORD = re.compile(f"[{_HAN}]+|[^\\s{_HAN}\"'`,，。、；：？！“”]+")
_WEIGHT = {"user": 2, "agent": 1}


def parse_ref(ref: str) -> tuple[int, int]:
    """The generation, and the event's number in its log."""
    if not (match := _REF.fullmatch(ref.strip())):
        raise BadInput("handoff.bad_ref", ref=ref[:40])
    return int(match[1]), int(match[2])


def search(transcripts: Iterable[Transcript], query: str, offset: int = 0) -> str:
    """The best matches first: the whole phrase, then most of its terms, then what people said, then the newest."""
    phrase, terms = query.strip().lower(), _terms(query)
    if not terms or len(query) > QUERY_CHARS:
        raise BadInput("handoff.bad_query", limit=QUERY_CHARS)
    count = 0

    def hits() -> Iterator[tuple[tuple[int, ...], str, Entry, Sequence[str]]]:
        nonlocal count
        for transcript in transcripts:
            for turn, entry in entries_of(transcript):
                text = (safe_text(entry) if entry.kind == "call" and "\\u" in entry.text else entry.text).lower()
                found = [term for term in terms if term in text]
                if len(found) * 2 >= len(terms):
                    count += 1
                    rank = (phrase in text, len(found), _WEIGHT.get(entry.kind, 0), turn.generation, entry.seq)
                    yield rank, turn.ref(entry), entry, (phrase, *found)

    best = heapq.nlargest(offset + HITS, hits(), key=lambda hit: hit[0])[offset:]
    lines = [marked(entry, ref, _snippet(safe_text(entry), found)) for _, ref, entry, found in best]
    more = f" More with offset={offset + HITS}." if count > offset + HITS else ""
    return "\n".join((f"{count:,} matches.{more}", *lines))


def read(transcript: Transcript, seq: int, offset: int = 0) -> str:
    """One page: the entry from `offset` on, then the entries that follow it, while they fit whole."""
    following = [(turn, entry) for turn, entry in entries_of(transcript) if entry.seq >= seq]
    if not following:
        raise BadInput("handoff.bad_ref", ref=f"g{transcript.generation}:{seq}")
    turn, entry = following[0]
    text, end = safe_text(entry), offset + PAGE_CHARS
    lines = [marked(entry, turn.ref(entry), text[offset:end])]
    if len(text) > end:
        return f"{lines[0]}\nMore with ref={turn.ref(entry)} offset={end} (of {len(text):,})."
    return "\n".join((*lines, *_page(following[1:], PAGE_CHARS - len(lines[0]))))


def _page(following: Sequence[tuple[Turn, Entry]], room: int) -> Iterator[str]:
    for turn, entry in following:
        if len(entry.text) > room:
            yield f"More with ref={turn.ref(entry)}."
            return
        yield (line := marked(entry, turn.ref(entry), safe_text(entry)))
        room -= len(line)


def _terms(query: str) -> list[str]:
    """Chinese has no spaces between words, so its terms are each pair of neighbouring characters."""
    terms: list[str] = []
    for word in _WORD.findall(query.lower()):
        is_han = re.match(f"[{_HAN}]{{2}}", word)
        terms += [word[index : index + 2] for index in range(len(word) - 1)] if is_han else [word]
    return list(dict.fromkeys(terms))


def _snippet(text: str, terms: Sequence[str]) -> str:
    lower = text.lower()
    at = next((index for term in terms if (index := lower.find(term)) >= 0), 0)
    start, end = max(at - _AROUND, 0), at + 2 * _AROUND
    return f"{f'[from offset {start}] …' if start else ''}{text[start:end]}{'…' * (end < len(text))}"
