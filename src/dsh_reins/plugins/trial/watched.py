"""One start of the trial's DSH, with the probe and the preload in it."""

import os
import re
import time
from pathlib import Path
from typing import Self

import msgspec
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
STAY = 2.0
"""Seconds that DSH must outlive its start."""
TEXT_LIMIT = 6000
_TICK = 0.03
_GRACE = 3.0


class _Probe(Struct, frozen=True):
    ready: bool = False
    time: float = 0
    due: float = 0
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


class Watched:
    def __init__(self, job: Job, model_url: str) -> None:
        self.root = Path(job.root)
        self.patience = job.patience
        self.notes = self.root / "notes"
        delete(self.notes)
        self.notes.mkdir()
        preload = (self.root / "preload.cjs").as_posix()
        env = scratch_env(home_in(self.root), self.root / "user", model_url)
        env |= {MARKER: job.root, "NODE_OPTIONS": f'--require "{preload}"'}
        args = ["--profile", PROFILE]
        for overlay in (*sorted((self.root / "overlays").glob("*.yml")), self.root / OVERLAY):
            args += ["--patch", str(overlay)]
        args += ["--no-open", "--port", "0"]
        self.began = self.ready_at = time.time()
        self.ready = False
        self.process = DshProcess(Runtime(job.argv), args, env=env, cwd=self.root / "work")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.stop(_GRACE if self.ready and not self._note("stall") else 0)

    @property
    def alive(self) -> bool:
        return self.process.returncode is None

    def wait_ready(self) -> str | None:
        """The URL, once every row has settled. It is printed before that."""
        while self.alive and time.time() < self.began + self.patience:
            if self.process.url and self._probe().ready:
                self.ready, self.ready_at = True, time.time()
                return self.process.url
            self.process.wait(_TICK)
        return None

    def stay(self) -> None:
        self.process.wait(max(self.ready_at + STAY, self._probe().due + 0.3) - time.time())

    def result(self) -> Start:
        asked = time.time()
        # A DSH that is crashing or stuck writes no more.
        while self.ready and self.alive and self._probe().time < asked - 0.1 and time.time() < asked + self.patience:
            self.process.wait(_TICK)
        stuck = self.ready and self.alive and self._probe().time < asked - 0.1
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
