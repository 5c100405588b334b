"""`reins rules`."""

from typing import Any

import click
from msgspec import Struct

from dsh_reins.app import App
from dsh_reins.cli.jsonl import read_lines
from dsh_reins.cli.options import json_option, pass_app
from dsh_reins.cli.output import print_json, progress, say, table
from dsh_reins.dsh.logs import resolve
from dsh_reins.locale import Text, tr
from dsh_reins.redact import excerpt, redact
from dsh_reins.rules import ledger, scoring
from dsh_reins.rules.own_key import with_own_key
from dsh_reins.rules.views import lines

LATEST = 20


class Conversation(Struct):
    id: Any
    messages: list[str]


class SessionOrCommand(click.Group):
    """A first word that names no subcommand is a session."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        return super().resolve_command(ctx, args if args[0] in self.commands else ["show", *args])


@click.group(
    "rules",
    cls=SessionOrCommand,
    help=tr("rules.help"),
    invoke_without_command=True,
    subcommand_metavar="[SESSION | COMMAND]",
)
@json_option
@pass_app
def command(app: App, as_json: bool) -> None:
    if click.get_current_context().invoked_subcommand:
        return
    latest = app.rules.latest(LATEST)
    if as_json:
        print_json({"sessions": [app.rules.view(session) for session in latest]})
    elif latest:
        rows = [
            (session, len(rules), excerpt(rules[0].text, 60))
            for session in latest
            if (rules := app.rules.standing(session))
        ]
        table([Text("rules.head_session"), Text("rules.head_rules"), Text("rules.head_first")], rows)
    else:
        say(Text("rules.no_sessions", count=LATEST))


@command.command("show", help=tr("rules.help_show"))
@click.argument("session")
@json_option
@pass_app
def show(app: App, session: str, as_json: bool) -> None:
    view = app.rules.view(resolve(app.home, session))
    if as_json:
        return print_json(view)
    for line in lines(view):
        say(line)
    return None


@command.command("dismiss", help=tr("rules.help_dismiss"))
@click.argument("number", type=click.IntRange(1, 2**62))
@json_option
@pass_app
def dismiss(app: App, number: int, as_json: bool) -> None:
    app.breaches.dismiss(number)
    if as_json:
        print_json({"dismissed": number})
    else:
        say(Text("rules.dismissed"))


@command.command("extract", help=tr("rules.help_extract"))
@click.argument("file")
@json_option
@pass_app
def extract(app: App, file: str, as_json: bool) -> None:
    conversations = read_lines(file, Conversation)
    results = (
        {"id": each.id, "rules": [redact(rule) for rule in ledger.extract(each.messages)]} for each in conversations
    )
    for document in [list(results)] if as_json else results:
        print_json(document)


@command.command("score", help=tr("rules.help_score"))
@click.argument("file")
@click.option("--model", metavar="NAME", help=tr("rules.help_model"))
@click.option("--limit", type=click.IntRange(1), metavar="N", help=tr("rules.help_limit"))
@json_option
@pass_app
def score(app: App, file: str, model: str | None, limit: int | None, as_json: bool) -> None:
    cases = scoring.spread(list(read_lines(file, scoring.Case)), limit)
    ask = with_own_key(model) if model else None
    with progress() as step:
        if ask:
            step(Text("rules.scoring", count=len(cases)))
        report = scoring.score(cases, ask)
    if as_json:
        return print_json(report)
    rows = [
        (
            Text(f"rules.pass_{row.passes}"),
            Text(f"rules.language_{row.language}"),
            f"{row.recall:.1%} ({row.kept}/{row.to_keep})",
            f"{row.precision:.1%} ({row.right}/{row.listed})",
            f"{row.leak:.1%} ({row.leaked}/{row.to_drop})",
        )
        for row in report.rows
    ]
    table([Text(f"rules.head_{name}") for name in ("pass", "language", "recall", "precision", "leak")], rows)
    return say(Text("rules.unusable", count=report.unusable)) if report.unusable else None
