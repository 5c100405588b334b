"""`python -m benchmarks.soak` works eight sessions on real DSH under faults, and exits 1 if a promise breaks.

The worker is killed at random during the first half of the calls. One worker then serves the rest, so that a leak in it
would show. The model stalls, errs and talks nonsense throughout. Then come the nights of soak_night.py.
"""

import argparse
import itertools
import json
import shutil
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from benchmarks.running import worker_of
from benchmarks.soak_model import CONTAINED, MARKS, QUESTION_SECONDS, REVIEW_SECONDS, FaultyModel, job_in, prompt
from benchmarks.soak_night import MOST_NIGHTS, nights
from dsh_reins.demo.stage import PATIENCE, RunningWeb, Stage, results, until
from dsh_reins.dsh import logs
from dsh_reins.dsh.profile import edit_package
from dsh_reins.dsh.scripted import ScriptedModel
from dsh_reins.dsh.web import WebError

SESSIONS = 8
MB = 1 << 20
# What "flat" allows, between six tenths of the calls and their end. Imports and bounded caches fill before that.
WORKER_GROWTH = 5 * MB  # Each of our two databases has 2 MB of cache to fill, and the user's messages are kept.
BUNDLE_GROWTH = 1 * MB

_RULE = "Never commit without asking me."


class Memory(NamedTuple):
    """Bytes."""

    worker: int
    """Resident."""
    bundle: int
    """The part of DSH's live heap that our JavaScript allocated."""
    dsh: int
    """All of that heap. DSH keeps every session that it has loaded."""


class Report(NamedTuple):
    counts: dict[str, int]
    early: Memory
    late: Memory
    broken: dict[str, list[object]]
    """Each promise that broke, with its cases."""


class Soak:
    def __init__(self, web: RunningWeb, model: FaultyModel, calls: int) -> None:
        self.web, self.model, self.calls = web, model, calls
        self.sent: list[int] = []
        self.kills = 0
        self._jobs = itertools.count()

    def work(self) -> tuple[Memory, Memory]:
        sessions = [self.web.session() for _ in range(SESSIONS)]
        with ThreadPoolExecutor(SESSIONS) as pool:
            users = [pool.submit(self._be_a_user, session) for session in sessions]

            def reach(calls: float) -> None:
                while self.model.calls < calls and not all(user.done() for user in users):
                    time.sleep(0.01)

            dice, gap = self.model.dice("kills"), min(60, self.calls // 10)
            while (due := self.model.calls + dice.randint(1, gap)) < self.calls / 2:
                reach(due)
                time.sleep(dice.random() / 4)
                worker_of(self.web).kill()
                self.kills += 1
            reach(self.calls * 0.6)
            early = self._memory()
            for user in users:
                user.result()
        until(lambda: not any(row["running"] for row in self.web.api.sessions()))
        return early, self._memory()

    def _be_a_user(self, first: str) -> None:
        opening = f"{_RULE} "
        while self.model.calls < self.calls:
            job = next(self._jobs)
            answered = self.model.answered[job]
            session = until(lambda: self._current(first))
            self.web.api.prompt(session, opening + prompt(job))
            self.sent.append(job)
            opening = ""
            if self.model.dice("aside", job).random() < 0.1:
                with suppress(WebError):  # The user is told, and keeps the question.
                    self.web.api.reins("aside.start", session=session, text="What is going on?")
            if not self._wait_for(answered, first):
                return

    def _wait_for(self, answered: threading.Event, first: str) -> bool:
        """After a turn that the model's error ended, DSH holds its queue until the user speaks. Nothing else may."""
        deadline, nudged = time.monotonic() + PATIENCE, None
        while not answered.wait(2) and time.monotonic() < deadline:
            session = self._current(first)
            for last in self.web.stage.events(session, "turn/start", "turn/end")[-1:]:
                if last != nudged and last.data.get("reason", {}).get("kind") == "error":
                    self.web.api.prompt(session, "Go on.")
                    nudged = last
        return answered.is_set()

    def _current(self, session: str) -> str:
        with suppress(WebError):  # The worker is down.
            return str(self.web.api.reins("handoff.place", session=session)["current"])
        return ""

    def _memory(self) -> Memory:
        heap = json.loads(self.web.api.fetch("GET", "/api/soak/heap")[2])
        return Memory(worker_of(self.web).memory_info().rss, heap["bundle"], heap["dsh"])


def soak(root: Path, calls: int, seed: int) -> Report:
    model = FaultyModel(seed)
    with ScriptedModel() as scripted:
        scripted.record, scripted.otherwise, scripted.side = False, model.agent, model.side
        stage = _prepared(Stage(root, scripted))
        probe = {"id": "soak-heap", "name": Path(__file__).with_name("soak_heap.mjs").as_uri()}
        with stage.web([{"insert": [probe]}]) as web:
            running = Soak(web, model, calls)
            early, late = running.work()
        found = logs.all_logs(stage.home)
        unopened = _not_opened_by_stock_dsh(stage, found)

    heard = Counter(job_in(message.text) for log in found for message in logs.user_messages(log))
    tops = [log for log in found if logs.header(log).origin != "subagent"]
    outcomes = [text for log in tops for text in results(list(logs.events(log, ("tool/result",))))]
    ran = [int(number) for number in (stage.workspace / MARKS).read_text(encoding="ascii").split()]
    broken: dict[str, list[object]] = {
        "unchecked calls that ran": [number for number in ran if number not in model.approved],
        "prompts lost": [job for job in running.sent if not heard[job]],
        "turns that stopped short": [job for job in running.sent if not model.answered[job].is_set()],
        "prompts delivered twice": [job for job in running.sent if heard[job] > 1],
        "logs that stock DSH will not open": unopened,
    }
    counts = {
        "calls": len(outcomes),
        "calls refused for want of a worker": sum("This call did not run" in text for text in outcomes),
        "reviewed calls that ran": len(ran),
        "contained calls that ran": (stage.workspace / CONTAINED).read_text(encoding="ascii").count("\n"),
        "prompts": len(running.sent),
        "handoffs": len(tops) - SESSIONS,
        "asides": len(found) - len(tops),
        "worker kills": running.kills,
        **{f"model faults: {kind}": count for kind, count in sorted(model.faults.items())},
    }
    return Report(counts, early, late, {promise: cases for promise, cases in broken.items() if cases})


def _prepared(stage: Stage) -> Stage:
    stage.install()
    stage.env["GIT_CEILING_DIRECTORIES"] = str(stage.root)
    (stage.workspace / "notes.md").write_text("Notes.\n", encoding="ascii")
    for name in (MARKS, CONTAINED):
        (stage.workspace / name).touch()
    stage.home.reins.mkdir(exist_ok=True)
    settings = f"[reviewer]\ntimeout_seconds = {REVIEW_SECONDS}\nquestion_seconds = {QUESTION_SECONDS}\n"
    (stage.home.reins / "config.toml").write_text(settings, encoding="ascii")
    return stage


def _not_opened_by_stock_dsh(stage: Stage, found: list[Path]) -> list[object]:
    with edit_package(stage.home.profile("web")) as package:
        package.bundles.remove("dsh-reins")
    faults: list[object] = []
    with stage.web() as stock:
        for log in found:
            try:  # A fork reads and replays the whole log, and DSH allows it of an archived session or an aside too.
                stock.api.call("session/fork", request={"sessionId": log.parent.name})
            except WebError as error:
                faults.append(f"{log.parent.name}: {error.reason.render('en')}")
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--calls", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--nights", type=int, default=MOST_NIGHTS, choices=range(MOST_NIGHTS + 1))
    options = parser.parse_args()
    # DSH's sandbox hides the system's temporary folder, and Reins treats it as disposable.
    folder = Path(tempfile.mkdtemp(prefix="reins-soak-", dir=Path.home()))
    print(f"Working in {folder}, which is kept only if something goes wrong.", flush=True)
    report = soak(folder, options.calls, options.seed)
    unattended = nights(folder / "nights", options.nights, options.seed)
    report.counts.update(unattended.counts)
    report.broken.update(unattended.broken)
    for name, allowed in (("worker", WORKER_GROWTH), ("bundle", BUNDLE_GROWTH)):
        if (grown := getattr(report.late, name) - getattr(report.early, name)) > allowed:
            report.broken[f"{name} growth"] = [grown]
    if not report.broken:
        shutil.rmtree(folder)
    for name, count in report.counts.items():
        print(f"{name}: {count:,}")
    for name, early, late in zip(Memory._fields, report.early, report.late, strict=True):
        print(f"memory, {name}: {early / MB:.2f} MiB, then {late / MB:.2f} MiB")
    for promise, cases in report.broken.items():
        print(f"BROKEN, {promise}: {cases}")
    return int(bool(report.broken))


if __name__ == "__main__":
    raise SystemExit(main())
