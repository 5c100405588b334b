"""`/reins` in chat. Each capability answers the words that it declares, in the module here that has its name.

A word's function is `def word(app, session, text) -> Iterable[Text]`, where `text` is what was typed after the word.
"""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module

from dsh_reins.app import App
from dsh_reins.capability import declared
from dsh_reins.chat.health import health_lines
from dsh_reins.errors import BadInput, Problem
from dsh_reins.locale import Text

Answer = Callable[[App, str, str], Iterable[Text]]


def answer(app: App, session: str, typed: str) -> Iterable[Text]:
    first, *rest = typed.split(maxsplit=1) or ["status"]
    word = first.lower()
    if word == "status":
        return _status(app, session)
    if word == "help":
        return [Text("base.chat_usage.hint", words=_usage())]
    for function in _answers(word):
        return function(app, session, "".join(rest))
    raise BadInput("base.chat_usage", word=first, words=_usage())


def _answers(word: str) -> list[Answer]:
    names = (capability.name for capability in declared() if word in capability.chat)
    return [getattr(import_module(f"{__name__}.{name}"), word) for name in names]


def _status(app: App, session: str) -> Iterator[Text]:
    for function in _answers("status"):
        try:
            yield from function(app, session, "")
        except Problem as problem:
            yield problem.reason
    yield from health_lines(app)


def _usage() -> Text:
    """The message `<capability>.chat_<word>` shows how a word is used."""
    usage = Text("base.chat_status")
    for capability in declared():
        for word in capability.chat:
            if word != "status":
                usage = Text("base.listed", first=usage, then=Text(f"{capability.name}.chat_{word}"))
    return usage
