"""Rules as the user is shown them: numbered, redacted, and each with its source."""

from collections.abc import Iterator, Sequence
from functools import cache

from msgspec import Struct

from dsh_reins.dsh.logs import UserMessage
from dsh_reins.locale import Text
from dsh_reins.redact import printable, redact
from dsh_reins.rules.reminder import fit
from dsh_reins.rules.rule import Book, Rule, Source

ENDED_SHOWN = 20
_AROUND = 120


class Row(Struct, frozen=True):
    number: int
    id: str
    text: str
    by: str
    scope: str
    source: Source | None
    origin: Text
    context: str
    """The quote with the words around it."""
    reviews: list[Text]
    """The calls that it sends to review. With none, it is advisory."""
    left_out: bool
    ended: Text | None = None


class View(Struct, frozen=True):
    session: str
    rules: list[Row]
    ended: list[Row]
    warning: Text | None
    reviewed: bool = True
    """False in a permission mode that has no review, where no rule stops a call."""


def view_of(session: str, book: Book, messages: Sequence[UserMessage], budget: int, *, reviewed: bool) -> View:
    over = {rule.id for rule in fit(book.standing, budget).left_out}
    said = cache(lambda number: _shown(messages[number - 1].text))

    def row(number: int, rule: Rule, ended: Text | None = None) -> Row:
        text = _shown(rule.text)
        context = _around(said(rule.source.number), text) if rule.source else ""
        by = "local" if ended and rule.by == "user" else rule.by
        origin = Text(f"rules.by_{by}", where=_where(rule.source)) if rule.source else Text("rules.by_hand")
        if rule.file:
            origin = Text("rules.by_file", file=rule.file)
        reviews = [ban.describe() for ban in rule.bans]
        return Row(
            number, rule.id, text, rule.by, rule.scope, rule.source, origin, context, reviews, rule.id in over, ended
        )

    rules = [row(number, rule) for number, rule in enumerate(book.enforced, 1)]
    ended = [
        row(
            number, each.rule, Text("rules.ended_by", where=_where(each.by)) if each.by else Text("rules.ended_by_hand")
        )
        for number, each in enumerate(book.ended[-ENDED_SHOWN:], len(rules) + 1)
    ]
    warning = Text("rules.over_budget", count=len(over), budget=budget) if over else None
    return View(session, rules, ended, warning, reviewed)


def lines(view: View) -> Iterator[Text | str]:
    yield Text("rules.count", count=len(view.rules)) if view.rules else Text("rules.none")
    if not view.reviewed and any(row.reviews for row in view.rules):
        yield Text("rules.no_review")
    key = "rules.reviews" if view.reviewed else "rules.forbids"
    for row in view.rules:
        yield f"{row.number}. {row.text}"
        yield Text("rules.detail", text=row.origin)
        yield from (Text("rules.detail", text=Text(key, what=what)) for what in row.reviews)
        marks = {"advisory": not row.reviews, f"scope_{row.scope}": row.scope != "always", "left_out": row.left_out}
        yield from (Text("rules.detail", text=Text(f"rules.{mark}")) for mark, applies in marks.items() if applies)
    if view.ended:
        yield Text("rules.ended")
    for row in view.ended:
        yield f"{row.number}. {row.text}"
        yield Text("rules.detail", text=row.ended)
    if view.warning:
        yield view.warning


def _shown(text: str) -> str:
    return printable(redact(text).replace("\r\n", "\n"))


def _where(source: Source) -> Text:
    return Text("rules.where", number=source.number, generation=source.generation)


def _around(message: str, quote: str) -> str:
    at = max(0, message.find(quote))
    start, end = max(0, at - _AROUND), at + len(quote) + _AROUND
    return "…" * (start > 0) + message[start:end] + "…" * (end < len(message))
