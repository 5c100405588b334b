"""`reins review rules`, `approve` and `dismiss`: what the user allows ahead of a call."""

import click

from dsh_reins.app import App
from dsh_reins.cli.options import json_option, pass_app
from dsh_reins.cli.output import print_json, say, table
from dsh_reins.locale import Text, tr


@click.group("rules", help=tr("review.help_rules"), invoke_without_command=True)
@json_option
@pass_app
def rules(app: App, as_json: bool) -> None:
    if click.get_current_context().invoked_subcommand:
        return
    app.policy.saved.rules()  # A fault in the settings must not read as "no rules".
    permits = app.permits.listed(None)
    if as_json:
        print_json({"rules": permits})
    elif permits:
        heads = [Text(f"review.head_{name}") for name in ("id", "scope", "rule")]
        table(heads, [(each.id, Text(f"review.scope_{each.scope}", where=each.where), each.text) for each in permits])
    else:
        say(Text("review.no_permits"))


@rules.command("remove", help=tr("review.help_remove"))
@click.argument("permit_id", metavar="ID")
@json_option
@pass_app
def remove(app: App, permit_id: str, as_json: bool) -> None:
    permit = app.permits.withdraw(permit_id)
    if as_json:
        print_json({"removed": permit})
    else:
        say(Text("review.withdrawn", rule=permit.text))


@click.command("approve", help=tr("review.help_approve"))
@click.argument("number", type=click.IntRange(1, 2**62))
@json_option
@pass_app
def approve(app: App, number: int, as_json: bool) -> None:
    said = app.review.approve([number])
    if as_json:
        print_json({"approved": app.review.approvals.numbered(number)})
    else:
        say(said)


@click.command("dismiss", help=tr("review.help_dismiss"))
@click.argument("number", type=click.IntRange(1, 2**62))
@json_option
@pass_app
def dismiss(app: App, number: int, as_json: bool) -> None:
    dismissed = app.review.answer(number, "dismissed")
    if as_json:
        print_json({"dismissed": dismissed})
    else:
        say(Text("review.dismissed"))
