"""One start of the trial's DSH, with the probe and the preload in it."""

import os
import re
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec
import psutil
from msgspec import Struct

from dsh_reins.dsh.home import Home
from dsh_reins.dsh.launch import DshProcess, scratch_env
from dsh_reins.dsh.runtime import Runtime
from dsh_reins.plugins.layout import delete
from dsh_reins.plugins.trial.record import Hook, Job, Row, Start
from dsh_reins.redact import excerpt

PROFILE = "web"
OVERLAY = "trial.patch.yml"
MARKER = "REINS_TRIAL"
TEXT_LIMIT = 6000
_TICK = 0.01
_REPORTS_EVERY = 0.1
_LOOK = 0.5
_AT_WORK = 0.1
"""The share of a processor that an idle DSH stays under."""
_MOST_PATIENCE = 4
_AFTER_TIMER = 0.3
_GRACE = 3.0
_FATAL_NOTES = ("crash", "rejection", "exit")
_EXIT_SECONDS = 10.0
"""Not for ever: DSH survives the rejection of a row that it has already reported."""


class _Probe(Struct, frozen=True):
    ready: bool = False
    time: float = 0
    due: float = 0
    restless: bool = True
    """Plugin code has set a timer, started a process or a thread, or written a file."""
    rows: tuple[Row, ...] = ()
    hooks: tuple[Hook, ...] = ()


def home_in(root: Path) -> Home:
    return Home(root / "home")


def cleaned(text: str, root: Path) -> str:
    """Redacted, with paths relative to the profile, so that they mean something once the trial is gone."""
    profile = home_in(root).profile(PROFILE)
    for folder, shown in ((profile, ""), (profile.parent.parent, f"$DSH_HOME{os.sep}")):
        text = text.replace(f"{folder.as_uri()}/", shown).replace(f"{folder}{os.sep}", shown)
    return excerpt(re.sub(r"\x1b\[[\d;]*m", "", text), TEXT_LIMIT)


class TrialDsh:
    def __init__(self, job: Job, model_url: str) -> None:
        self.root = Path(job.root)
        self.patience = job.patience
        self.notes = self.root / "notes"
        delete(self.notes)
        self.notes.mkdir()
        preload = (self.root / "preload.cjs").as_posix()
        env = scratch_env(home_in(self.root), self.root / "user", model_url)
        env |= {MARKER: job.root, "NODE_OPTIONS": f'--require "{preload}"'}
        # The embedded DSH unpacks thousands of files, which would otherwise be surveyed with the home's.
        env["PKG_NATIVE_CACHE_PATH"] = tempfile.gettempdir()
        args = ["--profile", PROFILE]
        for overlay in (*sorted((self.root / "overlays").glob("*.yml")), self.root / OVERLAY):
            args += ["--patch", str(overlay)]
        args += ["--no-open", "--port", "0"]
        self.began = self.ready_at = time.time()
        self.ready = self._silent = False
        self.process = DshProcess(Runtime(job.argv), args, env=env, cwd=self.root / "work")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.stop(_GRACE if self.ready and not self._note("stall") else 0)

    @property
    def alive(self) -> bool:
        return self.process.returncode is None

    @property
    def is_restless(self) -> bool:
        return self._probe().restless

    def wait_ready(self) -> str | None:
        """The URL, once every row has settled. It is printed before that."""
        deadline, given_up = self.began + self.patience, False
        while self.alive:
            if self.process.url and self._probe().ready:
                self.ready, self.ready_at = True, time.time()
                return self.process.url
            if time.time() < deadline:
                self.process.wait(_TICK)
            elif given_up:
                break
            else:
                given_up = time.time() > self.began + _MOST_PATIENCE * self.patience or not self._is_starved()
        return None

    def _is_starved(self) -> bool:
        """It is at work, and has had less of the processor than it may use: the machine is busy, not DSH stuck."""
        before = self._processor_time()
        self.process.wait(_LOOK)
        return before + _LOOK * _AT_WORK < self._processor_time() < self.patience - _LOOK

    def _processor_time(self) -> float:
        with suppress(psutil.Error):
            dsh = psutil.Process(self.process.pid)
            return sum(sum(each.cpu_times()[:2]) for each in (dsh, *dsh.children(recursive=True)))
        return 0

    def stay(self, seconds: float, if_calm: float) -> None:
        """For that long after the start, and until the timers that plugins have set by now are due."""
        if seconds:
            self._hear_from(time.time())
        self.process.wait(self.ready_at + if_calm - time.time())
        probe = self._probe()
        self.process.wait(max(self.ready_at + seconds * probe.restless, probe.due + _AFTER_TIMER) - time.time())

    def _hear_from(self, since: float) -> None:
        """Wait for a report that was begun after that time. A DSH that is crashing or stuck writes no more."""
        self._silent = self._silent and self._probe().time < since - 2 * _REPORTS_EVERY
        (asked := self.notes / "asked").touch()
        while self.ready and self.alive and self._probe().time < since and not self._silent:
            self._silent = time.time() > since + self.patience
            self.process.wait(_TICK)
        asked.unlink(missing_ok=True)

    def result(self) -> Start:
        self._hear_from(asked := time.time())
        if any(map(self._note, _FATAL_NOTES)):  # DSH closes its rows before it exits, and the probe writes meanwhile.
            self.process.wait(_EXIT_SECONDS)
        stuck = self.alive and self._silent
        status = self.process.wait(0 if self.alive else 2)
        probe, clean = self._probe(), self._clean
        lines = [line for line in self.process.output.splitlines() if not line.startswith("Full diagnostics:")]
        return Start(
            seconds=(self.ready_at if self.ready else asked) - self.began,
            ready=self.ready,
            status=status,
            output=self._clean("\n".join(line[:1000] for line in lines[-120:])),
            rows=tuple(Row(row.id, clean(row.name), row.state, clean(row.error)) for row in probe.rows),
            hooks=tuple(Hook(hook.event, clean(hook.owner), hook.state, clean(hook.error)) for hook in probe.hooks),
            crash="" if status is None else self._note("crash") or self._note("rejection"),
            exit_call=self._note("exit"),
            stall=(self._note("stall") or "?" * stuck) if status is None and (stuck or not self.ready) else "",
        )

    def _probe(self) -> _Probe:
        try:
            return msgspec.json.decode((self.notes / "probe").read_bytes(), type=_Probe)
        except (OSError, msgspec.DecodeError):
            return _Probe()

    def _note(self, name: str) -> str:
        try:
            return self._clean((self.notes / name).read_text(encoding="utf-8", errors="replace"))
        except OSError:
            return ""

    def _clean(self, text: str) -> str:
        return cleaned(text, self.root)
