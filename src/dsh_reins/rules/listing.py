"""Having the model list a chain's rules: which messages it reads, and waiting briefly for its answer."""

import threading
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from dsh_reins.dsh.host import Link
from dsh_reins.dsh.host.model import complete, model_info, session_route
from dsh_reins.errors import Refused
from dsh_reins.rules import model_pass
from dsh_reins.rules.chain import Chain, key_of
from dsh_reins.rules.model_pass import MAX_TOKENS, SECONDS, Ask
from dsh_reins.rules.notes import Details, Note

WAIT_SECONDS = 8.0
"""How long after a message the calls that change something may be held for the model's answer."""
_MESSAGES_AFTER_A_LIMIT = 10


def unread(chain: Chain) -> list[int]:
    """The messages that may state or lift a rule and that the model has not read. Any words may end a limit."""
    judged = {note.message for note in chain.notes if note.kind == "judged"}
    sourced = [(rule.source.number - 1, rule.scope) for rule in chain.book.standing if rule.source]
    turns = {turn for turn, _ in sourced}
    for turn, scope in sourced:
        if scope != "always":
            turns.update(range(turn, turn + 1 + _MESSAGES_AFTER_A_LIMIT))
    return [
        turn
        for turn, message in enumerate(chain.messages)
        if key_of(message) not in judged and (turn in turns or chain.reading(message).may_bear_on_rules)
    ]


def answers(chain: Chain, ask: Ask, *, everything: bool = False) -> Iterator[list[Note]]:
    """The new notes from each request, to be stored before the next. The chain is not held while the model thinks."""
    with chain.lock:
        texts, keys = [message.text for message in chain.messages], list(map(key_of, chain.messages))
        turns = list(range(len(texts))) if everything else unread(chain)
    for batch in model_pass.batches(texts, turns):
        with chain.lock:
            quoted = [rule for rule in chain.book.standing if rule.by != "user"]
            had = {note._replace(id=0) for note in chain.notes}
        known = [(rule.source.number - 1, rule.text) for rule in quoted if rule.source]
        answer = model_pass.consult(texts, batch, [each for each in known if each[0] <= batch[-1]], ask)
        notes = [
            *(
                Note("quoted", keys[turn], found.start, found.stop, details=Details(found.bans, found.scope).stored())
                for turn, found in answer.rules
            ),
            *(Note("lifted", keys[turn], *span, keys[by]) for turn, span, by in answer.lifted),
            *(Note("wrong", keys[turn], *span) for turn, span in answer.wrong),
            *(Note("judged", keys[turn]) for turn in batch),
        ]
        yield [note for note in dict.fromkeys(notes) if note not in had]


def ask_session(link: Link, session: str, system: str, prompt: str) -> str:
    route = session_route(link, session)
    route = replace(route, reasoning_effort=model_info(link, route).least_reasoning)
    answer = complete(link, route, system, prompt, max_tokens=MAX_TOKENS, timeout=SECONDS, session=session)
    if answer.finish != "stop":
        raise Refused("rules.no_answer", error=answer.failure or answer.finish)
    return answer.text


class _Job(NamedTuple):
    session: str
    done: threading.Event
    deadline: float


class Pending:
    """The requests to the model that are under way."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._jobs: set[_Job] = set()

    def start(self, session: str, work: Callable[[], None]) -> None:
        job = _Job(session, threading.Event(), time.monotonic() + WAIT_SECONDS)
        self._jobs.add(job)

        def run() -> None:
            try:
                work()
            finally:
                self._jobs.discard(job)
                job.done.set()

        self._link.spawn(run)

    def wait(self, session: str) -> None:
        for job in self._jobs.copy():
            if job.session == session:
                job.done.wait(max(0, job.deadline - time.monotonic()))
