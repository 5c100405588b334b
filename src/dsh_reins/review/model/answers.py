"""The user's words for the reviewer: messages and answers on question cards, with the question that each answers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct

from dsh_reins.dsh import events, logs
from dsh_reins.dsh.home import Home
from dsh_reins.lineage import Lineage
from dsh_reins.redact import redact

_TOOL = "ask_user_question"
_EVENTS = (events.ToolCall, events.ToolResult, events.InnerCallEnd, events.UserMessage, events.AssistantMessage)
SHORT_REPLY = 80
"""Characters. A message this short, such as "yes" or "2", may make sense only beside what the agent had just said."""
_QUESTION_CHARS = 2000
_BARE_REPLY = re.compile(
    r"\W*(?:(?:y|ye[sp]|yeah|ok|okay|sure|fine|go|do it|proceed|continue|approved?|agreed|lgtm"
    r"|no|option|both|\d|[ab])\b"
    r"|[好行是对嗯不]|可以|同意|继续|确认)",
    re.I,
)
"""It answers whatever the agent said last, even if that was no question."""
_ASKS = re.compile(
    r"[?？]|[吗呢]|请(?:确认|选择|告诉)|^\W*(?:[12]|[AB])[.)、]"
    r"|let me know|confirm|say the word|if you (?:want|like|wish)",
    re.I | re.M,
)


class Said(Struct, frozen=True):
    time: float
    user: str = ""
    agent_asked: str = ""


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


class Answers:
    def __init__(self, home: Home, lineage: Lineage) -> None:
        self._home = home
        self._lineage = lineage

    def among(self, messages: Iterable[logs.UserMessage], session: str, live: Iterable[events.Event]) -> list[Said]:
        """Of every generation, oldest first. The session's own log may lag behind `live`."""
        timed = [Said(message.time, message.text) for message in messages]
        for other in self._lineage.chain(session):
            if other != session and (log := logs.find(self._home, other)):
                timed += _logged(log, log.stat().st_size)
        timed += _said(events.decoded(live, *_EVENTS))
        return list(_with_questions(sorted(timed, key=lambda said: said.time)))


def _with_questions(timed: Iterable[Said]) -> Iterator[Said]:
    """Of all that the agent said, only its last words before a short reply are kept."""
    last_words = ""
    for said in timed:
        if not said.user:
            last_words = said.agent_asked
            continue
        is_short = not said.agent_asked and len(said.user) <= SHORT_REPLY
        is_reply = is_short and (_ASKS.search(last_words) or _BARE_REPLY.match(said.user))
        yield Said(said.time, said.user, last_words) if is_reply else said
        last_words = ""


@lru_cache(maxsize=256)
def _logged(log: Path, size: int) -> list[Said]:
    """A log only grows, so its size says whether to read it again."""
    return list(_said(logs.read(log, *_EVENTS)))


def _said(logged: Iterable[tuple[events.Event, events.Data]]) -> Iterator[Said]:
    """An answer is the tool's result, also inside `run_code`. One that comes after the card's time-out is a message."""
    asked: dict[str, str] = {}
    running: Counter[str] = Counter()
    for event, data in logged:
        questions = reply = ""
        match data:
            case events.ToolCall(call_id=call):
                # A model may give two calls one id, and then either result could be the other's.
                asked[call] = data.arguments if data.name == _TOOL and not running[call] else ""
                running[call] += 1
            case events.ToolResult(message=result) if running[result.tool_call_id]:
                running[result.tool_call_id] -= 1
                if not result.is_error:
                    questions, reply = asked[result.tool_call_id], result.text
            case events.InnerCallEnd(is_error=False) if data.name == _TOOL:
                questions, reply = data.arguments, data.text
            case events.UserMessage(is_late_answer=True):
                questions = reply = data.text
            case events.AssistantMessage(message=message) if message.text:
                yield Said(event.time, agent_asked=_end_of(redact(message.text)))
        if questions:
            yield from (Said(event.time, answer, question) for question, answer in _answered(questions, reply))


def _end_of(words: str) -> str:
    return words if len(words) <= _QUESTION_CHARS else f"[the beginning is omitted] {words[-_QUESTION_CHARS:]}"


def _answered(questions_json: str, answers_json: str) -> Iterator[tuple[str, str]]:
    """A question that was skipped, or is still open, is only the agent's prose."""
    try:
        asked, reply = (msgspec.json.decode(text, type=_Batch) for text in (questions_json, answers_json))
    except (msgspec.DecodeError, RecursionError):
        return
    for answer in reply.answers:
        questions = [each.question for each in asked.questions if each.id == answer.id]
        if (said := "; ".join(filter(None, (*answer.selected, answer.custom)))) and len(questions) == 1:
            yield questions[0], said
