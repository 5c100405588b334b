"""The standing rules' part of `/reins`."""

from collections.abc import Iterator

from dsh_reins.app import App
from dsh_reins.locale import Text


def status(app: App, session: str, _: str) -> Iterator[Text]:
    rules = app.rules.standing(session)
    yield Text("review.standing_count", count=len(rules))
    yield from (Text("review.item", text=rule.text) for rule in rules)
