"""Reading one message: the rules that it states, and what it says of earlier ones."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from dsh_reins.rules.language.clauses import BULLET, Clause, sentences
from dsh_reins.rules.language.prose import own_lines
from dsh_reins.rules.language.roles import RULES, Role
from dsh_reins.rules.language.scope import Scope, Setting
from dsh_reins.rules.language.sentence import Found, is_single, roles_in, rules_in
from dsh_reins.rules.language.signs import ENDINGS, SIGNS, Sign

DONE_WITH = re.compile(r"([^写改做弄搞看说])(?:完了|完成|完毕|结束)")
"""Names the activity that has ended."""

Kind = Literal["lift", "retract", "permit", "waive", "obsolete", "finish", "change"]


class Remark(Struct, frozen=True):
    """A clause that may end or replace an earlier rule."""

    kind: Kind
    clause: Clause
    around: str
    """The clauses beside it, which may be the ones to name the rule."""


class Reading(Struct, frozen=True):
    rules: tuple[Found, ...]
    remarks: tuple[Remark, ...]
    changes: bool
    rethinks: bool
    reacts: bool
    """It opens with a comment, as an answer to the message before does, and not with thanks or a new subject."""
    finishes: bool
    reports: bool
    """It opens by saying that something has come about."""
    moves_on: bool
    """It comments on what was made, and then gives the next order."""
    resumes: bool
    ends_on_order: bool


class Sentence(Struct, frozen=True):
    clauses: list[Clause]
    roles: list[Role]
    item: bool
    """It is on a line of a list."""


def parse(text: str) -> list[Sentence]:
    parsed: list[Sentence] = []
    for start, end in own_lines(text):
        for number, clauses in enumerate(sentences(text, start, end)):
            roles = roles_in(clauses)
            if number and roles == [Role.HEADING] and SIGNS.afterthought.search(clauses[0].core):
                clauses = parsed.pop().clauses + clauses if len(parsed[-1].clauses) <= 8 else clauses
                roles = roles_in(clauses)
            parsed.append(Sentence(clauses, roles, bool(BULLET.match(text, start, end))))
    return parsed


def read(text: str) -> Reading:
    parsed = parse(text)
    said = [(c, r) for s in parsed for c, r in zip(s.clauses, s.roles, strict=True) if r is not Role.HEARSAY]

    def says(sign: Sign) -> bool:
        return any(sign.search(clause.whole) for clause, role in said if role is not Role.QUESTION)

    comments = len(said) > 1 and _is_comment(*said[0])
    return Reading(
        rules=tuple(_rules(parsed)),
        remarks=tuple(_remarks(text, said)),
        changes=says(ENDINGS.change),
        rethinks=says(ENDINGS.rethink),
        reacts=comments and not says(SIGNS.shift),
        finishes=says(ENDINGS.finished),
        reports=bool(said) and _is_report(*said[0]),
        moves_on=comments and (said[0][1], said[-1][1]) == (Role.OTHER, Role.ORDER) and not says(ENDINGS.waive),
        resumes=not said or bool(ENDINGS.resumed.match(" ".join(clause.whole for clause, _ in said[:3]))),
        ends_on_order=bool(said) and said[-1][1] is Role.ORDER,
    )


def _is_report(clause: Clause, role: Role) -> bool:
    tells = role in (Role.OTHER, Role.ORDER) and _kind(clause, role) not in ("permit", "waive")
    return tells and bool(ENDINGS.reports.search(clause.core))


def _is_comment(clause: Clause, role: Role) -> bool:
    return role in (Role.OTHER, Role.FAULT, Role.LIFT) and bool(clause.core) and not ENDINGS.assents.search(clause.core)


def _rules(parsed: list[Sentence]) -> Iterator[Found]:
    headed = after_order = after_errand = in_list = False
    scope: Scope = "always"
    orders = any(Role.ORDER in sentence.roles for sentence in parsed)
    for i, sentence in enumerate(parsed):
        own = [clause.core for clause in sentence.clauses]
        following = [clause.core for later in parsed[i + 1 : i + 2] for clause in later.clauses[:3]]
        only_states = not {Role.ORDER, Role.FAULT, Role.HEADING} & set(sentence.roles)
        listed = headed and (sentence.item or (only_states and not in_list))
        listed = listed or (sentence.item and set(sentence.roles) == {Role.OTHER} and _among_rules(parsed, i))
        about_fault = any(SIGNS.inquiry.search(core) or SIGNS.complaint.search(core) for core in own + following)
        if not any(SIGNS.dissent.search(core) for core in following):
            inherited = scope if sentence.item or listed else "always"
            setting = Setting(listed, after_order, after_errand, orders, about_fault, inherited)
            yield from rules_in(sentence.clauses, sentence.roles, setting)
        in_list = sentence.item
        if not sentence.item:
            announces = sentence.roles[-1] is Role.HEADING and not set(RULES) & set(sentence.roles)
            headed = announces or listed
            scope = scope if listed else _list_scope(sentence)
            after_order = after_order or Role.ORDER in sentence.roles
            after_errand = any(SIGNS.errand.search(core) for core in own)


def _among_rules(parsed: list[Sentence], i: int) -> bool:
    """A list is of one kind: an item that says nothing of itself is like those beside it."""
    beside = [other.roles for other in (*parsed[max(0, i - 4) : i], *parsed[i + 1 : i + 5]) if other.item]
    return bool(beside) and all(set(roles) & set(RULES) and Role.ORDER not in roles for roles in beside)


def _list_scope(intro: Sentence) -> Scope:
    """How long the items under this sentence hold."""
    if any(ENDINGS.for_task.search(clause.core) or ENDINGS.spec_list.search(clause.core) for clause in intro.clauses):
        return "task"
    return "period" if any(ENDINGS.for_period.search(clause.core) for clause in intro.clauses) else "always"


def _remarks(text: str, said: Sequence[tuple[Clause, Role]]) -> Iterator[Remark]:
    for i, (clause, role) in enumerate(said):
        near = said[max(0, i - 2) : i + 3]
        if role is not Role.LIFT and _is_dismissed(said[i : i + 2]):
            role = Role.LIFT
        if role is Role.QUESTION or ENDINGS.reaffirm.search(clause.core) or not (kind := _kind(clause, role)):
            continue
        if kind != "change" and any(ENDINGS.once.search(other.core) for other, _ in said[max(0, i - 1) : i + 2]):
            continue
        around = (
            c
            for c, r in near
            if (r not in (Role.ORDER, *RULES) or ENDINGS.waive.search(c.core)) and not ENDINGS.reaffirm.search(c.core)
        )
        yield Remark(kind, clause, " ".join(text[c.start : c.end] for c in around))


def _is_dismissed(said: Sequence[tuple[Clause, Role]]) -> bool:
    """The first clause speaks of a rule, and it or the next throws that away, in whatever words."""
    if said[0][1] in (Role.QUESTION, Role.LASTING, Role.BAN) or not ENDINGS.names_rule.search(said[0][0].core):
        return False
    # The next clause must be too short to have an object of its own.
    cores = [said[0][0].core, *(c.core for c, _ in said[1:] if len(c.core) <= (18 if c.core.isascii() else 6))]
    return any(map(ENDINGS.dismisses.search, cores)) and not any(map(ENDINGS.reproaches.search, cores))


def _kind(clause: Clause, role: Role) -> Kind | None:
    if role is Role.LIFT:
        return "retract" if ENDINGS.retract.search(clause.core) else "lift"
    if role not in RULES and ENDINGS.obsolete.search(clause.core) and not ENDINGS.waive.search(clause.core):
        return "obsolete"
    if ENDINGS.waive.search(clause.core) and not (role in RULES and "without asking" in clause.core):
        return "waive"
    if ENDINGS.permit.search(clause.core) and role is not Role.BAN:
        return "permit"
    if role in (Role.OTHER, Role.ORDER) and DONE_WITH.search(clause.core):
        return "finish"
    loose = role in (Role.OTHER, Role.GENERIC) or (role is Role.ORDER and ENDINGS.change.search(clause.core))
    return "change" if loose and not is_single(clause) else None
