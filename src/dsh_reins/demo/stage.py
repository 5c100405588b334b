"""A real DSH in a throw-away home, on the scripted model."""

import itertools
import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from dsh_reins.dsh import logs
from dsh_reins.dsh.events import Event, ToolResult, TurnEnd, TurnStart, decoded
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.launch import DshProcess, scratch_env
from dsh_reins.dsh.runtime import Runtime, embedded_runtime
from dsh_reins.dsh.scripted import ScriptedModel, Step
from dsh_reins.dsh.web import WebApi
from dsh_reins.setup.install import install
from dsh_reins.worker.manifest import manifest

T = TypeVar("T")
PATIENCE = 120.0
_WELCOME_NOTICE = "2026-09-28.1"
_cues = itertools.count(1)


def until(found: Callable[[], T | None], timeout: float = PATIENCE) -> T:
    """Poll until `found` gives something true."""
    deadline = time.monotonic() + timeout
    while not (value := found()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {timeout:g} s")
        time.sleep(0.03)
    return value


class Stage:
    def __init__(self, root: Path, model: ScriptedModel, runtime: Runtime | None = None) -> None:
        self.root = root
        self.model = model
        self.runtime = runtime or embedded_runtime()
        self.user_home = root / "user"
        self.home = Home(self.user_home / ".dsh")
        self.workspace = self.user_home / "project"
        self.workspace.mkdir(parents=True, exist_ok=True)
        self.env = scratch_env(self.home, self.user_home, model.url)

    def install(self, profile: str = "web") -> None:
        install(self.home, profile, self.runtime, manifest())

    @contextmanager
    def web(
        self, rows: Sequence[object] = (), env: Mapping[str, str] | None = None, port: int = 0
    ) -> Iterator["RunningWeb"]:
        """DSH Web, past its onboarding. `rows` are further patch rows."""
        patch = self.root / "stage.patch.yml"
        welcomed = [
            {"id": "workspace-controller", "config": {"documentsDirectory": str(self.user_home)}},
            {"id": "ui-settings-general", "config": {"welcomeNoticeVersion": _WELCOME_NOTICE}},
        ]
        patch.write_text(json.dumps([*welcomed, *rows]), encoding="utf-8")
        args = ["--profile", "web", "--patch", str(patch), "--no-open", "--port", str(port)]
        with DshProcess(self.runtime, args, env=self.env | dict(env or {}), cwd=self.workspace) as process:
            yield RunningWeb(self, process)

    def events(self, session: str, *types: str) -> list[Event]:
        """What DSH has written to the session's log so far."""
        log = logs.find(self.home, session)
        return list(logs.events(log, types or None)) if log else []


class RunningWeb:
    def __init__(self, stage: Stage, process: DshProcess) -> None:
        self.stage = stage
        self.process = process
        self.url = process.require_url(PATIENCE)
        self.api = WebApi(self.url)

    def session(self, folder: Path | None = None) -> str:
        """A new session, listed in the sidebar under its workspace."""
        made = self.api.call("workspace/create", request={"path": str(folder or self.stage.workspace)})
        return self.api.create(workspaceId=made["workspace"]["workspaceId"])

    def send(self, session: str, text: str) -> list[Event]:
        """Run one turn of an idle session to its end, and give its events."""
        before = len(self.stage.events(session))
        self.api.prompt(session, text)

        def finished() -> list[Event] | None:
            events = self.stage.events(session)[before:]
            marks = [type(mark) for _, mark in decoded(events, TurnStart, TurnEnd)]
            return events if (TurnStart, TurnEnd) in itertools.pairwise(marks) else None

        return until(finished)

    def play(self, session: str, *steps: Step, saying: str = "") -> list[str]:
        """Have the model take these steps in one turn. Gives the text of each tool result."""
        cue = self.stage.model.on(saying or f"Carry out step {next(_cues)}.", *steps)
        return results(self.send(session, cue))


def results(events: Sequence[Event]) -> list[str]:
    return [result.message.text for _, result in decoded(events, ToolResult)]
