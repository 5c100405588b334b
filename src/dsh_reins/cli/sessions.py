"""`reins sessions`."""

import sys
from collections.abc import Sequence

import click

from dsh_reins.app import App
from dsh_reins.cli.options import json_option, pass_app
from dsh_reins.cli.output import print_json, progress, say
from dsh_reins.locale import Text, tr

SHOWN = 20

apply_option = click.option("--apply", is_flag=True, help=tr("sessions.help_apply"))


def _list(heading: str, rows: Sequence[Text], advice: Text | None = None) -> None:
    if not rows:
        return
    say(Text(f"sessions.{heading}", count=len(rows)))
    for row in rows[:SHOWN]:
        say(Text("sessions.item", text=row))
    if len(rows) > SHOWN:
        say(Text("sessions.item", text=Text("sessions.more", count=len(rows) - SHOWN)))
    if advice:
        say(advice)
    say()


@click.group("sessions", help=tr("sessions.help"), invoke_without_command=True)
@json_option
@pass_app
def command(app: App, as_json: bool) -> None:
    if not click.get_current_context().invoked_subcommand:
        _check(app, as_json)


@command.command("check", help=tr("sessions.help_check"))
@json_option
@pass_app
def check(app: App, as_json: bool) -> None:
    _check(app, as_json)


def _check(app: App, as_json: bool) -> None:
    if sys.stderr.isatty():  # In a pipe, a line for each log would drown the findings.
        with progress() as step:
            found = app.sessions.check(step)
    else:
        found = app.sessions.check()
    if as_json:
        print_json(found)
    else:
        orphans = [
            Text("sessions.orphan_in_use" if o.in_use else "sessions.name", name=o.session) for o in found.orphans
        ]
        _list("orphans", orphans, Text("sessions.orphans_advice"))
        broken = [Text("sessions.log", session=log.session, cause=log.cause, path=log.path) for log in found.unopenable]
        _list("unopenable", broken, Text("sessions.unopenable_advice"))
        moves = [Text("sessions.move", source=m.source, target=m.target, reason=m.reason) for m in found.handoffs]
        _list("handoffs", moves, Text("sessions.handoffs_advice"))
        locks = [Text("sessions.lock", path=lock.path, pid=lock.pid) for lock in found.locks]
        _list("locks", locks, Text("sessions.locks_advice"))
        say(Text("sessions.clean" if found.ok else "sessions.checked", count=found.sessions))
    if not found.ok:
        raise click.exceptions.Exit(1)


@command.command("prune", help=tr("sessions.help_prune"))
@apply_option
@json_option
@pass_app
def prune(app: App, apply: bool, as_json: bool) -> None:
    pruned = app.sessions.prune(apply=apply)
    if as_json:
        return print_json(pruned)
    _list("left_in_use", [Text("sessions.name", name=session) for session in pruned.in_use])
    _list("moved" if apply else "would_move", [Text("sessions.file", path=f.path, size=f.size) for f in pruned.files])
    if pruned.quarantine:
        return say(Text("sessions.quarantined", folder=pruned.quarantine, batch=pruned.quarantine.name))
    return say(Text("sessions.dry_run" if pruned.files else "sessions.nothing_to_prune"))


@command.command("restore", help=tr("sessions.help_restore"))
@click.argument("batch", required=False)
@apply_option
@json_option
@pass_app
def restore(app: App, batch: str | None, apply: bool, as_json: bool) -> None:
    returns = app.sessions.restore(batch, apply=apply)
    if as_json:
        print_json({"applied": apply, "files": returns})
    else:
        headings = {"restored": "restored" if apply else "would_restore", "occupied": "occupied", "altered": "altered"}
        for outcome, heading in headings.items():
            _list(heading, [Text("sessions.kept", path=r.path, batch=r.batch) for r in returns if r.outcome == outcome])
        if not returns or not apply:
            say(Text("sessions.dry_run" if returns else "sessions.nothing_to_restore"))
    if any(each.outcome != "restored" for each in returns):
        raise click.exceptions.Exit(1)
