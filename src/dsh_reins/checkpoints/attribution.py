"""The steps under which one scan records each change that it finds."""

import os
from contextlib import suppress
from functools import cached_property

from dsh_reins.checkpoints import blame, states
from dsh_reins.checkpoints.glances import Glances
from dsh_reins.checkpoints.index import Kept
from dsh_reins.checkpoints.journal import About, Journal, Step
from dsh_reins.checkpoints.location import Location
from dsh_reins.checkpoints.scan import Authors
from dsh_reins.checkpoints.states import ancestors, changed_at


class Attribution:
    def __init__(
        self, location: Location, kept: Kept, steps: blame.Open, journal: Journal, glances: Glances, *, is_watched: bool
    ) -> None:
        self._location, self._kept, self._steps = location, kept, steps
        self._journal, self._glances, self._is_watched = journal, glances, is_watched
        self._is_first_look = not kept.whole and not any(steps)

    def of(self, path: bytes, found: os.stat_result | None) -> Authors:
        if self._is_first_look:
            return (), ""
        known = blame.authors(self._steps, path, deleted=found is None)
        if not known and found and self._kept.whole and self._is_watched:
            known = blame.by_time(self._recent, found)
        if known:
            step, how = known[0]
            maker = step.about.chain if step.about.kind == "call" and how != "unknown" else ""
            return [(step.id, how) for step, how in known], maker
        if not self._kept.whole:
            return (), ""
        glance = self._glance_at(path, found)
        return [(glance, "unknown") if glance else (self._between_calls, "outside")], ""

    @cached_property
    def _recent(self) -> list[Step]:
        return self._journal.steps("folder = ? AND session != '' ORDER BY began DESC LIMIT 200", [self._kept.id])

    @cached_property
    def _between_calls(self) -> int:
        return self._journal.begin(self._kept.id, "", About("outside"), "done")

    def _glance_at(self, path: bytes, found: os.stat_result | None) -> int | None:
        """The call that was taken to only read, and ran when the path changed. A deletion changes its folder."""
        if states.repository_of(path):
            return None
        for above in () if found else ancestors(path):
            with suppress(OSError):
                found = os.lstat(self._location.place(above))
                break
        return self._glances.step_at(self._kept.id, self._location.root, changed_at(found) / 1e9) if found else None
