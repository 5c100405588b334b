"""Shells that outlive a call. Their folder, variables and unsent text carry over to the next one."""

import re
import threading

from cachetools import LRUCache
from msgspec import Struct

from dsh_reins.review.policy.assessment import Assessment
from dsh_reins.review.shell.commands import read_command
from dsh_reins.review.shell.state import State, merge
from dsh_reins.review.trace import Trace
from dsh_reins.review.values import UNKNOWN, words

_MAX_SHELLS = 512
# A terminal completes on a tab, edits on other control keys, and expands `!` from its history.
_EDITS_THE_LINE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f]|![^\s=(\"']|^\^")
_NEVER_REFUSED = words("cd pushd popd export set-location push-location pop-location")
_MAY_TAKE_OVER = words("unknown-program not-understood unseen-code remote system privilege environment")


class Shell(Struct, frozen=True):
    state: State
    unsent: str = ""
    foreign: bool = False
    """Another program, such as ssh or a REPL, may be reading the input now."""


class Terminals:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._shells: LRUCache[tuple[str, str], Shell] = LRUCache(_MAX_SHELLS)

    def get(self, session: str, terminal: str) -> Shell | None:
        with self._lock:
            return self._shells.get((session, terminal))

    def put(self, session: str, terminal: str, shell: Shell) -> None:
        with self._lock:
            self._shells[session, terminal] = shell

    def opened(self, session: str, cwd: str) -> None:
        """A terminal's id comes only with the result, so a new id may be any terminal that the session opened."""
        before = self.get(session, "")
        self.put(session, "", Shell(merge(State((cwd,)), before.state if before else None)))

    def find(self, session: str, terminal: str, cwd: str) -> Shell:
        return self.get(session, terminal) or self.get(session, "") or Shell(State((cwd, UNKNOWN)))


def send(trace: Trace, language: str, shell: Shell, text: str, *, submit: bool) -> Shell:
    """Note what typing this text does, and give the shell as it would be afterwards."""
    if text == "\x03":
        trace.steers_session = True
        return Shell(shell.state, "", shell.foreign)
    line = shell.unsent + text.replace("\r\n", "\n").replace("\r", "\n")
    if shell.foreign or not submit or _EDITS_THE_LINE.search(line):
        trace.flag("terminal", "")
    state = read_command(trace, language, line, shell.state)
    foreign = shell.foreign or any(each.rule in _MAY_TAKE_OVER for each in trace.concerns)
    return Shell(state, "" if submit else line.rpartition("\n")[2], foreign)


def settle(before: Shell, after: Shell, assessment: Assessment) -> Shell:
    """Review or a standing rule may yet refuse the call, so both outcomes stay possible."""
    if assessment.verdict == "allow" and all(each.target in _NEVER_REFUSED for each in assessment.effects):
        return after
    if assessment.hard:
        return before
    return Shell(merge(before.state, after.state), after.unsent or before.unsent, after.foreign or bool(before.unsent))
