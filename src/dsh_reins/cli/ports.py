"""`reins ports`."""

import os

import click

from dsh_reins.app import App
from dsh_reins.cli.options import json_option, pass_app, yes_option
from dsh_reins.cli.output import confirm, print_json, say, table
from dsh_reins.locale import Text, tr
from dsh_reins.ports import display

_PORT = click.IntRange(1, 65535)
_COLUMNS = ("port", "address", "pid", "program", "age", "project", "starter", "command")


@click.command("ports", help=tr("ports.help"))
@click.argument("port", type=_PORT, required=False)
@click.option("--all", "-a", "everything", is_flag=True, help=tr("ports.help_all"))
@json_option
@pass_app
def show(app: App, port: int | None, everything: bool, as_json: bool) -> None:
    view = app.ports.view(os.getcwd(), port)
    if as_json:
        return print_json({"listeners": view.listeners, "notice": view.notice})
    if view.notice:
        say(view.notice, colour="yellow", err=True)
    if port:
        for line in [line for one in view.listeners for line in display.details(one)] or [
            Text("ports.free", port=port)
        ]:
            say(line)
        return None
    rows = display.shown(view.listeners, everything=everything)
    if rows:
        table([Text(f"ports.column_{name}") for name in _COLUMNS], map(display.row, rows))
    else:
        say(Text("ports.none_here" if view.listeners else "ports.none"))
    if any(listener.exposed for listener in rows):
        say(Text("ports.exposed_legend"), err=True)
    if len(rows) < len(view.listeners):
        say(Text("ports.more", count=len(view.listeners) - len(rows), command="reins ports --all"), err=True)
    return None


@click.command("stop", help=tr("ports.help_stop"))
@click.argument("port", type=_PORT)
@click.option("--pid", type=click.IntRange(1), help=tr("ports.help_pid"))
@click.option("--force", is_flag=True, help=tr("ports.help_force"))
@yes_option
@json_option
@pass_app
def stop(app: App, port: int, pid: int | None, force: bool, yes: bool, as_json: bool) -> None:
    plan = app.ports.plan(port, pid, force=force)
    confirm(Text("ports.ask_go", question=plan.question), yes=yes)
    stopped = app.ports.carry_out(plan) if yes else app.ports.stop(port, plan.target.pid, plan.identity, force=force)
    if as_json:
        print_json(stopped)
    else:
        for line in stopped.report:
            say(line)
        if not (stopped.process_ended or force):
            say(Text("ports.try_force"), err=True)
    if not (stopped.process_ended and stopped.port_free):
        raise click.exceptions.Exit(1)


class _Ports(click.Group):
    """`reins ports 3000` and `reins ports stop 3000`: a click group cannot take an optional argument of its own."""

    def make_context(
        self, info_name: str | None, args: list[str], parent: click.Context | None = None, **extra: object
    ) -> click.Context:
        at = next((at for at, word in enumerate(args) if word == "stop" and args[at - 1 : at] != ["--home"]), None)
        if at is None:
            return show.make_context(info_name, args, parent, **extra)
        return stop.make_context(f"{info_name} stop", args[:at] + args[at + 1 :], parent, **extra)


command = _Ports("ports", [stop], params=show.params, help=show.help)
