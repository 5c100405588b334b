"""How long a rule holds: for good, for a stretch of time, or for the task in hand."""

import re
from typing import Literal

from msgspec import Struct

from dsh_reins.rules.language.clauses import Clause
from dsh_reins.rules.language.roles import Role
from dsh_reins.rules.language.signs import ENDINGS, SIGNS

Scope = Literal["always", "period", "task"]

_SCOPING = (Role.CONDITION, Role.OTHER)


class Setting(Struct, frozen=True):
    """What the rest of the message says about a sentence."""

    listed: bool = False
    """It is an item under a heading that announces rules."""
    after_order: bool = False
    after_errand: bool = False
    """It follows straight on an order to make something."""
    orders: bool = False
    """The message gives an order somewhere."""
    before_order: bool = False
    """It stands by itself and a later sentence gives the order, as ground rules come before a task."""
    before_build: bool = False
    """The next sentence asks for it to be built."""
    about_fault: bool = False
    scope: Scope = "always"


def limit_in(words: str) -> Scope:
    # "Never deploy while the tests fail" has a condition, not an end.
    opens = SIGNS.lasting.match(words) and words.isascii() and not ENDINGS.for_period.match(words)
    if opens and not {"this", "today", "tonight"} & set(words.split()):
        return "always"
    return "period" if ENDINGS.for_period.search(words) else "task" if ENDINGS.for_task.search(words) else "always"


def scope_of(clauses: list[Clause], roles: list[Role], first: int, i: int, setting: Setting) -> Scope:
    """Of the rule in clause `i`, whose quote begins at `first`. What the user says outranks what we infer."""
    clause = clauses[i]
    if ENDINGS.onward.search(clause.core) or any(SIGNS.adverbial.search(each.core) for each in clauses[first:i]):
        return "always"
    bearing = clauses[first : i + 1] if roles[i] is Role.LASTING else _bearing(clauses, roles, i)
    if limits := {limit_in(each.core) for each in bearing} - {"always"}:
        return min(limits)
    if SIGNS.shift.search(clause.whole) or SIGNS.shift.search(clauses[0].whole) or SIGNS.lasting.search(clause.core):
        return "always"
    if setting.scope != "always":
        return setting.scope
    return "task" if _is_detail(clauses, roles, first, i, setting) else "always"


def _bearing(clauses: list[Clause], roles: list[Role], i: int) -> list[Clause]:
    """The clauses that may limit this one. In Chinese, the next is more often its reason."""
    near = [k for k in range(max(0, i - 3), min(i + 2, len(clauses))) if k == i or roles[k] in _SCOPING]
    return [clauses[k] for k in near if k <= i or clauses[k].core.isascii() or "次" in clauses[k].core]


def _is_detail(clauses: list[Clause], roles: list[Role], first: int, i: int, setting: Setting) -> bool:
    """Whether it only says how to do the work that the same message asks for."""
    clause, role = clauses[i], roles[i]
    guards = role is Role.BAN and SIGNS.guards.search(clause.core)
    if ENDINGS.passing.search(clause.core) and not guards:
        return True
    if role is Role.LASTING:
        return setting.after_order and bool(ENDINGS.specifies.search(clause.core))
    beside_order = Role.ORDER in roles[max(0, i - 3) : i]
    if role is Role.BAN:
        bound = SIGNS.pronoun.search(clauses[first].core) or (beside_order and clause.whole.startswith(("but ", "但")))
        # "Don't hesitate, wipe the table": a ban that leads into an order, and names nothing of the craft.
        leads = roles[i + 1 : i + 2] == [Role.ORDER] and not re.search(r"_|\buse\b|用", clause.core)
        leads = leads and not SIGNS.craft.search(clause.core)
        return bool(bound) or ((beside_order or leads or setting.after_errand) and not guards)
    asks = roles == [Role.MANNER, Role.QUESTION] and clause.core.isascii()
    return beside_order or setting.after_order or asks
