"""The soak's second part: nights under `reins up` with nobody there, in which sessions meet their faults all at once.

Each night ends with DSH killed at work. In the morning every stopped run is resumed and every question is answered.
"""

import random
import threading
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.inbox import Inbox, listening
from benchmarks.running import REINS, worker_of
from dsh_reins.demo.stage import RunningWeb, Stage, until
from dsh_reins.dsh.launch import DshProcess, url_in
from dsh_reins.dsh.runtime import Runtime
from dsh_reins.dsh.scripted import Reply, Request, ScriptedModel, Step, bash, call
from dsh_reins.dsh.web import WebApi
from dsh_reins.setup.start import RESTART_WAITS
from dsh_reins.unattended.loops import PAUSE_AFTER, TELL_AT

MOST_NIGHTS = len(RESTART_WAITS) - 1
"""More would pass the limits on restarts and on notices in a burst."""
# What each fault must leave for the morning.
_LEAVES = {
    "outage": [],
    "bad key": ["error"],
    "question": ["question"],
    "missed approval": ["refused"],
    "loop": ["loop"],
    "limit": ["limit"],
    "kill": ["interrupted"],
}


class Nights:
    def __init__(self, web: RunningWeb, inbox: Inbox, dice: random.Random) -> None:
        self.web, self.model, self.inbox, self.dice = web, web.stage.model, inbox, dice
        self.counts: Counter[str] = Counter()
        self.broken: defaultdict[str, list[object]] = defaultdict(list)

    def night(self) -> None:
        faults = [fault for fault in _LEAVES if fault != "kill"]
        self.dice.shuffle(faults)
        most_steps = self.dice.randint(1, 8)
        sessions = {self._begin(fault, most_steps): fault for fault in faults}
        until(lambda: all(self._steps(session) for session in sessions) and self._is_quiet())
        sessions[self._kill_at_work()] = "kill"
        self._check(sessions, {"loop": TELL_AT + PAUSE_AFTER, "limit": most_steps, "bad key": 1, "kill": 1})
        self._morning(sessions)

    def _begin(self, fault: str, most_steps: int) -> str:
        session = self.web.session()
        failures = iter([self.dice.choice((429, 500, 503)) for _ in range(self.dice.randint(1, 3))])

        def outage(request: Request) -> Reply:
            return Reply("Busy.", status=next(failures, 200))

        scripts: dict[str, list[Step]] = {
            "outage": [outage],
            "bad key": [Reply("No such key.", status=401)],
            "question": [call("ask_user_question", questions=[{"id": "q", "question": "Which one?"}])],
            "missed approval": [bash(f"git push origin {session}")],
            "loop": [call("read", file_path="missing.txt")] * 100,
            "limit": [call("glob", pattern=f"{number}.md") for number in range(100)],
        }
        if fault == "limit":
            self.web.api.command(session, f"/reins limit {most_steps} steps")
        self.web.api.prompt(session, self.model.on(f"Work in {session}.", *scripts[fault]))
        self.counts[f"night faults: {fault}"] += 1
        return session

    def _kill_at_work(self) -> str:
        session, hold, starts = self.web.session(), threading.Event(), len(self._urls())
        self.web.api.prompt(session, self.model.on(f"Work in {session}.", Reply("Working", hold=hold)))
        until(lambda: self._steps(session))
        worker_of(self.web).parent().kill()  # type: ignore[union-attr]
        hold.set()
        self.web.api = WebApi(until(lambda: self._urls()[starts:])[0])
        self.counts["night faults: kill"] += 1
        return session

    def _check(self, sessions: dict[str, str], steps: dict[str, int]) -> None:
        items = self.web.api.reins("unattended.attention")["attention"]
        for session, fault in sessions.items():
            kinds = [item["kind"] for item in items if item["session"] == session]
            if kinds != _LEAVES[fault]:
                self.broken["faults that were not listed as they should be"].append((fault, kinds))
            if fault in steps and self._steps(session) != steps[fault]:
                self.broken["runs that did not stop where they should"].append((fault, self._steps(session)))
        self.counts["notices due"] += sum(bool(_LEAVES[fault]) for fault in sessions.values())
        until(lambda: len(self.inbox.notices) >= self.counts["notices due"])

    def _morning(self, sessions: dict[str, str]) -> None:
        for item in self.web.api.reins("unattended.attention")["attention"]:
            if (session := item["session"]) not in sessions:
                continue
            self.model.on(f"Work in {session}.")
            before = self._steps(session)
            if item["kind"] == "question":
                self.web.api.reins("unattended.answer", id=item["id"], answers=[{"id": "q", "selected": ["This"]}])
            else:
                self.web.api.reins(item["actions"][0]["route"], **item["actions"][0]["params"])
            until(lambda: self._steps(session) > before and self._is_quiet())  # noqa: B023 (called at once)
            self.counts["morning actions"] += 1

    def _steps(self, session: str) -> int:
        return sum(request.from_agent and request.session == session for request in self.model.requests)

    def _is_quiet(self) -> bool:
        return all(
            row["state"] not in ("working", "retrying", "waiting") for row in self.web.api.reins("unattended.sessions")
        )

    def _urls(self) -> list[str]:
        return list(filter(None, map(url_in, self.web.process.output.splitlines())))


def nights(root: Path, count: int, seed: int) -> Nights:
    with ScriptedModel() as model, listening() as inbox:
        stage = Stage(root, model)
        stage.env["GIT_CEILING_DIRECTORIES"] = str(root)
        stage.home.reins.mkdir(parents=True)
        settings = f'[reviewer]\nenabled = false\nquestion_seconds = 1\n[unattended]\nnotify = ["{inbox.url}"]\n'
        (stage.home.reins / "config.toml").write_text(settings, encoding="ascii")
        args = ["up", "--no-open", "--port", "0", "--dsh", stage.runtime.argv[0]]
        with DshProcess(Runtime((REINS,)), args, env=stage.env, cwd=stage.workspace) as process:
            run = Nights(RunningWeb(stage, process), inbox, random.Random(seed))
            for _ in range(count):
                run.night()
        if len(inbox.notices) != run.counts["notices due"]:
            run.broken["notices that did not come exactly once"] += inbox.notices
    return run
