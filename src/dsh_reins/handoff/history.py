"""Searching and reading a chain's earlier generations."""

import heapq
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import dropwhile
from operator import itemgetter

from dsh_reins.errors import BadInput, Problem
from dsh_reins.handoff.quote import marked, safe_text
from dsh_reins.handoff.transcript import Entry, ref_of
from dsh_reins.redact import excerpt

HITS = 10
PAGE_CHARS = 12_000
QUERY_CHARS = 500

_AROUND = 160
_REF = re.compile(r"g(\d{1,6}):(\d{1,12})")
_HAN = "\u3400-\u9fff"
_WORD = re.compile(f"[{_HAN}]+|[^\\s{_HAN}\"'`,，。、；：？！“”]+")
_WEIGHT = {"user": 2, "edit": 2, "agent": 1}

Generations = Sequence[Callable[[], Iterable[Entry]]]
"""For each generation, oldest first, a way to read its entries."""


def search(generations: Generations, query: str, offset: int = 0) -> str:
    """The best matches first: the whole phrase, then most of its terms, then what people said, then the newest."""
    phrase, terms = query.strip().lower(), _terms(query)
    if not terms or len(query) > QUERY_CHARS:
        raise BadInput("handoff.bad_query", limit=QUERY_CHARS)
    count, gaps = 0, []

    def hits() -> Iterator[tuple[tuple[int, ...], Entry, list[str]]]:
        nonlocal count
        for generation, entries in enumerate(generations, 1):
            try:
                for entry in entries():
                    text = (safe_text(entry) if entry.kind == "call" and "\\u" in entry.text else entry.text).lower()
                    found = [term for term in terms if term in text]
                    if len(found) * 2 >= len(terms):
                        count += 1
                        rank = (phrase in text, len(found), _WEIGHT.get(entry.kind, 0), generation, entry.seq)
                        yield rank, entry, found
            except Problem as problem:
                gaps.append(f"Generation {generation} was not searched to its end: {problem.reason.render('en')}")

    lines = [
        marked(entry, ref_of(*rank[-2:]), _snippet(safe_text(entry), (phrase, *found)))
        for rank, entry, found in heapq.nlargest(offset + HITS, hits(), key=itemgetter(0))[offset:]
    ]
    more = f" More with offset={offset + HITS}." if count > offset + HITS else ""
    return "\n".join((f"{count:,} matches.{more}", *lines, *gaps))


def read(generations: Generations, ref: str, offset: int = 0) -> str:
    """One page: the entry from `offset` on, then the entries that follow it, while they fit whole."""
    match = _REF.fullmatch(ref.strip())
    if not match or not 1 <= (generation := int(match[1])) <= len(generations):
        raise BadInput("handoff.bad_ref", ref=excerpt(ref, 40))
    seq = int(match[2])
    following = dropwhile(lambda entry: entry.seq < seq, generations[generation - 1]())
    if not (entry := next(following, None)):
        raise BadInput("handoff.bad_ref", ref=match[0])
    ref, text, end = ref_of(generation, entry.seq), safe_text(entry), offset + PAGE_CHARS
    first = marked(entry, ref, text[offset:end])
    if len(text) > end:
        return f"{first}\nMore with ref={ref} offset={end} (of {len(text):,})."
    return "\n".join((first, *_page(generation, following, PAGE_CHARS - len(first))))


def _page(generation: int, following: Iterator[Entry], room: int) -> Iterator[str]:
    for entry in following:
        ref = ref_of(generation, entry.seq)
        if len(entry.text) > room:
            yield f"More with ref={ref}."
            return
        yield (line := marked(entry, ref, safe_text(entry)))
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
