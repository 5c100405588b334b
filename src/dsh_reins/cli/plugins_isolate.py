"""`reins plugins isolate`."""

import click

from dsh_reins.app import App
from dsh_reins.cli.options import json_option, pass_app, profile_option, yes_option
from dsh_reins.cli.output import print_json, say
from dsh_reins.cli.plugins_gate import dsh_option, trials
from dsh_reins.dsh.profile import read_package
from dsh_reins.locale import Text, tr
from dsh_reins.plugins.isolation import rows, service

_SECONDS = click.IntRange(2, 86_400)


@click.command("isolate", help=tr("isolation.help"))
@click.argument("name")
@click.option("--undo", is_flag=True, help=tr("isolation.help_undo"))
@click.option("--timeout", metavar="SECONDS", type=_SECONDS, default=300, help=tr("isolation.help_timeout"))
@click.option("--stall", metavar="SECONDS", type=_SECONDS, default=15, help=tr("isolation.help_stall"))
@dsh_option
@profile_option
@yes_option
@json_option
@pass_app
def isolate(
    app: App, name: str, undo: bool, timeout: int, stall: int, dsh: str | None, profile: str, yes: bool, as_json: bool
) -> None:
    found = app.plugins.profile(profile)
    if undo:
        tools, before = list[str](), service.undo(found, name)
    else:
        with trials(app, profile, dsh, yes) as (lab, agree):
            tools, before = service.isolate(found, lab, name, rows.Limits(timeout, stall), agree)
    if as_json:
        print_json({"name": name, "isolated": not undo, "tools": tools, "snapshot": before.id})
    elif undo:
        say(Text("isolation.undone", name=name))
    else:
        say(Text("isolation.done", name=name, tools=", ".join(tools)), colour="green")
        say(Text("isolation.shown_off"))
        if name not in read_package(found.folder).bundles:
            say(Text("isolation.still_off", name=name, option=found.option), colour="yellow")
        say(Text("isolation.to_undo", name=name, option=found.option))
