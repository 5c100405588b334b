"""What one clause does, before its neighbours are considered."""

import re
from enum import Enum, auto

from dsh_reins.rules.language.clauses import Clause
from dsh_reins.rules.language.signs import ENDINGS, SIGNS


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

_ABOUT_WORDS = SIGNS.question | ENDINGS.lift | ENDINGS.retract | ENDINGS.change | ENDINGS.rethink | SIGNS.hearsay
_ANNOUNCES = SIGNS.heading | SIGNS.adverbial


def role_of(clause: Clause) -> Role:
    """The first sign that fits decides, so the order runs from the surest to the weakest."""
    core = clause.core.rstrip("?")
    if not core:
        return Role.OTHER
    if _ABOUT_WORDS.search(clause.core) and (role := _speech_role(clause, core)):
        return role
    if _is_errand(core):
        return Role.ORDER
    if heading := _ANNOUNCES.search(core):
        # Without its comma, "… and that's a rule" shares a clause with the rule itself.
        trails = core[: heading.start()].count(" ") > 2 and SIGNS.afterthought.match(heading[0])
        return Role.LASTING if trails else Role.HEADING
    if core.startswith(("you", "feel free")) and core.isascii() and ENDINGS.permit.match(core):
        return Role.OTHER  # Leave may lift a rule, but it is not one.
    fault = SIGNS.fault.search(core) or SIGNS.symptom.search(core)
    if fault and _narrates(core, fault.end()):
        return Role.FAULT
    if _asks_once(core):
        return Role.ORDER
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


def _speech_role(clause: Clause, core: str) -> Role | None:
    if SIGNS.question.search(clause.core) and not SIGNS.request.search(clause.whole):
        return Role.QUESTION
    if ENDINGS.lift.search(core) or ENDINGS.retract.search(core):
        return Role.LIFT
    if ENDINGS.change.fullmatch(core.removesuffix("一下").rstrip("了")) or ENDINGS.rethink.fullmatch(core):
        return Role.OTHER
    return Role.HEARSAY if SIGNS.hearsay.search(core) and not _opens_with(core) else None


def _is_errand(core: str) -> bool:
    # In 禁止注册的那个开关, the ban only describes a thing.
    if not SIGNS.errand.search(core) or (_opens_with(core) and "的那个" not in core):
        return False
    return not (ENDINGS.onward.search(core) or SIGNS.habit.search(core))


def _narrates(core: str, fault: int) -> bool:
    """A "must" may as well tell how something fails. A rule forbids the fault, or says what comes after it."""
    if ENDINGS.onward.search(core) or (core.startswith("我") and SIGNS.custom.match(core)):
        return False
    if core.isascii():
        return bool(re.match(r"(?!you |we )[\w ]{1,40} (?:must|ha(?:s|ve) to) (?!not|never|always)", core[:fault]))
    follows = any(sign.search(core[fault:]) for sign in (SIGNS.manner, SIGNS.habit, SIGNS.generic, SIGNS.order))
    conditional = SIGNS.condition.search(core) and "就" not in core[:fault]
    directs = follows or conditional or SIGNS.ban.search(core) or SIGNS.errand.search(core)
    return not directs or bool(SIGNS.symptom.search(core))


def _asks_once(core: str) -> bool:
    """A duty to get one thing done is no rule, however strong its words, unless something says that it recurs."""
    if not SIGNS.accomplished.search(core) or SIGNS.repeated.search(core) or ENDINGS.onward.search(core):
        return False
    if core.isascii() or SIGNS.ban.search(core):
        # With 了, "can't" tells what has come about: 不能登录了.
        return core.isascii() or bool(re.search("(?:不能|禁止|不允许)[^再]*了$", core))
    return any(sign.search(core) for sign in (SIGNS.lasting, SIGNS.manner, SIGNS.habit))


def _opens_with(core: str) -> bool:
    return bool(SIGNS.ban.match(core) or SIGNS.lasting.match(core))


def _is_imperative(core: str) -> bool:
    """Many English verbs are nouns too: "commit messages go in English" gives no order."""
    generic = SIGNS.generic.match(core)
    return bool(SIGNS.order.match(core)) and not (generic and len(generic[0].split()) > 2)
