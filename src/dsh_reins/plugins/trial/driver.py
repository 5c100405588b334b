"""The process that runs one trial. It is confined together with DSH, the model and the browser, to reach them.

It reads a Job from its first line of input, prints the name of each stage, ends everything that it started, and then
prints the Observation. It also ends everything as soon as its input closes.
"""

import os
import sys
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
import psutil
from msgspec.structs import replace

from dsh_reins.dsh.profile import read_package
from dsh_reins.dsh.scripted import ScriptedModel
from dsh_reins.plugins import judge
from dsh_reins.plugins.trial import traces, turn
from dsh_reins.plugins.trial.browser import Browser
from dsh_reins.plugins.trial.process import MARKER, PROFILE, TrialDsh, home_in
from dsh_reins.plugins.trial.record import Job, Observation, Start


def main() -> None:
    job = msgspec.json.decode(sys.stdin.buffer.readline(), type=Job)
    threading.Thread(target=_end_with_input, args=(job,), daemon=True).start()
    try:
        with ScriptedModel() as model:
            _end(job, _observe(job, model))
    except BaseException:
        sys.excepthook(*sys.exc_info())
    _end(job)


def _print(message: str | Observation) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(message) + b"\n")
    sys.stdout.buffer.flush()


class _FirstRun(NamedTuple):
    seen: Observation
    session: str = ""
    is_calm: bool = False
    """No plugin code put off work or wrote a file, and a copy of the session opened from the disk."""


def _observe(job: Job, model: ScriptedModel) -> Observation:
    root, base = Path(job.root), job.baseline
    if "restart" not in job.steps:
        return _first_start(job, model).seen
    traces.lay_out(base.leftovers if base else {}, root)
    before = traces.survey(root)
    seen, session, is_calm = _first_start(job, model)
    if not _is_worth_restarting(seen, base or seen):
        return seen
    seen = replace(seen, traces=traces.since(before, root), leftovers=traces.leftovers(root))
    if base and is_calm and _left_nothing_new(seen, base) and turn.has_only_known_events(root, session):
        return replace(seen, left_no_trace=True, traces=base.traces, leftovers=base.leftovers)
    return _restart(job, model, seen, session)


def _left_nothing_new(seen: Observation, base: Observation) -> bool:
    changed_settings = any(name.startswith(("home/profiles/", "home/cordis.")) for name in seen.traces)
    return bool(base.leftovers) and judge.restarts(base) and seen.traces <= base.traces and not changed_settings


def _first_start(job: Job, model: ScriptedModel) -> _FirstRun:
    with ExitStack() as stack:
        _print("start")
        dsh = stack.enter_context(TrialDsh(job, model.url))
        if not (url := dsh.wait_ready()):
            return _FirstRun(Observation(dsh.result()))
        wants_page = "browser" in job.steps and job.browser
        has_failed = wants_page and job.baseline and _has_failed_row(dsh.result(), job.baseline.start)
        browser = Browser(job) if wants_page and not has_failed else None
        if browser:
            stack.callback(browser.close)
        session, taken, page = "", None, None
        if "turn" in job.steps or browser:
            _print("turn")
            session, taken = turn.run(dsh, url, model)
        completed = session if taken and not taken.problem else ""
        if browser and dsh.alive and (completed or "turn" not in job.steps):
            _print("browser")
            page = browser.load(url, completed)
        _print("alive")
        is_calm = job.own_code_only and bool(completed) and not dsh.is_restless and turn.copy_opens(dsh, url, session)
        dsh.stay(job.stay, job.stay / 4 if job.own_code_only else job.stay)
        seen = Observation(dsh.result(), taken if "turn" in job.steps else None, page=page)
        if "restart" not in job.steps:
            dsh.process.stop(0)  # Nothing is left to learn from a clean exit.
    return _FirstRun(seen, session, is_calm and not dsh.is_restless)


def _is_worth_restarting(seen: Observation, base: Observation) -> bool:
    if not seen.turn or seen.turn.problem or seen.start.status is not None or seen.start.stall:
        return False
    return {row.key for row in seen.start.rows} <= {row.key for row in base.start.rows}


def _has_failed_row(start: Start, base: Start) -> bool:
    """That is the verdict, and loading the page could not change it."""
    return any(
        row.state in ("import", "failed") and row.key not in {each.key for each in base.rows} for row in start.rows
    )


def _restart(job: Job, model: ScriptedModel, seen: Observation, session: str) -> Observation:
    _print("restart")
    again, reopen = _reopen(job, model, session)
    seen = replace(seen, restart=again, reopen=reopen)
    usual = job.baseline and job.baseline.turn
    has_new_events = seen.turn and usual and set(seen.turn.events) - set(usual.events)
    if job.subject and again.ready and not reopen and has_new_events:
        package = read_package(home_in(Path(job.root)).profile(PROFILE))
        package.bundles = [name for name in package.bundles if name != job.subject]
        package.save()
        seen = replace(seen, reopen_without=_reopen(job, model, session)[1])
    return seen


def _reopen(job: Job, model: ScriptedModel, session: str) -> tuple[Start, str]:
    with TrialDsh(job, model.url) as dsh:
        url = dsh.wait_ready()
        error = turn.reopen(dsh, url, session) if url else ""
        dsh.stay(0, 0)
        result = dsh.result()
        dsh.process.stop(0)
        return result, error


def _end_with_input(job: Job) -> None:
    while os.read(0, 1024):
        pass
    _end(job)


def _end(job: Job, seen: Observation | None = None) -> None:
    """A process that has left our tree is known by the marker that it inherited."""
    ours = set(psutil.Process().children(recursive=True))
    spared = (os.getpid(), os.getppid())  # On Windows our parent is Python's launcher, and we would end with it.
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError, SystemError, RuntimeError):  # macOS's protected ones raise the last two.
            if process.pid not in spared and process.environ().get(MARKER) == job.root:
                ours.add(process)
    for process in ours:
        with suppress(psutil.Error):
            process.kill()
    if sys.platform == "win32":  # Their files cannot be deleted until they are gone.
        psutil.wait_procs(ours, timeout=5)
    sys.stderr.flush()
    if seen:
        _print(seen)
    os._exit(0)
