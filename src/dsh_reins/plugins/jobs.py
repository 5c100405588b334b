"""The plugin jobs of one running DSH.

Each runs in a process of its own. That process gets the user's proxy and registry settings, which the worker never
has, takes its memory with it when it ends, and can be interrupted at any point.
"""

import os
import subprocess
import threading
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from dsh_reins.dsh.host import Link, publish, tell
from dsh_reins.dsh.host import plugins as host
from dsh_reins.errors import Problem, Refused
from dsh_reins.locale import Text
from dsh_reins.plugins.job import FOR_DSH, WITH_TRIAL, Request, Result
from dsh_reins.plugins.own_python import own_python
from dsh_reins.plugins.records import StoredText

_ENTRY = "dsh_reins.worker.plugin_job"
_ENDED_KEPT = 2


class Job(Struct):
    id: str
    request: Request
    in_background: bool = False
    step: StoredText | None = None
    result: Result | None = None
    process: subprocess.Popen[bytes] | None = None
    is_cancelled: bool = False


class Jobs:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._lock = threading.Lock()
        self._jobs: dict[str, Job] = {}
        self._overruled: dict[tuple[str, str], str] = {}
        self._sweeping = threading.Lock()
        self._swept: set[tuple[str, str]] = set()

    def listed(self) -> list[Job]:
        """Those that are running, and those whose ending the user has yet to dismiss."""
        with self._lock:
            return list(self._jobs.values())

    def run(self, request: Request, id: str = "", *, in_background: bool = False) -> Result:
        return self._finish(self._open(request, id, in_background))

    def start(self, request: Request) -> None:
        """A second press of the same button, perhaps in another tab, starts nothing."""
        if not any(_is_same(job.request, request) and not job.result for job in self.listed()):
            job = self._open(request)
            self._link.spawn(lambda: self._finish(job))

    def cancel(self, id: str) -> None:
        with self._lock:
            if (job := self._jobs.get(id)) and job.request.action in WITH_TRIAL:
                job.is_cancelled = True
                _hang_up(job)

    def dismiss(self, id: str) -> None:
        with self._lock:
            if (job := self._jobs.get(id)) and job.result:
                del self._jobs[id]
        self._changed()

    def overrule(self, id: str, *, repeat: bool) -> None:
        """It holds once, and only for the very fault that was shown. Without `repeat`, the page asks DSH again."""
        with self._lock:
            job = self._jobs.get(id)
            if not job or not job.result or not job.result.signature:
                raise Refused("plugins.job_gone")
            request = job.request
            self._overruled[request.action, request.target] = job.result.signature
        if request.action not in FOR_DSH:
            self.start(request)
        elif repeat:
            host.repeat(self._link, request.action, request.target, request.registry)

    def sweep(self, unchecked: Callable[[], Iterable[tuple[str, str]]]) -> None:
        """Check, one by one, the plugins that got in some other way. Each comes as its name and its files' stamp."""
        with self._sweeping:
            for name, stamp in unchecked():
                if (name, stamp) not in self._swept:
                    self._swept.add((name, stamp))
                    result = self.run(Request("check", name), in_background=True)
                    if result.state in ("refused", "failed"):
                        tell(self._link, Text("plugins.job_background", name=name, text=result.text.text))

    def _open(self, request: Request, id: str = "", in_background: bool = False) -> Job:
        with self._lock:
            overruled = self._overruled.pop((request.action, request.target), "")
            job = Job(id or uuid.uuid4().hex, replace(request, overruled=overruled), in_background)
            ended = [old for old in self._jobs.values() if old.result]
            for old in () if in_background else ended:
                # An earlier Undo would take this change back too.
                is_outdated = old.result and (old.result.state == "done" or old.result.snapshot)
                if is_outdated or _is_same(old.request, request) or old not in ended[-_ENDED_KEPT:]:
                    del self._jobs[old.id]
            self._jobs[job.id] = job
        self._changed()
        return job

    def _finish(self, job: Job) -> Result:
        try:
            result = self._drive(job)
        except (Problem, OSError, msgspec.DecodeError) as error:
            result = _broke(error)
        with self._lock:
            job.result = result
            if result.pnpm_output and job.request.overruled:  # No trial was reached, and DSH goes on to a mirror.
                self._overruled[job.request.action, job.request.target] = job.request.overruled
            # An install is long, and a reload takes away the dialog in which DSH would say how it ended.
            action = job.request.action
            is_shown_by_dsh = action in FOR_DSH and action != "install" and result.state == "done"
            if job.in_background or is_shown_by_dsh or result.state == "cancelled":
                del self._jobs[job.id]
        self._changed()
        publish(self._link, "plugins")
        publish(self._link, "attention")
        return result

    def _drive(self, job: Job) -> Result:
        launch = host.launch(self._link)
        request = replace(job.request, profile=job.request.profile or launch.profile, dsh=launch.argv)
        pipe = subprocess.PIPE
        # In its own session, since Ctrl-C in DSH's terminal must not cut a change short.
        process = subprocess.Popen(
            own_python(_ENTRY).argv, env=os.environ | launch.env, stdin=pipe, stdout=pipe, start_new_session=True
        )
        with process:
            assert process.stdin and process.stdout
            with self._lock:
                process.stdin.write(msgspec.json.encode(request) + b"\n")
                process.stdin.flush()
                job.process = process
                if job.is_cancelled:
                    _hang_up(job)
            for line in process.stdout:
                step, result = msgspec.json.decode(line, type=tuple[StoredText | None, Result | None])
                if result:
                    return result
                job.step = step
                host.report_step(self._link, job.id, step.text if step else None)
                self._changed()
        if job.is_cancelled:
            return Result("cancelled", StoredText.of(Text("plugins.job_cancelled")))
        return _broke(f"exit status {process.returncode}")

    def _changed(self) -> None:
        publish(self._link, "plugin-jobs")


def _is_same(one: Request, other: Request) -> bool:
    return (one.action, one.target) == (other.action, other.target)


def _hang_up(job: Job) -> None:
    """A job stops when its input closes, as it also does when the worker dies."""
    if job.process and job.process.stdin:
        with suppress(OSError):
            job.process.stdin.close()


def _broke(error: object) -> Result:
    return Result("failed", StoredText.of(Text("plugins.trial_broke", error=error)))
