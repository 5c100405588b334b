"""`reins notify`."""

import click

from dsh_reins.app import App
from dsh_reins.cli.options import json_option, pass_app
from dsh_reins.cli.output import print_json, say
from dsh_reins.errors import Refused
from dsh_reins.locale import tr


@click.group("notify", help=tr("unattended.help_notify"))
def command() -> None:
    pass


@command.command("test", help=tr("unattended.help_notify"))
@json_option
@pass_app
def test(app: App, as_json: bool) -> None:
    if not (deliveries := app.unattended.send_test()):
        raise Refused("unattended.no_urls")
    if as_json:
        print_json({"deliveries": [delivery._asdict() for delivery in deliveries]})
    else:
        for delivery in deliveries:
            say(delivery.text)
    if any(delivery.outcome != "sent" for delivery in deliveries):
        raise click.exceptions.Exit(1)
