"""`reins plugins rollback`, `bisect`, `restore` and `mend`."""

import sys

import click

from dsh_reins.app import App
from dsh_reins.cli.options import json_option, pass_app, profile_option, yes_option
from dsh_reins.cli.output import can_ask, confirm, print_json, say
from dsh_reins.cli.plugins_gate import (
    consent,
    dsh_option,
    fault_json,
    force_option,
    report_json,
    show_fault,
    show_report,
    trials,
)
from dsh_reins.locale import Text, tr
from dsh_reins.plugins import presence, rollback_preview
from dsh_reins.plugins.bisection import Outcome
from dsh_reins.plugins.findings import Report


@click.command("rollback", help=tr("plugins.help_rollback"))
@click.argument("id", type=int, required=False)
@click.option("--undo", is_flag=True, help=tr("plugins.help_undo"))
@force_option
@dsh_option
@profile_option
@yes_option
@json_option
@pass_app
def rollback(
    app: App, id: int | None, undo: bool, force: bool, dsh: str | None, profile: str, yes: bool, as_json: bool
) -> None:
    found = app.plugins.profile(profile)
    target = found.rollback_target(id, undo=undo)
    had_reins, changes = found.has_reins(), rollback_preview.describe(found, target)
    about = target.describe(found.snapshots.last_good())
    say(Text("plugins.will_roll_back", path=found.folder, id=target.id, about=about), err=as_json)
    for change in changes:
        say(Text("plugins.part", name=change), err=as_json)
    if can_ask():  # A script is not asked: it can undo a rollback as easily as it made it.
        confirm(Text("plugins.ask_rollback"), yes=yes)
    if not force and presence.is_running(app.home, profile):
        with trials(app, profile, dsh, yes) as (lab, agree):
            if report := app.plugins.refusal_of_rollback(lab, target, consent(agree, force=False)):
                _show_refusal(report, as_json)
                sys.exit(1)
    before = found.rollback(target, undo=undo)
    if had_reins and not found.has_reins():
        say(Text("plugins.rolled_past_reins", option=found.option), colour="yellow", err=True)
    if as_json:
        print_json({"restored": target.id, "undo": before.id, "plugins": target.plugins, "changes": changes})
    else:
        say(Text("plugins.rolled_back", id=target.id, about=about, plugins=", ".join(target.plugins) or "-"))
        say(Text("plugins.to_undo", id=before.id, option=found.option))


def _show_refusal(report: Report, as_json: bool) -> None:
    if as_json:
        print_json(report_json(report) | {"restored": None})
    else:
        show_report(report)
        say(Text("plugins.not_rolled_back"))


@click.command("bisect", help=tr("plugins.help_bisect"))
@click.option("--set-aside", is_flag=True, help=tr("plugins.help_set_aside"))
@dsh_option
@profile_option
@yes_option
@json_option
@pass_app
def bisect(app: App, set_aside: bool, dsh: str | None, profile: str, yes: bool, as_json: bool) -> None:
    found = app.plugins.profile(profile)
    with trials(app, profile, dsh, yes) as (lab, agree):
        outcome = app.plugins.bisect(lab, agree=agree)
    done = found.set_aside(outcome.findings) if set_aside and outcome.findings else []
    if as_json:
        print_json(_outcome_json(outcome) | {"trials": lab.trials, "baselines": lab.baselines, "set_aside": done})
    else:
        _show_outcome(outcome, found.option)
        if not (outcome.findings or outcome.unexplained or outcome.damaged):
            say(Text("plugins.no_culprit", steps=", ".join(("start", "rows", "alive", *outcome.steps))), colour="green")
            if outcome.not_run:
                say(Text("plugins.bisect_not_run", steps=", ".join(outcome.not_run)), colour="yellow")
        elif outcome.findings and not set_aside:
            say(Text("plugins.bisect_next", trials=lab.trials, option=found.option))
        for words in done:
            say(words)
    sys.exit(bool(outcome.findings or outcome.unexplained or outcome.damaged))


def _outcome_json(outcome: "Outcome") -> dict[str, object]:
    parts = dict.fromkeys(part for finding in outcome.findings for part in finding.parts)
    return {
        "culprits": [part.name for part in parts if not part.file],
        "rows": [{"file": part.file, "index": part.position, "id": part.name} for part in parts if part.file],
        "findings": [
            {"parts": [part.name for part in each.parts], "found_after": each.trials, **fault_json(each.fault)}
            for each in outcome.findings
        ],
        "unexplained": fault_json(outcome.unexplained) if outcome.unexplained else None,
        "damaged": [{"file": damage.path, "kind": damage.kind, "cause": damage.text} for damage in outcome.damaged],
        "steps": outcome.steps,
        "not_run": outcome.not_run,
    }


def _show_outcome(outcome: "Outcome", option: str) -> None:
    for damage in outcome.damaged:
        say(Text("base.with_hint", reason=damage.text, hint=Text("plugins.run_mend", option=option)), colour="red")
    for finding in outcome.findings:
        say(Text("plugins.culprit" if len(finding.parts) == 1 else "plugins.culprits"), colour="red")
        for part in finding.parts:
            key = "plugins.part_row" if part.file else "plugins.part"
            say(Text(key, name=part.name, number=part.position + 1, path=part.file))
        show_fault(finding.fault)
        say()
    if outcome.unexplained:
        say(Text("plugins.unexplained"), colour="yellow")
        show_fault(outcome.unexplained)


@click.command("restore", help=tr("plugins.help_restore"))
@click.argument("name")
@force_option
@dsh_option
@profile_option
@yes_option
@json_option
@pass_app
def restore(app: App, name: str, force: bool, dsh: str | None, profile: str, yes: bool, as_json: bool) -> None:
    with trials(app, profile, dsh, yes) as (lab, agree):
        report, before = app.plugins.restore(lab, name, consent(agree, force=force))
    if as_json:
        print_json(report_json(report) | {"restored": name if before else None, "snapshot": before and before.id})
    else:
        show_report(report)
        say(Text("plugins.restored" if before else "plugins.not_restored", name=name))
        if not before and report.can_be_overruled:
            say(Text("plugins.to_force"))
    sys.exit(not before)


@click.command("mend", help=tr("plugins.help_mend"))
@profile_option
@json_option
@pass_app
def mend(app: App, profile: str, as_json: bool) -> None:
    said = app.plugins.profile(profile).mend(thorough=True)
    if as_json:
        print_json({"mended": said})
        return
    for words in said or [Text("plugins.nothing_damaged")]:
        say(words)


COMMANDS = (rollback, bisect, restore, mend)
