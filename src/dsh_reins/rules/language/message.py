"""Reading one message: the rules that it states, and what it says of earlier ones."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from dsh_reins.rules.language.clauses import BULLET, Clause, sentences
from dsh_reins.rules.language.prose import own_lines
from dsh_reins.rules.language.roles import RULES, Role
from dsh_reins.rules.language.sentence import Found, Scope, Setting, is_single, roles_in, rules_in
from dsh_reins.rules.language.signs import SIGNS


class Remark(Struct, frozen=True):
    """A clause that may end or replace an earlier rule."""

    kind: Literal["lift", "retract", "permit", "waive", "change"]
    clause: Clause
    around: str
    """The clauses beside it, which may be the ones to name the rule."""


class Reading(Struct, frozen=True):
    rules: tuple[Found, ...]
    remarks: tuple[Remark, ...]
    changes: bool
    rethinks: bool
    finishes: bool
    resumes: bool
    ends_on_order: bool


class Sentence(Struct, frozen=True):
    clauses: list[Clause]
    roles: list[Role]
    item: bool
    """It is on a line of a list."""
    opens_line: bool


def parse(text: str) -> list[Sentence]:
    return [
        Sentence(clauses, roles_in(clauses), bool(BULLET.match(text, start, end)), number == 0)
        for start, end in own_lines(text)
        for number, clauses in enumerate(sentences(text, start, end))
    ]


def read(text: str) -> Reading:
    parsed = parse(text)
    said = [(c, r) for s in parsed for c, r in zip(s.clauses, s.roles, strict=True) if r is not Role.HEARSAY]

    def says(sign: re.Pattern[str]) -> bool:
        return any(sign.search(clause.whole) for clause, role in said if role is not Role.QUESTION)

    return Reading(
        rules=tuple(_rules(parsed)),
        remarks=tuple(_remarks(text, said)),
        changes=says(SIGNS.change),
        rethinks=says(SIGNS.rethink),
        finishes=says(SIGNS.finished),
        resumes=not said or bool(SIGNS.resumed.match(" ".join(clause.whole for clause, _ in said[:3]))),
        ends_on_order=bool(said) and said[-1][1] is Role.ORDER,
    )


def _rules(parsed: list[Sentence]) -> Iterator[Found]:
    headed = after_order = False
    scope: Scope = "always"
    for i, sentence in enumerate(parsed):
        following = [clause.core for later in parsed[i : i + 2] for clause in later.clauses[:8]]
        plain_line = not {Role.ORDER, Role.FAULT, Role.HEADING} & set(sentence.roles)
        listed = headed and (sentence.item or plain_line)
        about_fault = any(SIGNS.inquiry.search(core) for core in following)
        if not any(SIGNS.dissent.search(core) for core in following[len(sentence.clauses) :]):
            setting = Setting(listed, after_order, about_fault, scope if sentence.item or listed else "always")
            yield from rules_in(sentence.clauses, sentence.roles, setting)
        if not sentence.item:
            announces = sentence.roles[-1] is Role.HEADING and not set(RULES) & set(sentence.roles)
            next_is_item = i + 1 < len(parsed) and parsed[i + 1].item
            headed = announces or (listed and not (i and parsed[i - 1].item) and not next_is_item)
            scope = _list_scope(sentence) if announces or not listed else scope
            after_order = after_order or Role.ORDER in sentence.roles


def _list_scope(intro: Sentence) -> Scope:
    """How long the items under this sentence hold."""
    if any(SIGNS.for_task.search(clause.core) for clause in intro.clauses):
        return "task"
    return "period" if any(SIGNS.for_period.search(clause.core) for clause in intro.clauses) else "always"


def _remarks(text: str, said: Sequence[tuple[Clause, Role]]) -> Iterator[Remark]:
    for i, (clause, role) in enumerate(said):
        near = said[max(0, i - 2) : i + 3]
        if role is Role.QUESTION or SIGNS.reaffirm.search(clause.core) or not (kind := _kind(clause, role)):
            continue
        if kind != "change" and any(SIGNS.once.search(other.core) for other, _ in said[max(0, i - 1) : i + 2]):
            continue
        around = (c for c, r in near if r not in (Role.ORDER, *RULES) and not SIGNS.reaffirm.search(c.core))
        yield Remark(kind, clause, " ".join(text[c.start : c.end] for c in around))


def _kind(clause: Clause, role: Role) -> Literal["lift", "retract", "permit", "waive", "change"] | None:
    if role is Role.LIFT:
        return "retract" if SIGNS.retract.search(clause.core) else "lift"
    if SIGNS.waive.search(clause.core) and not (role in RULES and "without asking" in clause.core):
        return "waive"
    if SIGNS.permit.search(clause.core) and role is not Role.BAN:
        return "permit"
    loose = role is Role.OTHER or (role is Role.ORDER and SIGNS.change.search(clause.core))
    return "change" if loose and not is_single(clause) else None
