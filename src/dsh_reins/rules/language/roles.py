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
    """The first sign that fits decides, so the order runs from the surest to the weakest."""
    core = clause.core.rstrip("?")
    if not core:
        return Role.OTHER
    if SIGNS.question.search(clause.core) and not SIGNS.request.search(clause.whole):
        return Role.QUESTION
    if SIGNS.lift.search(core) or SIGNS.retract.search(core):
        return Role.LIFT
    if SIGNS.change.fullmatch(core.removesuffix("一下").rstrip("了")) or SIGNS.rethink.fullmatch(core):
        return Role.OTHER
    if SIGNS.hearsay.search(core) and not _opens_with(core):
        return Role.HEARSAY
    if SIGNS.errand.search(core) and not (_opens_with(core) or SIGNS.onward.search(core) or SIGNS.habit.search(core)):
        return Role.ORDER
    if heading := SIGNS.heading.search(core) or SIGNS.adverbial.search(core):
        # Without its comma, "… and that's a rule" shares a clause with the rule itself.
        trails = core[: heading.start()].count(" ") > 2 and SIGNS.afterthought.match(heading[0])
        return Role.LASTING if trails else Role.HEADING
    if core.isascii() and SIGNS.permit.match(core) and core.startswith(("you", "feel free")):
        return Role.OTHER  # Leave may lift a rule, but it is not one.
    fault = SIGNS.fault.search(core)
    if fault and _narrates(core):
        return Role.FAULT
    if SIGNS.lasting.search(core):
        return Role.LASTING
    if SIGNS.ban.search(core):
        return Role.BAN
    if SIGNS.single.search(core):
        return Role.ORDER
    if SIGNS.habit.search(core) or SIGNS.custom.search(core):
        return Role.LASTING
    if SIGNS.manner.search(core):
        return Role.MANNER
    generic = SIGNS.generic.search(core)
    if SIGNS.condition.search(core) and not generic:
        return Role.CONDITION
    if generic and not fault and not (core.isascii() and _is_imperative(core)):
        return Role.GENERIC
    if not fault and SIGNS.timeless.search(core):
        return Role.GENERIC
    if SIGNS.order.search(core):
        return Role.ORDER
    return Role.FAULT if fault else Role.OTHER


def _narrates(core: str) -> bool:
    """Chinese has no imperative form: 一律 and 必须 may as well tell how something fails."""
    if core.isascii() or SIGNS.onward.search(core) or _opens_with(core):
        return False
    directs = any(sign.search(core) for sign in (SIGNS.ban, SIGNS.manner, SIGNS.habit, SIGNS.order, SIGNS.condition))
    return not directs or bool(SIGNS.symptom.search(core))


def _opens_with(core: str) -> bool:
    return bool(SIGNS.ban.match(core) or SIGNS.lasting.match(core))


def _is_imperative(core: str) -> bool:
    """Many English verbs are nouns too: "commit messages go in English" gives no order."""
    generic = SIGNS.generic.match(core)
    return bool(SIGNS.order.match(core)) and not (generic and len(generic[0].split()) > 2)
