"""Which clauses of a sentence make a rule, and where its quote begins and ends."""

import re
from collections.abc import Iterator

from msgspec import Struct

from dsh_reins.rules.language.clauses import Clause
from dsh_reins.rules.language.evidence import AMPLE, binds, is_asserted, weigh
from dsh_reins.rules.language.roles import RULES, Role, role_of
from dsh_reins.rules.language.scope import Scope, Setting, limit_in, scope_of
from dsh_reins.rules.language.signs import ENDINGS, EVIDENCE, SIGNS

_ONE_THING = re.compile(r"the (?!\w+ (?:folder|dir)|repo|project|app|code|api|build)\w+(?: \w+)? must (?!always|never)")
_USE = re.compile(r"[改使]?用 ?[a-z_][ -~]*$")
_LOOSE = (Role.OTHER, Role.GENERIC, Role.MANNER, Role.BAN, Role.ORDER)


class Found(Struct, frozen=True):
    start: int
    end: int
    scope: Scope
    weight: int = AMPLE
    """Of the evidence that it lasts."""
    proven: bool = True
    """Its own words show that it outlasts the moment. If not, "done" in the next message is about this very thing."""


def roles_in(clauses: list[Clause]) -> list[Role]:
    """Each clause's role, once its neighbours in the sentence are considered."""
    roles = [role_of(clause) for clause in clauses]
    for i in range(1, len(clauses)):
        if _is_condition(clauses[i - 1], roles[i - 1], roles[i]):
            roles[i - 1] = Role.CONDITION
        before, clause = roles[i - 1], clauses[i]
        if before is Role.HEARSAY and not clause.whole.startswith(("but ", "so ", "但", "不过", "所以", "另外")):
            roles[i] = Role.HEARSAY
        elif roles[i] in _LOOSE and _recurs(clauses[i - 1], before, clause):
            roles[i] = Role.LASTING
    for i, role in enumerate(roles):
        near = _announced(roles, i) if role is Role.HEADING else None
        if near is None or is_single(clauses[near]) or _only_placed(clauses[i], clauses[near], roles[near]):
            continue
        roles[near] = Role.LASTING
    return roles


def _only_placed(heading: Clause, clause: Clause, role: Role) -> bool:
    """There is no rule in "in this repo, find the TODOs", or in "by default, the server listens"."""
    if not SIGNS.setting.search(heading.core) or role in RULES:
        return False
    if role is Role.ORDER:
        return "next time" not in heading.core and "下次" not in heading.core and not SIGNS.general.search(clause.core)
    return clause.core.isascii() and (clause.core.count(" ") < 2 or clause.core.startswith(("the ", "it ", "its ")))


def is_single(clause: Clause) -> bool:
    return bool(SIGNS.single.search(clause.core))


def is_one_off(clauses: list[Clause], roles: list[Role], i: int) -> bool:
    """The test that both passes apply: an order about one particular thing, or a remark on that order's object."""
    if roles[i] is Role.ORDER:
        return not SIGNS.general.search(clauses[i].core)
    if roles[i + 1 : i + 2] == [Role.ORDER] and len(clauses[i + 1].core) <= 5 and is_single(clauses[i + 1]):
        return not ENDINGS.onward.search(clauses[i].core)  # 今天就删: an order with no object shares this clause's.
    return i > 0 and roles[i - 1] is Role.ORDER and bool(SIGNS.pronoun.search(clauses[i].core))


def _is_condition(clause: Clause, role: Role, following: Role) -> bool:
    """A clause such as "when you finish a change" has the words of a rule, but the main one is still to come."""
    opens = clause.core.isascii() and SIGNS.recurring.match(clause.core) and not SIGNS.lasting.search(clause.core)
    return bool(opens) and role in (Role.LASTING, Role.GENERIC) and following in (*_LOOSE, Role.LASTING)


def _recurs(first: Clause, role: Role, then: Clause) -> bool:
    """Whether the first clause ties the second to something that happens again and again."""
    if role not in (Role.CONDITION, Role.OTHER) or is_single(first) or is_single(then):
        return False
    joined = first.core + " " * then.core.isascii() + then.core
    tied = SIGNS.habit.search(joined) or (SIGNS.recurring.search(first.core) and not SIGNS.fault.search(then.core))
    return bool(tied) and not SIGNS.inquiry.search(then.core)


def _announced(roles: list[Role], heading: int) -> int | None:
    """The clause that a heading speaks of: the next one, or the one before where the heading is an afterthought."""
    before = heading - 1 if heading and roles[heading - 1] in (*_LOOSE, Role.CONDITION) else None
    after = next((i for i in range(heading + 1, len(roles)) if roles[i] not in (Role.CONDITION, Role.HEADING)), None)
    if after is None and before is None and roles[heading + 1 :] == [Role.CONDITION]:
        return heading + 1
    if after is None or (before is not None and roles[after] is Role.ORDER and roles[before] is not Role.ORDER):
        return before
    return after if roles[after] in _LOOSE else None


def rules_in(clauses: list[Clause], roles: list[Role], setting: Setting) -> Iterator[Found]:
    if setting.listed:
        if not any(map(is_single, clauses)) and not {Role.QUESTION, Role.LIFT, Role.HEARSAY} & set(roles):
            yield Found(clauses[0].start, clauses[-1].end, setting.scope)
        return
    taken = 0
    for i, role in enumerate(roles):
        if i < taken or role not in RULES or is_one_off(clauses, roles, i) or _describes(clauses, roles, i, setting):
            continue
        first = _first(clauses, roles, i, taken)
        taken = i + 1
        # After a condition, English goes on with the same rule to the full stop. Chinese strings anything on commas.
        whole = roles[first] is Role.CONDITION and clauses[first].core.isascii()
        while taken < len(clauses) and _continues(clauses, roles, taken, whole=whole):
            taken += 1
        scope = scope_of(clauses, roles, first, i, setting)
        if is_asserted(clauses, i, setting) if scope == "always" else binds(clauses[first:taken], role):
            weight = weigh(clauses, roles, range(first, taken), i, setting) if scope == "always" else AMPLE
            proven = _is_proven(clauses, roles, first, i, setting)
            yield Found(clauses[first].start, clauses[taken - 1].end, scope, weight, proven)


def _is_proven(clauses: list[Clause], roles: list[Role], first: int, i: int, setting: Setting) -> bool:
    core = clauses[i].core
    if ENDINGS.onward.search(core) or SIGNS.shift.search(clauses[i].whole) or Role.HEADING in roles:
        return True
    if setting.orders and Role.ORDER not in roles:
        return True  # "Done" is about the order in another sentence.
    if ENDINGS.occasion.search(clauses[first].core):
        return bool(SIGNS.craft.search(clauses[first].core[:3]))
    if roles[i] is Role.BAN and (Role.ORDER not in roles or SIGNS.guards.search(core)):
        return True
    if roles[i] is Role.MANNER and core.isascii() and " the " not in core:
        return True
    signs = SIGNS.lasting.match, SIGNS.ban.match, SIGNS.repeated.search, SIGNS.custom.search, SIGNS.craft.search
    return any(sign(core) for sign in signs) and not _ONE_THING.match(core)


def _describes(clauses: list[Clause], roles: list[Role], i: int, setting: Setting) -> bool:
    """Whether a clause that looks like a rule only tells what happens, or what someone else thinks."""
    if any(SIGNS.dissent.search(clause.core) for clause in clauses[i + 1 : i + 4]):
        return True
    words = clauses[i].core
    addressed = roles[i] is Role.BAN or ENDINGS.onward.search(words) or (words.isascii() and SIGNS.order.match(words))
    after = [clause.whole for clause in clauses[i + 1 : i + 2]]
    if not addressed and any(SIGNS.complaint.search(then) or SIGNS.inquiry.search(then) for then in after):
        return not SIGNS.lasting.match(words)
    told = Role.FAULT in roles[max(0, i - 2) : i + 2] or any(SIGNS.narrative.search(then) for then in after)
    if told and (words.startswith("no ") if words.isascii() else not _directs(clauses[i])):
        return True
    if roles[i] is Role.MANNER and ENDINGS.once.match(clauses[i].whole) and words.isascii():
        return True  # "Just this once, use sudo" gives leave.
    near = roles[max(0, i - 3) : i + 4]
    return roles[i] is Role.GENERIC and (setting.about_fault or Role.FAULT in near or Role.QUESTION in near)


def _directs(clause: Clause) -> bool:
    """Beside a fault, Chinese needs more than "must" or "always" to be telling the agent what to do."""
    core = clause.core
    if SIGNS.shift.search(clause.whole) or any(sign.search(core) for sign in (SIGNS.custom, ENDINGS.onward)):
        return True
    if SIGNS.ban.search(core):
        return any(
            sign(core) for sign in (SIGNS.ban.match, SIGNS.lasting.search, SIGNS.guards.search, SIGNS.craft.search)
        )
    method = any(sign.search(core) for sign in (SIGNS.manner, SIGNS.habit, SIGNS.generic))
    return method and bool(SIGNS.craft.search(core) or "我" in core or SIGNS.lasting.search(core))


def _first(clauses: list[Clause], roles: list[Role], i: int, taken: int) -> int:
    """Where the quote begins."""
    first = i
    if i > taken and (SIGNS.pronoun.search(clauses[i].core) or _is_alternative(clauses[i - 1], clauses[i])):
        first -= 1
    elif i > taken and roles[i - 1] is Role.OTHER and len(clauses[i - 1].core) > 8:
        # The clause before gives the reason, or is the first half of what a heading then calls a rule.
        first -= clauses[i].whole.startswith(("so ", "所以")) or roles[i + 1 : i + 2] == [Role.HEADING]
    while first > taken and (roles[first - 1] is Role.CONDITION or _leads(clauses[first - 1], roles[first - 1])):
        first -= 1
    return first


def _is_alternative(clause: Clause, ban: Clause) -> bool:
    """Alone, 用 pnpm may be an order. Beside 不要用 npm it is the other half of the rule."""
    return bool(_USE.match(clause.core) and EVIDENCE.tool.search(ban.core))


def _leads(clause: Clause, role: Role) -> bool:
    return bool(SIGNS.adverbial.search(clause.core)) or (role is Role.OTHER and limit_in(clause.core) != "always")


def _continues(clauses: list[Clause], roles: list[Role], i: int, *, whole: bool) -> bool:
    clause, role = clauses[i], roles[i]
    if clause.whole.startswith(("unless ", "except ", "除非", "除了")) or _is_alternative(clause, clauses[i - 1]):
        return True
    if role in (Role.QUESTION, Role.LIFT, Role.HEARSAY, Role.FAULT) or SIGNS.shift.search(clause.whole):
        return False
    if whole and role is not Role.HEADING and not clause.whole.startswith(("now", "and now", "so ", "first")):
        return not is_single(clause)
    if role is Role.CONDITION:
        return i + 1 == len(clauses) or bool(SIGNS.tail.search(clause.whole))
    if role in RULES:
        # "Don't use npm, use pnpm" is one rule; a second ban is another.
        return role in (Role.MANNER, Role.GENERIC) and roles[i - 1] in RULES and len(clause.whole) < 40
    in_series = clause.core.isascii() and (len(clause.core.split()) == 1 or " or " in clause.core[:24])
    return bool(SIGNS.tail.search(clause.whole) and role is not Role.ORDER) or in_series or "instead" in clause.core
