"""`reins review`."""

import click

from dsh_reins.cli.review_local import batch, check
from dsh_reins.locale import tr


@click.group("review", commands=[check, batch], help=tr("cli.review"))
def command() -> None:
    pass
