"""`/rules`, and what may be typed after it."""

from collections.abc import Iterator

from dsh_reins.errors import BadInput
from dsh_reins.locale import Text
from dsh_reins.rules.service import Rules
from dsh_reins.rules.views import Row, lines


def run(rules: Rules, session: str, typed: str) -> Iterator[Text | str]:
    match typed.split():
        case [] | ["list"]:
            pass
        case ["add", *words] if words:
            rules.add(session, " ".join(words))
        case ["edit", number, *words] if words:
            rules.edit(session, _numbered(rules.view(session).rules, number), " ".join(words))
        case ["drop", number]:
            rules.drop(session, _numbered(rules.view(session).rules, number))
        case ["restore", number]:
            rules.restore(session, _numbered(rules.view(session).ended, number))
        case ["scan"]:
            rules.scan(session)
        case _:
            raise BadInput("rules.usage")
    yield from lines(rules.view(session))
    yield Text("rules.usage")


def _numbered(rows: list[Row], number: str) -> str:
    for row in rows:
        if str(row.number) == number.strip("#."):
            return row.id
    raise BadInput("rules.no_number", number=number)
