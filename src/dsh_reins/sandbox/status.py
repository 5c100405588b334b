"""Whether the tight sandbox is on, and if not, why."""

import os
import stat
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from cachetools import TTLCache

from dsh_reins.dsh.host import Link, tell
from dsh_reins.dsh.host.sandbox import Confinement, confinement
from dsh_reins.errors import Problem
from dsh_reins.health import Check
from dsh_reins.locale import Text
from dsh_reins.sandbox import selftest

_RETRY_SECONDS = 60


class Status:
    def __init__(self, link: Link | None, is_enabled: Callable[[], bool]) -> None:
        self._link = link
        self._is_enabled = is_enabled
        self._lock = threading.Lock()
        self._tested: tuple[Confinement, Text | None] | None = None
        self._failed: TTLCache[str, Text] = TTLCache(64, _RETRY_SECONDS)

    def confinement(self) -> Confinement:
        return self._test()[0]

    def fault(self, workspace: str = "") -> Text | None:
        """Why it is off, on this machine or for one workspace."""
        if not self._is_enabled():
            return Text("sandbox.switched_off")
        if (fault := self._test()[1]) or not workspace:
            return fault
        with self._lock:
            return self._failed.get(workspace) or _needs_capabilities(workspace)

    def give_up(self, workspace: str, fault: Text) -> Text:
        """A plan has failed, so for a while this workspace gets DSH's own sandbox."""
        with self._lock:
            self._failed[workspace] = fault
        self._tell(fault)
        return fault

    def health(self) -> Check:
        title = Text("sandbox.title")
        if not (fault := self.fault()):
            return Check("tight-sandbox", title, "ok", Text("sandbox.on"))
        return Check("tight-sandbox", title, "warn" if self._is_wanted() else "ok", Text("sandbox.off", why=fault))

    def _is_wanted(self) -> bool:
        return bool(selftest.RUNNER) and self._is_enabled()

    def _test(self) -> tuple[Confinement, Text | None]:
        with self._lock:
            if self._tested:
                return self._tested
            try:
                found = confinement(self._link) if self._link else Confinement(selftest.RUNNER)
            except Problem as problem:  # The seam may only be late, so this is not kept.
                return Confinement(""), problem.reason
            is_other = selftest.RUNNER and found.runner != selftest.RUNNER
            fault = Text("sandbox.other_runner", wanted=selftest.RUNNER) if is_other else selftest.run()
            if fault and self._is_wanted():
                self._tell(fault)
            self._tested = found, fault
            return self._tested

    def _tell(self, fault: Text) -> None:
        if self._link:
            tell(self._link, Text("sandbox.off_notice", why=fault))


def _needs_capabilities(workspace: str) -> Text | None:
    """Root writes another user's folder only by a capability, and in the tight sandbox it has none."""
    if sys.platform == "linux" and os.geteuid() == 0:
        with suppress(OSError):
            found = os.stat(workspace)
            if found.st_uid and not found.st_mode & stat.S_IWOTH:
                return Text("sandbox.not_roots", path=workspace)
    return None
