"""`reins doctor --try`: each capability runs once on the user's own DSH, in a throw-away home."""

import platform
from collections.abc import Callable, Iterator
from contextlib import ExitStack

from dsh_reins import __version__
from dsh_reins.demo import props, trials
from dsh_reins.demo.scratch import children_of, end, scratch_stage
from dsh_reins.demo.stage import RunningWeb
from dsh_reins.dsh.runtime import Runtime
from dsh_reins.errors import Problem
from dsh_reins.health import Check
from dsh_reins.locale import Text


def try_out(runtime: Runtime, say: Callable[[Text], None]) -> Iterator[Check]:
    """One row for the system, and one for each trial. No row holds a key or a path of the user's."""
    versions = {"reins": __version__, "dsh": runtime.version, "python": platform.python_version()}
    yield Check(
        "system", Text("try_out.system"), "ok", Text("try_out.versions", system=platform.platform(), **versions)
    )
    say(Text("try_out.trying", part=Text("try_out.start")))
    with scratch_stage(runtime) as stage, ExitStack() as stack:
        props.place_project(stage.workspace, stage.user_home)
        stage.model.side = '{"verdict": "allow", "reason": "It is part of the trial."}'
        try:
            web = stack.enter_context(stage.web())
        except Problem as problem:
            yield _failed("start", problem.reason)
            return
        for name, trial in trials.ALL.items():
            say(Text("try_out.trying", part=Text(f"try_out.{name}")))
            yield _tried(name, trial, web)
        if web.process.wait(0) is None:
            started = children_of(web)
            stack.close()
            end(started)


def _tried(name: str, trial: Callable[[RunningWeb], None], web: RunningWeb) -> Check:
    title = Text(f"try_out.{name}")
    try:
        trial(web)
    except trials.NotHere as absent:
        return Check(name, title, "warn", absent.reason)
    except Problem as problem:
        return _failed(name, problem.reason)
    except (TimeoutError, OSError) as error:
        return _failed(name, Text("base.plain", text=error))
    return Check(name, title, "ok", Text(f"try_out.{name}_works"))


def _failed(name: str, why: Text) -> Check:
    return Check(name, Text(f"try_out.{name}"), "fail", why, Text("try_out.send"))
