"""Recall, precision and leak on labelled conversations. A label counts as found when some rule contains it exactly."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from msgspec import Struct

from dsh_reins.dsh.logs import UserMessage
from dsh_reins.errors import Refused
from dsh_reins.rules.chain import Chain
from dsh_reins.rules.listing import answers
from dsh_reins.rules.model_pass import Ask
from dsh_reins.rules.transcripts import Transcript

CALLS_AT_ONCE = 4


class Case(Struct, frozen=True):
    messages: list[str]
    keep: list[str] = []
    drop: list[str] = []
    id: str | int = ""


class Row(Struct, frozen=True):
    passes: str
    language: str
    recall: float
    leak: float
    precision: float
    """The share of the listed rules that hold a `keep` label."""
    kept: int
    to_keep: int
    leaked: int
    to_drop: int
    right: int
    listed: int


class Report(Struct, frozen=True):
    rows: list[Row]
    unusable: int


def spread(cases: list[Case], limit: int | None) -> list[Case]:
    return [cases[i * len(cases) // limit] for i in range(limit)] if limit and limit < len(cases) else cases


def score(cases: Sequence[Case], ask: Ask | None = None) -> Report:
    """A model that cannot be reached is an error. One that answers nonsense is scored as it would be in use."""
    with ThreadPoolExecutor(CALLS_AT_ONCE if ask else 1) as pool:
        found = list(pool.map(partial(_rules, ask), cases))
    passes = ("local", "model", "both") if ask else ("local",)
    rows = [row for name in passes for row in _rows(name, cases, [each.get(name, []) for each in found])]
    return Report(rows, sum("model" not in each for each in found) if ask else 0)


def _rules(ask: Ask | None, case: Case) -> dict[str, list[str]]:
    chain = Chain()
    said = [Transcript(tuple(UserMessage("", seq, "", 0, text) for seq, text in enumerate(case.messages)))]
    chain.update([""], said, [], "")
    local = [rule.text for rule in chain.book.standing]
    try:
        for notes in answers(chain, ask) if ask else ():
            chain.update([""], said, chain.notes + notes, "")
    except Refused as problem:
        if problem.code != "rules.bad_answer":
            raise
        return {"local": local, "both": local}
    texts = {f":{seq}": text for seq, text in enumerate(case.messages)}
    model = [texts[note.message][note.start : note.stop] for note in chain.notes if note.kind == "quoted"]
    return {"local": local, "model": model, "both": [rule.text for rule in chain.book.standing]}


def _rows(passes: str, cases: Sequence[Case], found: Sequence[list[str]]) -> Iterator[Row]:
    for language in ("en", "zh", "all"):
        pairs = [
            (case, rules) for case, rules in zip(cases, found, strict=True) if language in ("all", _language(case))
        ]
        kept = [any(label in rule for rule in rules) for case, rules in pairs for label in case.keep]
        leaked = [any(label in rule for rule in rules) for case, rules in pairs for label in case.drop]
        right = [any(label in rule for label in case.keep) for case, rules in pairs for rule in rules]
        if pairs:
            counts = sum(kept), len(kept), sum(leaked), len(leaked), sum(right), len(right)
            yield Row(passes, language, _share(kept), _share(leaked), _share(right), *counts)


def _share(hits: list[bool]) -> float:
    return sum(hits) / max(1, len(hits))


def _language(case: Case) -> str:
    return "zh" if any(re.search("[一-鿿]", text) for text in case.messages) else "en"
