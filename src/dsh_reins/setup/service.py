"""What the commands and the Reins page ask of an installation."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from dsh_reins.dsh import desktop
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.patches import read_patch
from dsh_reins.dsh.profile import PATCH, writer_lock
from dsh_reins.dsh.runtime import Runtime, find_runtime
from dsh_reins.errors import Problem
from dsh_reins.files import write_atomic
from dsh_reins.health import Check
from dsh_reins.setup import checks, sandbox, user_patch
from dsh_reins.setup.install import install
from dsh_reins.setup.mode import Mode, new_session_mode


class Setup:
    def __init__(self, home: Home) -> None:
        self.home = home

    def install(self, profile: str, runtime: Runtime | None, manifest: bytes) -> bool:
        """Install, switch on, and say whether anything changed. A patch file that DSH would refuse stops it first."""
        folder = self.home.profile(profile)
        read_patch(folder / PATCH)
        read_patch(self.home.path / PATCH)
        changed = install(self.home, profile, runtime, manifest)
        stale = [user_patch.off_rows]
        if self.mode(profile).cause == "dangling":
            stale.append(user_patch.our_mode)
        with writer_lock(folder):
            if patch := user_patch.without(folder, *stale):
                desktop.require_closed(folder)
                write_atomic(folder / PATCH, patch.encode())
        return changed or patch is not None

    def mode(self, profile: str) -> Mode:
        return new_session_mode(self.home, profile, os.environ)

    def has_key(self) -> bool:
        return checks.key_row(self.home, os.environ).state == "ok"

    def make_default(self, profile: str) -> None:
        folder = self.home.profile(profile)
        desktop.require_closed(folder)
        with writer_lock(folder):
            user_patch.clear_default(folder)

    def health(self, profile: str = "web") -> list[Check]:
        """The rows that start neither DSH nor a worker."""
        return [
            checks.home_row(self.home, profile),
            sandbox.check(),
            checks.bundle_row(self.home, profile, None),
            *checks.mode_rows(self.home, profile, os.environ),
        ]

    def doctor(
        self, profile: str, dsh: str | None, manifest: bytes, probe: Callable[[list[str]], str | None]
    ) -> list[Check]:
        runtime = None
        try:
            runtime = find_runtime(dsh)
            runtime_row = checks.runtime_row(self.home, runtime)
        except Problem as problem:
            runtime_row = checks.failed("runtime", problem)
        bundle_row = checks.bundle_row(self.home, profile, runtime)
        return [
            checks.home_row(self.home, profile),
            runtime_row,
            _sandbox(runtime),
            bundle_row,
            checks.worker_row(self.home, profile, manifest, probe),
            *(checks.mode_rows(self.home, profile, os.environ) if bundle_row.state == "ok" else ()),
            checks.key_row(self.home, os.environ),
        ]

    def warnings(self, profile: str, runtime: Runtime | None, overlays: Sequence[Path] = ()) -> list[Check]:
        """What would surprise someone who starts DSH now."""
        rows = [
            *checks.mode_rows(self.home, profile, os.environ, overlays),
            _sandbox(runtime),
            checks.key_row(self.home, os.environ),
        ]
        return [row for row in rows if row.state != "ok"]


def _sandbox(runtime: Runtime | None) -> Check:
    return sandbox.check(landlock=runtime is not None and runtime.from_npm)
