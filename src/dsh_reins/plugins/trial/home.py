"""A throw-away DSH home, made ready for one trial."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from dsh_reins.dsh.launch import scratch_env
from dsh_reins.dsh.profile import read_package
from dsh_reins.dsh.runtime import Runtime
from dsh_reins.errors import Refused
from dsh_reins.locale import Text
from dsh_reins.plugins import layout
from dsh_reins.plugins.own_python import own_python
from dsh_reins.plugins.trial import confine
from dsh_reins.plugins.trial.browser import find_browser
from dsh_reins.plugins.trial.process import MARKER, OVERLAY, PROFILE, cleaned, home_in
from dsh_reins.plugins.trial.record import Job, Observation, Step

STAY = 2.0
_PREFIX = "reins-trial-"
_ABANDONED_SECONDS = 6 * 3600
_HERE = Path(__file__).parent


class Dump(NamedTuple):
    """What `--dump-config` said. It runs no plugin code."""

    ok: bool
    rows: str
    warnings: str


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """Also clears away the folders of runs that were killed outright."""
    for old in Path(parent or tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if time.time() - old.lstat().st_mtime > _ABANDONED_SECONDS:
                layout.delete(old)
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent)).resolve()
    try:
        yield folder
    finally:
        try:
            layout.delete(folder)
        except KeyboardInterrupt:
            layout.delete(folder)
            raise


class TrialHome:
    """Change `profile`, `rows` and `needed` freely before `observe`. What DSH writes under `root` can be read after."""

    def __init__(self, root: Path, runtime: Runtime, real_home: Path, say: Callable[[Text], None]) -> None:
        self.root = root
        self.runtime = runtime
        self.home = home_in(root)
        self.profile = self.home.profile(PROFILE)
        self.rows: list[object] = [{"insert": [{"id": "reins-probe", "name": "./probe.mjs"}]}]
        """The last patch. Its relative names start at `root`."""
        self.needed: list[Path] = []
        """Paths that must stay readable, though they may lie among the user's hidden files."""
        self.own_code_only = False
        """What is on trial sets none of DSH's own code to work, so the trial can see all that it puts off."""
        self._real_home = real_home
        self._say = say
        for name in ("work", "tmp", "overlays", "home"):
            (root / name).mkdir()
        (root / "work" / "sample.txt").write_bytes(b"A file for the trial's tool call to find.\n")
        for name in ("probe.mjs", "preload.cjs"):
            shutil.copyfile(_HERE / name, root / name)
        self._env = scratch_env(self.home, root / "user", "http://127.0.0.1:9") | {MARKER: str(root)}
        self._env |= dict.fromkeys(("TMPDIR", "TEMP", "TMP", "MAC_CHROMIUM_TMPDIR"), str(root / "tmp"))

    def switch_on(self, bundle: str) -> None:
        package = read_package(self.profile)
        package.bundles = list(dict.fromkeys([*package.bundles, bundle]))
        package.save()

    def dump(self) -> Dump:
        """It also creates the profile, if there is none."""
        try:
            done = subprocess.run(
                self.runtime.command(["--profile", PROFILE, "--dump-config"]),
                env=self._env,
                cwd=self.root / "work",
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=120,
            )
        except subprocess.TimeoutExpired as error:
            return Dump(False, "", str(error))
        rows, warnings = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
        return Dump(done.returncode == 0, rows, cleaned(warnings, self.root))

    def observe(
        self, steps: Sequence[Step], patience: float, subject: str | None = None, baseline: Observation | None = None
    ) -> Observation:
        """Start DSH, confined where the OS allows, and take the steps. Nothing is left running."""
        (self.root / OVERLAY).write_text(json.dumps(self.rows), encoding="utf-8")
        browser, sandbox = find_browser() if "browser" in steps else None, confine.sandbox()
        job = Job(
            str(self.root),
            self.runtime.argv,
            tuple(steps),
            patience,
            STAY,
            browser,
            bool(sandbox),
            subject,
            baseline,
            self.own_code_only,
        )
        argv, folders = own_python("dsh_reins.plugins.trial.driver")
        env = self._env
        if sandbox:
            programs = filter(None, (sys.executable, *self.runtime.argv, browser, shutil.which("node")))
            needed = [*self.needed, *map(Path, (*folders, sys.prefix, sys.base_prefix, *os.get_exec_path()))]
            needed += [folder for program in programs for folder in confine.installation_of(program)]
            needed = [path for path in needed if path.is_absolute()]
            argv = [*confine.confined(sandbox, self.root, self._real_home, needed), *argv]
            if sys.platform == "linux":  # It is private there, and short enough for the browser's socket.
                env = env | {"TMPDIR": "/tmp"}
        return self._drive(argv, env, job)

    def _drive(self, argv: list[str], env: dict[str, str], job: Job) -> Observation:
        pipe = subprocess.PIPE
        with tempfile.TemporaryFile() as errors:
            # In its own session, so that Ctrl-C reaches only us and the trial ends in good order.
            driver = subprocess.Popen(
                argv,
                env=env,
                cwd=self.root,
                stdin=pipe,
                stdout=pipe,
                stderr=errors,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            with suppress(BrokenPipeError), driver:  # Leaving closes its input, and waits for it to end.
                assert driver.stdin and driver.stdout
                driver.stdin.write(msgspec.json.encode(job) + b"\n")
                driver.stdin.flush()
                try:
                    for line in driver.stdout:
                        message = msgspec.json.decode(line, type=str | Observation)
                        if isinstance(message, Observation):
                            return message
                        self._say(Text(f"plugins.doing_{message}"))
                finally:
                    driver.stdin.close()
                    impatience = threading.Timer(10, driver.kill)  # A wait with a time-out polls, and wakes late.
                    impatience.start()
                    try:
                        driver.wait()
                    finally:
                        impatience.cancel()
                        driver.kill()
            errors.seek(0)
            said = cleaned(errors.read().decode(errors="replace").strip(), self.root)
            raise Refused("plugins.trial_broke", error=said.rpartition("\n")[2] or driver.returncode)
