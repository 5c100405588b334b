"""Processes that a call leaves running without a job of DSH's, as `nohup … &` does outside the tight sandbox."""

import re
import time
from collections.abc import Container, Sequence
from contextlib import suppress

import psutil

from dsh_reins.checkpoints import intent
from dsh_reins.dsh.calls import Call

_DETACHES = re.compile(r"(?<![&<>|])&(?![&>])|\b(?:nohup|setsid|start-process|tmux|screen|daemon|detached)\b", re.I)
_POLL_SECONDS = 0.5


def running_before(call: Call) -> frozenset[int] | None:
    """Every process, if the call may leave one. Listing them for each call would take too long."""
    may_leave = call.tool == "terminal_send" or (
        call.tool not in intent.FILE_TOOLS and _DETACHES.search(intent.text_of(call))
    )
    return frozenset(psutil.pids()) if may_leave else None


def left_by(call: Call, before: Container[int]) -> list[psutil.Process]:
    left = []
    for pid in (pid for pid in psutil.pids() if pid not in before):
        with suppress(psutil.Error, OSError):
            if (process := psutil.Process(pid)).environ().get("DSH_SESSION_ID") == call.session:
                left.append(process)
    return left


def wait_for(processes: Sequence[psutil.Process]) -> None:
    while any(map(_is_at_work, processes)):
        time.sleep(_POLL_SECONDS)


def _is_at_work(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
