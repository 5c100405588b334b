"""Who made a change, from the steps that were open when it was seen."""

import os
import stat
import sys
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from dsh_reins.checkpoints.journal import Blame, Change, Step
from dsh_reins.checkpoints.states import ancestors, changed_at, has_fine_clock, repository_of

_CLOCK_LAG_SECONDS = 0.01
"""How far a file's time can be behind the true time."""
_LONG_CALL_SECONDS = 1
"""Long enough for a person to save a file in."""
_IGNORES_CASE = sys.platform in ("win32", "darwin")


class Open(NamedTuple):
    """The steps of a folder that are not done, oldest first."""

    running: Sequence[Step] = ()
    jobs: Sequence[Step] = ()
    cut_off: Sequence[Step] = ()
    """Their process died, at an unknown time since the last checkpoint."""


def authors(steps: Open, path: bytes, *, deleted: bool) -> list[tuple[Step, Blame]]:
    """Empty when no agent can have made it. Where it cannot be told, one step of each session that may have."""
    return (
        _by_name(steps, path, deleted)
        or _by_running([step for step in steps.running if not step.about.mostly_waits])
        or _by_lingering(steps, deleted)
        or _suspected([step for step in _unbounded(steps.running) if step.about.mostly_waits])
    )


def is_in_doubt(step: Step, change: Change) -> bool:
    """No system says who wrote a file, so an edit by the user while a command runs looks like the command's."""
    is_edit = bool(change.after and change.after.kind == "file") and not repository_of(change.path)
    is_long = step.about.kind == "call" and step.ended - step.began >= _LONG_CALL_SECONDS
    return is_edit and is_long and change.blame != "unknown" and not _names(step, change.path, with_content=False)


def _by_name(steps: Open, path: bytes, deleted: bool) -> list[tuple[Step, Blame]]:
    for step in reversed(steps.running):
        if _names(step, path, with_content=step.about.kind == "call"):
            return [(step, "call")]
    for step in reversed((*steps.cut_off, *steps.jobs)):
        # These were open for long, so an edit anywhere in a folder that they name may well be the user's.
        if _names(step, path, with_content=deleted and step.about.kind == "call"):
            return [(step, "job" if step.phase == "job" else "call")]
    return []


def _by_running(steps: Sequence[Step]) -> list[tuple[Step, Blame]]:
    outer = {(step.session, step.about.outer_call) for step in _unbounded(steps)}
    running = [step for step in _unbounded(steps) if (step.session, step.about.call) not in outer]
    if len({step.session for step in running}) == 1:
        return [(running[-1], "parallel" if running[1:] else "call")]
    return _suspected(running)


def _by_lingering(steps: Open, deleted: bool) -> list[tuple[Step, Blame]]:
    """The user may have been at work too. Only a deletion is put down to the step: undoing one destroys nothing."""
    cut_off, jobs = _unbounded(steps.cut_off), _unbounded(steps.jobs)
    if deleted and len(cut_off) == 1 and cut_off[0].phase != "job":
        return [(cut_off[0], "call")]
    for step in jobs:
        if deleted and step.about.deletes_widely:
            return [(step, "job")]
    return _suspected([*jobs, *cut_off])


def _suspected(steps: Sequence[Step]) -> list[tuple[Step, Blame]]:
    return [(step, "unknown") for step in {step.session: step for step in steps}.values()]


def by_time(steps: Sequence[Step], found: os.stat_result) -> list[tuple[Step, Blame]]:
    """For a write that was seen late, such as one through a hard link that is gone: the call that ran at the time."""
    when = changed_at(found) / 1e9
    ran = [step for step in _unbounded(steps) if step.began < when < step.ended - _CLOCK_LAG_SECONDS]
    return [(ran[0], "call")] if len(ran) == 1 and stat.S_ISREG(found.st_mode) and has_fine_clock(found) else []


def _names(step: Step, path: bytes, *, with_content: bool) -> bool:
    named = step.about.named
    if _IGNORES_CASE and step.about.kind == "call":  # Writing to `readme.md` changes README.md there.
        named, path = _all_folded(named), _folded(path)
    return bool(named) and (path in named or (with_content and not named.isdisjoint(ancestors(path))))


def _folded(path: bytes) -> bytes:
    return os.fsencode(unicodedata.normalize("NFC", os.fsdecode(path)).lower())


@lru_cache(maxsize=8)
def _all_folded(paths: frozenset[bytes]) -> frozenset[bytes]:
    return frozenset(map(_folded, paths))


def _unbounded(steps: Sequence[Step]) -> list[Step]:
    return [step for step in steps if not step.about.only_named]
