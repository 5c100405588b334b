"""`reins doctor`."""

import click

from dsh_reins.app import App
from dsh_reins.cli.options import json_option, pass_app, profile_option
from dsh_reins.cli.output import print_json, progress, table
from dsh_reins.demo.try_out import try_out
from dsh_reins.dsh.runtime import find_runtime
from dsh_reins.locale import Text, tr
from dsh_reins.worker.manifest import manifest, probe


@click.command("doctor", help=tr("setup.help_doctor"))
@profile_option
@click.option("--dsh", metavar="PATH", help=tr("setup.help_dsh"))
@click.option("--try", "trying", is_flag=True, help=tr("try_out.help"))
@json_option
@pass_app
def command(app: App, profile: str, dsh: str | None, trying: bool, as_json: bool) -> None:
    if trying:
        with progress() as step:
            rows = list(try_out(find_runtime(dsh), step))
    else:
        rows = [*app.setup.doctor(profile, dsh, manifest(), probe), *app.health()]
    healthy = all(row.state != "fail" for row in rows)
    if as_json:
        print_json({"ok": healthy, "checks": rows})
    else:
        lines: list[tuple[object, ...]] = []
        for row in rows:
            lines.append((Text(f"setup.state_{row.state}"), row.title, row.detail))
            if row.remedy:
                lines.append(("", "", Text("setup.remedy", remedy=row.remedy)))
        table((), lines)
    if not healthy:
        raise click.exceptions.Exit(1)
