"""What the user answered on the agent's question cards. It is their own word, like a message."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from dsh_reins.dsh.host.review import Card
from dsh_reins.dsh.logs import UserMessage


class _Question(Struct):
    id: str
    question: str


class _Answer(Struct):
    id: str
    selected: list[str] = []
    custom: str = ""


class _Batch(Struct):
    questions: list[_Question] = []
    answers: list[_Answer] = []


def users_words(messages: Iterable[UserMessage], cards: Iterable[Card]) -> list[str]:
    """Messages and answers, oldest first."""
    timed = [(message.time, message.text) for message in messages]
    timed += [(card.time, text) for card in cards for text in _answered(card)]
    return [text for _, text in sorted(timed, key=lambda pair: pair[0])]


def _answered(card: Card) -> Iterator[str]:
    """A question that was skipped, or is still open, is only the agent's prose."""
    try:
        asked, reply = (msgspec.json.decode(text, type=_Batch) for text in (card.asked, card.reply))
    except (msgspec.DecodeError, RecursionError):
        return
    for answer in reply.answers:
        questions = [each.question for each in asked.questions if each.id == answer.id]
        if (said := "; ".join(filter(None, (*answer.selected, answer.custom)))) and len(questions) == 1:
            yield f"[Question card] The agent asked: {msgspec.json.encode(questions[0]).decode()} I answered: {said}"
