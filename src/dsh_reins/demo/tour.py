"""Puts a throw-away DSH through all five capabilities, and keeps it up to be looked at."""

import json
import os
import socket
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import psutil

from dsh_reins.app import App
from dsh_reins.demo import props
from dsh_reins.demo.script import Script
from dsh_reins.demo.stage import PATIENCE, RunningWeb, Stage, until
from dsh_reins.dsh.events import TurnEnd, decoded
from dsh_reins.dsh.scripted import ScriptedModel
from dsh_reins.errors import Refused
from dsh_reins.locale import Language, Text
from dsh_reins.plugins import judge
from dsh_reins.plugins.bisection import Finding
from dsh_reins.plugins.layout import delete
from dsh_reins.plugins.trial.lab import Part

Say = Callable[[Text], None]


@contextmanager
def toured(port: int, language: Language, say: Say) -> Iterator[RunningWeb]:
    """DSH Web after the tour. Leaving ends every process of it and deletes every file."""
    _free_port(port)
    with ExitStack() as stack:
        root = Path(tempfile.mkdtemp(prefix="reins-demo-")).resolve()
        stack.callback(delete, root)
        script = Script(language, _free_port(0))
        model = stack.enter_context(ScriptedModel())
        model.record, model.otherwise, model.side = False, script.agent, script.side
        stage = Stage(root, model)
        stage.env |= _environment(root)
        props.place_project(stage.workspace)
        stage.install()

        say(Text("demo.step_plugins"))
        _set_aside_plugin(stage)

        say(Text("demo.step_start"))
        landing = root / "landing.json"
        row = {"id": "reins-demo", "name": Path(__file__).with_name("landing.mjs").as_uri()}
        started: list[psutil.Process] = []
        stack.callback(_end, started)
        web = stack.enter_context(stage.web([{"insert": [row | {"config": {"file": str(landing)}}]}], port=port))

        say(Text("demo.step_build"))
        first = web.session()
        web.send(first, script.words("ask_build"))
        started += psutil.Process(web.process.pid).children(recursive=True)
        until(lambda: _is_traced(web, first))

        say(Text("demo.step_handoff"))
        second = _finish_after_handoff(web, first, script.words("ask_finish"))

        say(Text("demo.step_aside"))
        aside = web.api.reins("aside.start", session=second, text=script.words("ask_aside"))["id"]
        until(lambda: not web.api.reins("aside.thread", aside=aside)["running"])

        landing.write_text(json.dumps({"sessionId": second}), encoding="utf-8")
        yield web


def until_ended(web: RunningWeb) -> None:
    while (status := web.process.wait(0.25)) is None:  # Windows delivers Ctrl-C only between waits.
        pass
    if status not in (0, 130):
        raise Refused("demo.crashed", status=status)


def _free_port(wanted: int) -> int:
    try:
        with socket.create_server(("127.0.0.1", wanted)) as listener:
            port: int = listener.getsockname()[1]
            return port
    except OSError as error:
        raise Refused("demo.no_port", port=wanted, error=error.strerror) from error


def _environment(root: Path) -> dict[str, str]:
    """Temporary files stay in `root`, git finds no repository above it, and the agent finds our Python."""
    (root / "tmp").mkdir()
    return dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(root / "tmp")) | {
        "GIT_CEILING_DIRECTORIES": str(root),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]),
    }


def _set_aside_plugin(stage: Stage) -> None:
    """What `reins up` does about a plugin that crashes DSH. With one suspect, one trial is enough."""
    props.place_plugin(stage.home.profile("web"))
    app = App(stage.home)
    with closing(app.store):
        lab = app.plugins.lab("web", stage.runtime, lambda step: None)
        if not (fault := judge.ending(lab.observe((), (), PATIENCE).start)):
            raise Refused("demo.no_fault", plugin=props.PLUGIN)
        plugin = Part(props.PLUGIN)
        app.plugins.profile("web").set_aside([Finding((plugin,), fault, plugin, lab.trials)])


def _is_traced(web: RunningWeb, session: str) -> bool:
    listeners = web.api.reins("ports.panel", fresh=True)["view"]["listeners"]
    return any(listener["origin"].get("session") == session for listener in listeners)


def _finish_after_handoff(web: RunningWeb, full: str, text: str) -> str:
    """The prompt finds the context nearly full, so it runs in a new session."""
    web.api.prompt(full, text)

    def successor() -> str | None:
        current: str = web.api.reins("handoff.place", session=full)["current"]
        return current if current != full else None

    session = until(successor)
    until(lambda: len(list(decoded(web.stage.events(session), TurnEnd))) > 1)  # The brief is the first turn.
    return session


def _end(processes: list[psutil.Process]) -> None:
    """A DSH that crashed has left its children running."""
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
    psutil.wait_procs(processes, timeout=3)
