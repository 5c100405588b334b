"""Whether a statement with the form of a rule shows that it is meant to last.

"Don't use a table" and "don't use wildcard imports" have one form. To freeze a passing wish is worse than to miss a
rule, which the model pass may still find, so form alone is not enough.
"""

import re

from dsh_reins.rules.language.clauses import Clause, shows
from dsh_reins.rules.language.roles import Role
from dsh_reins.rules.language.scope import Setting, limit_in
from dsh_reins.rules.language.signs import ENDINGS, EVIDENCE, SIGNS
from dsh_reins.rules.language.topics import choices

ENOUGH = 3
AMPLE = 4
"""With less, a report that the work is done ends the rule."""


def is_asserted(clauses: list[Clause], i: int, setting: Setting) -> bool:
    """Not a guess, nor the description of something to build."""
    ordered = setting.before_build or shows(EVIDENCE.ordered, clauses[i + 1 : i + 4])
    return not (ordered or EVIDENCE.unasserted.search(clauses[i].core))


def weigh(clauses: list[Clause], roles: list[Role], span: range, i: int, setting: Setting) -> int:
    """The evidence for the rule in clause `i`, whose quote takes the clauses of `span`."""
    quote, after = clauses[span.start : span.stop], clauses[i + 1 : i + 2]
    conditional = roles[span.start] is Role.CONDITION
    # A reason may well be of the moment, and the "it" after a condition is whatever meets the condition.
    subject = [clauses[span.start if conditional else i]]
    practices = {word for clause in quote for word in EVIDENCE.practice.pattern_for(clause.core).findall(clause.core)}
    guards = roles[i] is Role.BAN and SIGNS.guards.search(clauses[i].core)
    onward = shows(ENDINGS.onward, quote)
    whole = " ".join(clause.core for clause in quote)
    # Chinese strings anything on commas. In English, what shares a sentence with an order is mostly its reason.
    explains = roles[span.stop : span.stop + 1] == [Role.ORDER] and not guards
    explains = explains and bool(re.search(r"\b(?:the|that|this|it)\b", clauses[span.stop].core))
    weights = (
        (6, onward),
        (4, Role.HEADING in roles or shows(EVIDENCE.outright, quote)),
        (3, shows(EVIDENCE.conduct, quote)),
        (2, shows(EVIDENCE.policy, quote)),
        (2, bool(practices) or len(choices(whole)) > 1),
        (2, bool(EVIDENCE.tool.search(whole))),
        (2, setting.before_order),
        (1, len(practices) > 1),
        (1, shows(EVIDENCE.limits, quote)),
        (1, shows(EVIDENCE.kind, quote)),
        (1, shows(EVIDENCE.named, quote)),
        (1, conditional or shows(SIGNS.custom, quote) or shows(SIGNS.habit, quote)),
        (1, bool(SIGNS.shift.search(clauses[0].whole) or SIGNS.shift.search(clauses[i].whole))),
        (-1, not guards and shows(EVIDENCE.definite, [*subject, clauses[i]])),
        (-2, roles[i] is Role.GENERIC and not (SIGNS.generic.search(clauses[i].core) or setting.before_order)),
        (-2, explains or shows(EVIDENCE.moment, after)),
        (-4, any(EVIDENCE.contrary.search(clause.whole) for clause in after)),
        (-4, not onward and shows(EVIDENCE.particular, subject)),
    )
    return sum(weight for weight, shown in weights if shown)


def binds(quote: list[Clause], role: Role) -> bool:
    """Whether a limit on the work in hand is worth carrying: it holds the agent back, and does not shape a result."""
    if role in (Role.BAN, Role.LASTING) and shows(SIGNS.guards, quote) and shows(ENDINGS.forbids, quote):
        return True
    stated = any(limit_in(clause.core) != "always" for clause in quote)
    return shows(EVIDENCE.conduct, quote) or (stated and shows(EVIDENCE.practice, quote))
