"""`reins demo`."""

from contextlib import ExitStack, suppress

import click

from dsh_reins.cli.output import progress, say
from dsh_reins.demo.tour import toured, until_ended
from dsh_reins.locale import Text, system_language, tr
from dsh_reins.setup.start import Stop, stop_signals


@click.command("demo", help=tr("demo.help"))
@click.option("--no-open", is_flag=True, help=tr("setup.help_no_open"))
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help=tr("demo.help_port"))
@click.option("--home", hidden=True, expose_value=False)  # Every command takes it; this one has its own home.
def command(no_open: bool, port: int) -> None:
    with stop_signals(), suppress(Stop), ExitStack() as stack:
        say(Text("demo.scripted"), err=True)
        with progress() as step:
            web = stack.enter_context(toured(port, system_language(), step))
        say(f"dsh web: {web.url}")
        say(Text("demo.ready"), err=True)
        if not no_open:
            click.launch(web.url)
        until_ended(web)
    with suppress(OSError):  # The terminal may be gone.
        say(Text("demo.ended"), err=True)
