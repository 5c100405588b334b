"""`reins up`."""

import os
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import click

from dsh_reins.app import App
from dsh_reins.attention import Item
from dsh_reins.cli.options import pass_app, profile_option, yes_option
from dsh_reins.cli.output import ask, say
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.launch import RunningDsh, spawn, url_in
from dsh_reins.errors import Problem
from dsh_reins.files import private_dir
from dsh_reins.locale import Text, tr
from dsh_reins.plugins.mend import needs_mending
from dsh_reins.setup import access, age, choice, sandbox
from dsh_reins.setup.install import install, require_web
from dsh_reins.setup.start import Rescue, Supervisor, serve
from dsh_reins.worker.installation import lasting
from dsh_reins.worker.manifest import manifest


@click.command("up", help=tr("setup.help_up"))
@click.option("--no-open", is_flag=True, help=tr("setup.help_no_open"))
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help=tr("setup.help_port"))
@click.option("--dsh", metavar="PATH", help=tr("setup.help_dsh"))
@click.option(
    "--patch",
    "patches",
    type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path),
    multiple=True,
    help=tr("setup.help_patch"),
)
@profile_option
@yes_option
@click.argument("dsh_args", nargs=-1, metavar="[-- DSH_OPTIONS]")
@pass_app
def command(
    app: App,
    no_open: bool,
    port: int | None,
    dsh: str | None,
    patches: tuple[Path, ...],
    profile: str,
    yes: bool,
    dsh_args: tuple[str, ...],
) -> None:
    def agree(question: Text) -> bool:
        return yes or ask(question)

    home, runtime = choice.for_start(app.home, dsh, agree)
    if home != app.home:
        _warn(Text("setup.home_beside", version=runtime.version, path=home.path))
        app = App(home)
    access.require_writable(home, profile)
    if warning := access.written_for_another(home):
        _warn(warning)
    for words in app.plugins.mend(profile) if needs_mending(app.home, profile) else ():
        _warn(words)
    require_web(app.home, profile)
    sandbox.offer_install(agree, _warn)
    args = ["--profile", profile, *(word for patch in patches for word in ("--patch", str(patch)))]
    args += [*(["--no-open"] if no_open else []), *([] if port is None else ["--port", str(port)]), *dsh_args]

    def launch(again_on: int | None) -> RunningDsh:
        install(home, profile, runtime, manifest(lasting(home)), switch_on=False)  # A rescue may roll it back.
        again = ["--no-open", "--port", str(again_on)] if again_on else []
        return RunningDsh(spawn(runtime.command([*args, *again]), _environment(home)), _relay)

    def on_death(problem: Problem | None) -> None:
        app.unattended.recover()
        if problem:
            text = Text("setup.stays_down", reason=problem.reason)
            app.unattended.announce(Item(id=f"setup-{time.time()}", kind="error", time=time.time(), text=text))

    @cache
    def while_loading() -> Rescue:
        for row in app.setup.warnings(profile, runtime, patches):
            _warn(Text("base.with_hint", reason=row.detail, hint=row.remedy))
        with suppress(Problem, OSError):  # Without this record, the next start looks at the home itself.
            age.record(home, runtime)
        return app.plugins.rescue(profile, runtime, list(patches), _warn)

    serve(Supervisor(launch, while_loading, _warn, on_death))


def _environment(home: Home) -> dict[str, str]:
    """Node keeps DSH's compiled code, which saves a tenth of a start. bundle/host/index.js hides that from commands."""
    return {"NODE_COMPILE_CACHE": str(private_dir(home.reins) / "compiled"), **os.environ, "DSH_HOME": str(home.path)}


def _warn(words: Text) -> None:
    say(words, colour="yellow", err=True)


def _relay(line: str) -> None:
    """The URL is the one line that keeps its token, and the one that goes to stdout."""
    if url_in(line):
        say(line)
    else:
        say(Text("base.plain", text=line), err=True)
