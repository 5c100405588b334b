"""`reins install`."""

import click

from dsh_reins.app import App
from dsh_reins.cli.options import json_option, pass_app, profile_option, yes_option
from dsh_reins.cli.output import ask, print_json, say
from dsh_reins.locale import Text, tr
from dsh_reins.setup import access, choice
from dsh_reins.setup.mode import MODE
from dsh_reins.worker.installation import lasting
from dsh_reins.worker.manifest import manifest


@click.command("install", help=tr("setup.help_install"))
@profile_option
@click.option("--dsh", metavar="PATH", help=tr("setup.help_dsh"))
@yes_option
@json_option
@pass_app
def command(app: App, profile: str, dsh: str | None, yes: bool, as_json: bool) -> None:
    runtime = choice.for_install(app.home, profile, dsh)
    access.require_writable(app.home, profile)
    if warning := access.written_for_another(app.home):
        say(warning, colour="yellow", err=True)
    changed = app.setup.install(profile, runtime, manifest(lasting(app.home)))
    if not as_json:
        say(Text("setup.installed" if changed else "setup.current", profile=profile, path=app.home.profile(profile)))
    mode = app.setup.mode(profile)
    if mode.cause == "saved" and mode.name != MODE and (yes or ask(Text("setup.change_default", name=mode.name))):
        app.setup.make_default(profile)
        changed, mode = True, app.setup.mode(profile)
    warnings = app.setup.warnings(profile, runtime)
    if as_json:
        print_json({"profile": profile, "changed": changed, "mode": mode.name, "warnings": warnings})
        return
    say(mode.text)
    if mode.remedy:
        say(mode.remedy)
    for row in warnings:
        if row.id == "sandbox":
            say(Text("base.with_hint", reason=row.detail, hint=row.remedy), colour="yellow", err=True)
