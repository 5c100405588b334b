"""What one clause does, before its neighbours are considered."""

from enum import Enum, auto

from dsh_reins.rules.language.clauses import Clause
from dsh_reins.rules.language.signs import SIGNS


class Role(Enum):
    LASTING = auto()
    """A rule, whatever stands beside it."""
    BAN = auto()
    MANNER = auto()
    GENERIC = auto()
    HEADING = auto()
    CONDITION = auto()
    ORDER = auto()
    FAULT = auto()
    QUESTION = auto()
    HEARSAY = auto()
    LIFT = auto()
    OTHER = auto()


RULES = (Role.LASTING, Role.BAN, Role.MANNER, Role.GENERIC)


def role_of(clause: Clause) -> Role:
    core = clause.core.rstrip("?")
    if not core:
        return Role.OTHER
    if SIGNS.question.search(clause.core) and not SIGNS.request.search(clause.whole):
        return Role.QUESTION
    if SIGNS.lift.search(core) or SIGNS.retract.search(core):
        return Role.LIFT
    if SIGNS.hearsay.search(core) and not _opens_with(core):
        return Role.HEARSAY
    if SIGNS.heading.search(core) or SIGNS.adverbial.search(core):
        return Role.HEADING
    if SIGNS.lasting.search(core):
        return Role.LASTING
    if SIGNS.ban.search(core):
        return Role.BAN
    if SIGNS.single.search(core):
        return Role.ORDER
    if SIGNS.habit.search(core):
        return Role.LASTING
    fault = SIGNS.fault.search(core)
    if SIGNS.custom.search(core):
        return Role.LASTING
    if SIGNS.manner.search(core):
        return Role.MANNER
    if SIGNS.condition.search(core) and not SIGNS.generic.search(core):
        return Role.CONDITION
    if not fault and SIGNS.generic.search(core) and not (core.isascii() and _is_imperative(core)):
        return Role.GENERIC
    if SIGNS.order.search(core):
        return Role.ORDER
    return Role.FAULT if fault else Role.OTHER


def _opens_with(core: str) -> bool:
    return bool(SIGNS.ban.match(core) or SIGNS.lasting.match(core))


def _is_imperative(core: str) -> bool:
    """Many English verbs are nouns too: "commit messages go in English" gives no order."""
    generic = SIGNS.generic.match(core)
    return bool(SIGNS.order.match(core)) and not (generic and len(generic[0].split()) > 2)
