"""The shell calls that review took to only read. None waits for a checkpoint, but review can be wrong."""

import math
import os
import time
from collections import deque
from collections.abc import Callable

from msgspec import Struct

from dsh_reins.checkpoints import states
from dsh_reins.checkpoints.journal import About, Journal
from dsh_reins.dsh.calls import Call

_REMEMBERED = 200


class Glance(Struct):
    call: Call
    about: Callable[[], About]
    began: float
    ended: float = math.inf
    step: tuple[int, int] | None = None
    """The folder and the step, once something is recorded under it."""


class Glances:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._latest = deque[Glance](maxlen=_REMEMBERED)

    def begin(self, call: Call, about: Callable[[], About]) -> None:
        self._latest.appendleft(Glance(call, about, time.time()))

    def end(self, session: str, call_id: str | None) -> None:
        """One call of the session, or all."""
        for glance in list(self._latest):
            if glance.call.session == session and call_id in (None, glance.call.call_id):
                glance.ended = min(glance.ended, time.time())

    def step_at(self, folder: int, root: str, when: float) -> int | None:
        """The step of the one that ran in that folder at that time."""
        for glance in list(self._latest):
            call = glance.call
            if glance.began < when < glance.ended and states.relative(root, os.path.realpath(call.workspace)) == b"":
                if not glance.step or glance.step[0] != folder:
                    glance.step = folder, self._journal.begin(folder, call.top_session, glance.about(), "done")
                return glance.step[1]
        return None
