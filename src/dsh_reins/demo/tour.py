"""Puts a throw-away DSH through every capability, and keeps it up to be looked at."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psutil

from dsh_reins.app import App
from dsh_reins.demo import props
from dsh_reins.demo.scratch import children_of, end, free_port, sandbox_fault, scratch_stage
from dsh_reins.demo.script import Script
from dsh_reins.demo.stage import PATIENCE, RunningWeb, Stage, until
from dsh_reins.dsh.events import TurnEnd, decoded
from dsh_reins.errors import Refused
from dsh_reins.locale import Language, Text
from dsh_reins.plugins import judge
from dsh_reins.plugins.bisection import Finding
from dsh_reins.plugins.trial.lab import Part

Say = Callable[[Text], None]


@contextmanager
def toured(port: int, language: Language, say: Say) -> Iterator[RunningWeb]:
    """DSH Web after the tour. Leaving ends every process of it and deletes every file."""
    free_port(port)
    with ExitStack() as stack:
        stage = stack.enter_context(scratch_stage())
        no_sandbox = sandbox_fault(stage)
        script = Script(language, free_port(), is_tight=not no_sandbox)
        stage.model.record, stage.model.otherwise, stage.model.side = False, script.agent, script.side
        props.place_project(stage.workspace, stage.user_home)

        say(Text("demo.step_plugins"))
        _set_aside_plugin(stage)

        say(Text("demo.step_start"))
        landing = stage.root / "landing.json"
        row = {"id": "reins-demo", "name": Path(__file__).with_name("landing.mjs").as_uri()}
        started: list[psutil.Process] = []
        stack.callback(end, started)
        web = stack.enter_context(stage.web([{"insert": [row | {"config": {"file": str(landing)}}]}], port=port))

        say(Text("demo.step_build"))
        first = web.session()
        web.send(first, script.words("ask_build"))
        started += children_of(web)
        until(lambda: _is_traced(web, first))

        say(Text("demo.step_handoff"))
        second = _send_after_handoff(web, first, script.words("ask_tidy"))

        say(Text("demo.no_sandbox", why=no_sandbox) if no_sandbox else Text("demo.step_sandbox"))
        say(Text("demo.step_undo"))
        web.api.command(second, "/reins undo --yes")

        say(Text("demo.step_away"))
        _approve_late(web, second, script.words("ask_publish"))
        web.send(second, script.words("ask_finish"))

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


def _approve_late(web: RunningWeb, session: str, text: str) -> None:
    """The question waits a second, where it would wait ten minutes."""
    settings = web.stage.home.reins / "config.toml"
    settings.write_text("[reviewer]\nquestion_seconds = 1\n", encoding="utf-8")
    web.send(session, text)
    settings.unlink()
    turns = len(web.stage.events(session, "turn/end"))
    web.api.command(session, "/reins approve all")
    until(lambda: len(web.stage.events(session, "turn/end")) > turns)


def _send_after_handoff(web: RunningWeb, full: str, text: str) -> str:
    """The prompt finds the context nearly full, so it runs in a new session."""
    web.api.prompt(full, text)

    def successor() -> str | None:
        current: str = web.api.reins("handoff.place", session=full)["current"]
        return current if current != full else None

    session = until(successor)
    until(lambda: len(list(decoded(web.stage.events(session), TurnEnd))) > 1)  # The brief is the first turn.
    return session
