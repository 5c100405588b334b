"""`reins uninstall`."""

import click

from dsh_reins.app import App
from dsh_reins.cli.options import json_option, pass_app, profile_option
from dsh_reins.cli.output import print_json, say
from dsh_reins.locale import Text, tr
from dsh_reins.plugins.isolation import rows
from dsh_reins.setup import access
from dsh_reins.setup.uninstall import uninstall
from dsh_reins.vault import KEY_FILE


@click.command("uninstall", help=tr("setup.help_uninstall"))
@profile_option
@click.option("--yes", "-y", is_flag=True, expose_value=False, help=tr("setup.help_no_question"))
@json_option
@pass_app
def command(app: App, profile: str, as_json: bool) -> None:
    access.require_writable(app.home, profile)
    rejoined = rows.clear_all(app.home.profile(profile))
    removal = uninstall(app.home.profile(profile))
    if as_json:
        print_json({"profile": profile, **removal._asdict(), "no_longer_isolated": rejoined})
        return
    say(Text("setup.uninstalled" if removal.changed else "setup.bundle_absent", profile=profile))
    for name in rejoined:
        say(Text("isolation.undone", name=name), colour="yellow")
    if removal.default_restored:
        say(Text("setup.default_restored"))
    if removal.repair_removed:
        say(Text("setup.repair_removed"))
    if removal.changed and app.home.reins.exists():
        say(Text("setup.state_kept", path=app.home.reins))
    if removal.changed and (key := app.home.path / KEY_FILE).exists():
        say(Text("setup.key_kept", path=key))
