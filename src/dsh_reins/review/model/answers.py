"""What the user answered on the agent's question cards. It is their own word, like a message."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct

from dsh_reins.dsh import events, logs
from dsh_reins.dsh.home import Home
from dsh_reins.lineage import Lineage

_TOOL = "ask_user_question"
_EVENTS = (events.ToolCall, events.ToolResult, events.InnerCallEnd, events.UserMessage)

Said = tuple[float, str]
"""When, and what."""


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

    def among(self, messages: Iterable[logs.UserMessage], session: str, live: Iterable[events.Event]) -> list[str]:
        """Messages and the answers of every generation, oldest first. The session's own log may lag behind `live`."""
        timed = [(message.time, message.text) for message in messages]
        chain = self._lineage.chain(session)
        for earlier in chain[: chain.index(session)]:
            if log := logs.find(self._home, earlier):
                timed += _logged(log, log.stat().st_size)
        return [text for _, text in sorted((*timed, *_said(events.decoded(live, *_EVENTS))), key=lambda pair: pair[0])]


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
        if questions:
            yield from ((event.time, text) for text in _answered(questions, reply))


def _answered(questions_json: str, answers_json: str) -> Iterator[str]:
    """A question that was skipped, or is still open, is only the agent's prose."""
    try:
        asked, reply = (msgspec.json.decode(text, type=_Batch) for text in (questions_json, answers_json))
    except (msgspec.DecodeError, RecursionError):
        return
    for answer in reply.answers:
        questions = [each.question for each in asked.questions if each.id == answer.id]
        if (said := "; ".join(filter(None, (*answer.selected, answer.custom)))) and len(questions) == 1:
            yield f"[Question card] The agent asked: {msgspec.json.encode(questions[0]).decode()} I answered: {said}"
