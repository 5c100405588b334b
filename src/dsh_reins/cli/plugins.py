"""`reins plugins`: the group, and the commands that only read."""

import time

import click

from dsh_reins.app import App
from dsh_reins.cli import plugins_compat, plugins_gate, plugins_isolate, plugins_recover
from dsh_reins.cli.options import json_option, pass_app, profile_option
from dsh_reins.cli.output import print_json, say, table
from dsh_reins.locale import Text, tr


@click.group("plugins", help=tr("plugins.help"), invoke_without_command=True)
@profile_option
@json_option
@pass_app
def command(app: App, profile: str, as_json: bool) -> None:
    if click.get_current_context().invoked_subcommand is None:
        _list(app, profile, as_json)


@command.command("list", help=tr("plugins.help_list"))
@profile_option
@json_option
@pass_app
def list_(app: App, profile: str, as_json: bool) -> None:
    _list(app, profile, as_json)


def _list(app: App, profile: str, as_json: bool) -> None:
    found = app.plugins.profile(profile)
    plugins, aside = found.plugins(), found.aside()
    if as_json:
        entries = [
            {"name": each.name, "file": each.file, "time": each.time, "cause": each.cause.text} for each in aside
        ]
        print_json({"profile": profile, "plugins": plugins, "set_aside": entries})
        return
    rows = []
    for each in plugins:
        check = each.last_check
        last = Text(f"plugins.last_{check.verdict}", when=_when(check.time)) if check else "-"
        version = Text("base.plain", text=each.version or "-")
        health = Text(f"plugins.state_{each.health}")
        health = Text("isolation.listed", health=health) if each.isolated else health
        rows.append((each.name, version, health, last, each.detail))
    if rows:
        table(_head("plugin", "version", "health", "checked", "detail"), rows)
    else:
        say(Text("plugins.none", profile=profile))
    for part in aside:
        if part.file:
            say(
                Text(
                    "plugins.row_set_aside", name=part.name, path=part.file, cause=part.cause.text, option=found.option
                )
            )


@command.command("snapshots", help=tr("plugins.help_snapshots"))
@profile_option
@json_option
@pass_app
def snapshots(app: App, profile: str, as_json: bool) -> None:
    kept = app.plugins.profile(profile).snapshots
    listed, last_good = kept.list(), kept.last_good()
    if as_json:
        print_json({"profile": profile, "snapshots": listed, "last_good": last_good and last_good.id})
    elif listed:
        rows = (
            (each.id, _when(each.time), each.describe(last_good), ", ".join(each.plugins) or "-") for each in listed
        )
        table(_head("id", "taken", "reason", "plugins"), rows)
    else:
        say(Text("plugins.no_snapshots"))


def _head(*columns: str) -> list[Text]:
    return [Text(f"plugins.column_{column}") for column in columns]


def _when(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))


for each in (*plugins_gate.COMMANDS, *plugins_recover.COMMANDS, plugins_compat.compat, plugins_isolate.isolate):
    command.add_command(each)
