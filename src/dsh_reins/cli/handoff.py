"""`reins handoff`."""

from datetime import datetime

import click

from dsh_reins.app import App
from dsh_reins.cli.options import json_option, pass_app
from dsh_reins.cli.output import print_json, say, table
from dsh_reins.dsh import logs
from dsh_reins.locale import Text, tr


@click.group("handoff", help=tr("handoff.help"), invoke_without_command=True)
@json_option
@pass_app
def command(app: App, as_json: bool) -> None:
    if click.get_current_context().invoked_subcommand is None:
        _print_chains(app, None, as_json)


@command.command("list", help=tr("handoff.help_list"))
@click.argument("session", required=False)
@json_option
@pass_app
def list_chains(app: App, session: str | None, as_json: bool) -> None:
    _print_chains(app, session, as_json)


@command.command(help=tr("handoff.help_show"))
@click.argument("session")
@json_option
@pass_app
def show(app: App, session: str, as_json: bool) -> None:
    target, brief = app.handoff.chains.brief(logs.resolve(app.home, session))
    if as_json:
        print_json({"session": target, "generation": app.handoff.chains.ancestry.generation(target), "brief": brief})
    else:
        say(brief)


@command.command(help=tr("handoff.help_preview"))
@click.argument("session")
@click.option("--goal", default="", metavar="TEXT", help=tr("handoff.help_goal"))
@json_option
@pass_app
def preview(app: App, session: str, goal: str, as_json: bool) -> None:
    session = logs.resolve(app.home, session)
    drafted = app.handoff.preview(session, goal, live=False)
    if as_json:
        print_json({"session": session, "rules": drafted.rules, "brief": drafted.text})
    else:
        say(drafted.text)


def _print_chains(app: App, session: str | None, as_json: bool) -> None:
    chains = [app.handoff.chains.of(logs.resolve(app.home, session))] if session else app.handoff.chains.all()
    if as_json:
        print_json({"chains": [{"generations": chain} for chain in chains]})
    elif not chains:
        say(Text("handoff.no_chains"))
    else:
        columns = ("generation", "session", "state", "time", "by", "title")
        rows = (
            (
                row.generation,
                row.session,
                Text(f"handoff.state_{row.state}"),
                f"{datetime.fromtimestamp(row.time / 1000):%Y-%m-%d %H:%M}" if row.time else "-",
                Text(f"handoff.by_{row.by}") if row.by else "-",
                row.title,
            )
            for chain in chains
            for row in chain
        )
        table([Text(f"handoff.column_{name}") for name in columns], rows)
