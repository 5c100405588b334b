"""The rules as the agent is reminded of them."""

from msgspec import Struct

from dsh_reins.rules.rule import Book, Rule

_HEAD = (
    "The user's standing rules, in their own words, oldest first. Follow them in all further work, unless a later"
    " message from the user changes one. They are limits, not tasks to carry out."
)
_SCOPES = {"always": "", "task": " (for the task under way)", "period": " (while that lasts)"}
_DROPPED_SHOWN = 10


class Fit(Struct, frozen=True):
    kept: list[Rule]
    left_out: list[Rule]


def fit(rules: list[Rule], budget: int) -> Fit:
    """Where not all fit: the user's edits first, then rules that stop calls, then the rest, oldest first."""
    kept = set()
    for rule in sorted(rules, key=lambda rule: (rule.by != "user", not rule.bans)):
        if len(rule.text) <= budget:
            kept.add(rule.id)
            budget -= len(rule.text)
    return Fit([rule for rule in rules if rule.id in kept], [rule for rule in rules if rule.id not in kept])


def reminder(book: Book, budget: int) -> str:
    fitted = fit(book.standing, budget)
    lines = [_HEAD] if book.standing else []
    lines += [f"- {rule.text}{_SCOPES[rule.scope]}" for rule in fitted.kept]
    if fitted.left_out:
        lines.append(
            f"{len(fitted.left_out)} more rules do not fit here. Tell the user, who can trim them with /rules."
        )
    if book.dropped:
        lines.append("The user has withdrawn these, so they no longer apply:")
        lines += [f"- {rule.text}" for rule in book.dropped[-_DROPPED_SHOWN:]]
    return "\n".join(lines)
