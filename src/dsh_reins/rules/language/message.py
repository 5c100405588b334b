"""Reading one message: the rules that it states, and what it says of earlier ones."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct

from dsh_reins.rules.language.clauses import BULLET, Clause, sentences, shows
from dsh_reins.rules.language.prose import own_lines
from dsh_reins.rules.language.roles import RULES, Role
from dsh_reins.rules.language.scope import Scope, Setting
from dsh_reins.rules.language.sentence import Found, is_single, roles_in, rules_in
from dsh_reins.rules.language.signs import ENDINGS, EVIDENCE, SIGNS, Sign

DONE_WITH = re.compile(r"([^写改做弄搞看说])(?:完了|完成|完毕|结束)")
"""Names the activity that has ended."""
_RELEASES = ENDINGS.obsolete | ENDINGS.waive | ENDINGS.permit

Kind = Literal["lift", "retract", "permit", "waive", "obsolete", "finish", "change"]


class Remark(Struct, frozen=True):
    """A clause that may end or replace an earlier rule."""

    kind: Kind
    clause: Clause
    around: str
    """The clauses beside it, which may be the ones to name the rule."""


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


class Reading:
    """Most messages have no earlier rule to bear on, so each thing is worked out when it is first asked for."""

    def __init__(self, text: str) -> None:
        self.text = text
        parsed = parse(text)
        self.rules = tuple(_rules(parsed))
        self._said = [(c, r) for s in parsed for c, r in zip(s.clauses, s.roles, strict=True) if r is not Role.HEARSAY]

    @cached_property
    def remarks(self) -> tuple[Remark, ...]:
        return tuple(_remarks(self, self._said))

    @cached_property
    def changes(self) -> bool:
        return self._says(ENDINGS.change)

    @cached_property
    def revises(self) -> bool:
        """It changes something, or at least hints at a change of mind."""
        return self.changes or self._says(ENDINGS.rethink)

    @cached_property
    def reacts(self) -> bool:
        """It opens with a comment, as an answer to the message before does, and not with thanks or a new subject."""
        return self._comments() and not self._says(SIGNS.shift)

    @cached_property
    def finishes(self) -> bool:
        return self._says(ENDINGS.finished)

    @cached_property
    def reports(self) -> bool:
        """It opens by saying that something has come about."""
        return bool(self._said) and _is_report(*self._said[0])

    @property
    def moves_on(self) -> bool:
        """It comments on what was made, and then gives the next order."""
        shaped = self.ends_on_order and self._said[0][1] is Role.OTHER
        return shaped and self._comments() and not self._says(ENDINGS.waive)

    @property
    def resumes(self) -> bool:
        return not self._said or bool(ENDINGS.resumed.match(" ".join(clause.whole for clause, _ in self._said[:3])))

    @property
    def ends_on_order(self) -> bool:
        return bool(self._said) and self._said[-1][1] is Role.ORDER

    def _says(self, sign: Sign) -> bool:
        return any(sign.search(clause.whole) for clause, role in self._said if role is not Role.QUESTION)

    def _comments(self) -> bool:
        return len(self._said) > 1 and _is_comment(*self._said[0])


def _is_report(clause: Clause, role: Role) -> bool:
    tells = role in (Role.OTHER, Role.ORDER) and _kind(clause, role) not in ("permit", "waive")
    return tells and bool(ENDINGS.reports.search(clause.core))


def _is_comment(clause: Clause, role: Role) -> bool:
    return role in (Role.OTHER, Role.FAULT, Role.LIFT) and bool(clause.core) and not ENDINGS.assents.search(clause.core)


def _rules(parsed: list[Sentence]) -> Iterator[Found]:
    orders = [i for i, sentence in enumerate(parsed) if Role.ORDER in sentence.roles]
    headed = in_list = after_order = False
    intro: Sentence | None = None  # What a list would belong to.
    previous: Sentence | None = None  # The last that is no item.
    for i, sentence in enumerate(parsed):
        roles = set(sentence.roles)
        only_states = roles.isdisjoint((Role.ORDER, Role.FAULT, Role.HEADING))
        listed = headed and (sentence.item or (only_states and not in_list))
        listed = listed or (sentence.item and roles == {Role.OTHER} and _among_rules(parsed, i))
        if listed or not roles.isdisjoint(RULES):
            following = [clause for later in parsed[i + 1 : i + 2] for clause in later.clauses[:3]]
            near = sentence.clauses + following
            setting = Setting(
                listed=listed,
                after_order=after_order,
                after_errand=previous is not None and shows(SIGNS.errand, previous.clauses),
                orders=bool(orders),
                before_order=bool(orders) and i < orders[0],
                before_build=shows(EVIDENCE.ordered, _after_list(parsed, i) if sentence.item else following),
                about_fault=Role.GENERIC in roles and (shows(SIGNS.inquiry, near) or shows(SIGNS.complaint, near)),
                scope=_list_scope(intro) if intro and (sentence.item or listed) else "always",
            )
            if not shows(SIGNS.dissent, following):
                yield from rules_in(sentence.clauses, sentence.roles, setting)
        in_list = sentence.item
        if not sentence.item:
            headed = listed or (sentence.roles[-1] is Role.HEADING and roles.isdisjoint(RULES))
            intro, previous = intro if listed else sentence, sentence
            after_order = after_order or Role.ORDER in roles


def _after_list(parsed: list[Sentence], i: int) -> list[Clause]:
    return next((later.clauses[:3] for later in parsed[i + 1 : i + 20] if not later.item), [])


def _among_rules(parsed: list[Sentence], i: int) -> bool:
    """A list is of one kind: an item that says nothing of itself is like those beside it."""
    beside = [other.roles for other in (*parsed[max(0, i - 4) : i], *parsed[i + 1 : i + 5]) if other.item]
    return bool(beside) and all(set(roles) & set(RULES) and Role.ORDER not in roles for roles in beside)


def _list_scope(intro: Sentence) -> Scope:
    """How long the items under this sentence hold."""
    if shows(ENDINGS.for_task, intro.clauses) or shows(ENDINGS.spec_list, intro.clauses):
        return "task"
    return "period" if shows(ENDINGS.for_period, intro.clauses) else "always"


def _remarks(reading: Reading, said: Sequence[tuple[Clause, Role]]) -> Iterator[Remark]:
    for i, (clause, role) in enumerate(said):
        near = said[max(0, i - 2) : i + 3]
        if role is not Role.LIFT and _is_dismissed(said[i : i + 2]):
            role = Role.LIFT
        if role is Role.QUESTION or not (kind := _kind(clause, role)):
            continue
        if kind == "change" and (not reading.revises or is_single(clause)):
            continue
        if ENDINGS.reaffirm.search(clause.core):
            continue
        if kind == "change":
            yield Remark(kind, clause, "")
            continue
        if any(ENDINGS.once.search(other.core) for other, _ in said[max(0, i - 1) : i + 2]):
            continue
        around = (
            c
            for c, r in near
            if (r not in (Role.ORDER, *RULES) or ENDINGS.waive.search(c.core)) and not ENDINGS.reaffirm.search(c.core)
        )
        yield Remark(kind, clause, " ".join(reading.text[c.start : c.end] for c in around))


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
    if _RELEASES.search(clause.core) and (kind := _release(clause, role)):
        return kind
    if role in (Role.OTHER, Role.ORDER) and DONE_WITH.search(clause.core):
        return "finish"
    loose = role in (Role.OTHER, Role.GENERIC) or (role is Role.ORDER and ENDINGS.change.search(clause.core))
    return "change" if loose else None


def _release(clause: Clause, role: Role) -> Kind | None:
    if role not in RULES and ENDINGS.obsolete.search(clause.core) and not ENDINGS.waive.search(clause.core):
        return "obsolete"
    if ENDINGS.waive.search(clause.core) and not (role in RULES and "without asking" in clause.core):
        return "waive"
    return "permit" if role is not Role.BAN and ENDINGS.permit.search(clause.core) else None
