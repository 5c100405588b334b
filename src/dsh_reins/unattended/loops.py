"""Noticing an agent that repeats a call, or a short cycle of calls, which fails the same way each time."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

import msgspec

from dsh_reins.call_steps import Cleared
from dsh_reins.dsh.host.unattended import Finished
from dsh_reins.redact import excerpt

TELL_AT = 12
TELL_ANYWAY_AT = 48
"""Even if the calls change files, as a failing test does that writes a new log each time."""
PAUSE_AFTER = 3
"""Further rounds, once the agent has been told."""
LONGEST_CYCLE = 5

_COMMENTARY = ("description", "justification")
# What differs between two runs of one failure: times, durations, addresses, process ids and temporary names.
_NOISE = re.compile(
    r"\d+[.:][\d.:]*\d|\d+ ?(?:[mµnu]?s|secs?|seconds?)\b|\d{4,}|\b(?:0x)?[0-9a-f]{8,}\b|\btmp[./\w-]{6,}|pytest-\d+"
)
# `npm test 2>&1 | tail` and `make; echo $?` succeed, whatever their first program did.
_HIDES_STATUS = re.compile(r"[|;\n]")
_FAILURE_WORDS = re.compile(
    r"(?<!\b0 )(?<!\bno )\b(?:\w*errors?|fail(?:ed|ing|ures?)?|fatal|traceback|panicked|cannot|denied|refused|not found"
    r"|no such)\b(?!:? 0\b)",
    re.I,
)
_WAITING_WORD = re.compile(r"(?:start-)?sleep|wait(?:-\w+)?|watch|inotifywait|--(?:wait|watch|retry)\b.*", re.I)
_WAITING_CODE = re.compile(r"\b(?:sleep|setTimeout)\(")


class Loop(NamedTuple):
    call: str
    """The failing call, for a person to read."""
    rounds: int
    must_pause: bool


class _Seen(NamedTuple):
    fingerprint: int
    failure: str
    """The call, if it failed."""


class LoopWatch:
    """One agent's latest calls."""

    def __init__(self) -> None:
        self._seen: deque[_Seen] = deque(maxlen=LONGEST_CYCLE * (TELL_ANYWAY_AT + PAUSE_AFTER + 1))
        self._since_told: int | None = None
        self._since_change = 0

    def files_changed(self) -> None:
        self._since_change = 0

    def forget(self) -> None:
        """The agent has waited for something to change."""
        self._seen.clear()
        self._since_told = None

    @property
    def is_repeating(self) -> bool:
        return self._cycle(2) is not None

    @property
    def may_be_in_a_cycle(self) -> bool:
        """If not, there can be no loop until another call fails."""
        return any(seen.failure for seen in islice(reversed(self._seen), LONGEST_CYCLE))

    def add(self, calls: Sequence[Finished]) -> Loop | None:
        """A loop when the agent is to be told of it, and again when it is to be paused."""
        for each in calls:
            self._seen.append(_seen(each, islice(reversed(self._seen), LONGEST_CYCLE)))
        self._since_change += len(calls)
        length, rounds, call = self._cycle(TELL_AT) or (1, 0, "")
        if rounds < TELL_ANYWAY_AT and min(rounds, self._since_change // length) < TELL_AT:
            self._since_told = None
            return None
        if self._since_told is None:
            self._since_told = 0
            return Loop(call, rounds, must_pause=False)
        self._since_told += len(calls)
        return Loop(call, rounds, must_pause=True) if self._since_told >= PAUSE_AFTER * length else None

    def _cycle(self, least_rounds: int) -> tuple[int, int, str] | None:
        """The length, the rounds and the failing call of the shortest cycle that the latest calls make."""
        latest = list(reversed(self._seen))
        for length in range(1, LONGEST_CYCLE + 1):
            pairs = enumerate(zip(latest, latest[length:], strict=False))
            alike = next(
                (at for at, (one, other) in pairs if one.fingerprint != other.fingerprint), len(latest) - length
            )
            failure = next((seen.failure for seen in latest[:length] if seen.failure), "")
            if failure and (rounds := alike // length + 1) >= least_rounds:
                return length, rounds, failure
        return None


def waits(cleared: Cleared) -> bool:
    """Whether the call gives something else time to happen, as polling does."""
    arguments = cleared.call.arguments if isinstance(cleared.call.arguments, dict) else {}
    if arguments.get("wait") is True or _WAITING_CODE.search(str(arguments.get("command") or arguments.get("code"))):
        return True
    for argv in (effect.argv for effect in cleared.effects):
        words = [*argv[:3], *(word for word in argv[3:] if word.startswith("--"))]
        if any(map(_WAITING_WORD.fullmatch, words)):
            return True
    return False


def _seen(call: Finished, latest: Iterable[_Seen]) -> _Seen:
    arguments, shown = call.arguments, call.tool
    if isinstance(arguments, dict):
        arguments = {name: value for name, value in arguments.items() if name not in _COMMENTARY}
        shown = str(arguments.get("command") or f"{call.tool} {arguments.get('file_path', '')}")
    fingerprint = hash((call.tool, msgspec.json.encode(arguments, order="sorted"), _NOISE.sub("", call.text)))
    is_repeat = any(seen.fingerprint == fingerprint for seen in latest)
    failed = call.failed or (is_repeat and _HIDES_STATUS.search(shown) and _FAILURE_WORDS.search(call.text))
    return _Seen(fingerprint, excerpt(" ".join(shown.split()), 100) if failed else "")
