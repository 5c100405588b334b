"""`reins plugins check`, `add` and `remove`."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from textwrap import indent
from typing import NamedTuple

import click

from dsh_reins.app import App
from dsh_reins.cli.options import json_option, pass_app, profile_option, yes_option
from dsh_reins.cli.output import confirm, print_json, progress, say
from dsh_reins.dsh.runtime import find_runtime
from dsh_reins.locale import Text, tr
from dsh_reins.plugins.admission import Consent
from dsh_reins.plugins.findings import Fault, Report
from dsh_reins.plugins.trial.lab import Lab

dsh_option = click.option("--dsh", metavar="PATH", help=tr("setup.help_dsh"))
scripts_option = click.option("--allow-scripts", "scripts", is_flag=True, help=tr("plugins.help_scripts"))
force_option = click.option("--force", is_flag=True, help=tr("plugins.help_force"))

_MARKS = {"passed": ("✓", "green"), "failed": ("✗", "red"), "not-run": ("?", "yellow"), "not-needed": ("-", None)}
_ERROR_LINES = 12


class Trials(NamedTuple):
    lab: "Lab"
    agree: Callable[[Text], None]


@contextmanager
def trials(app: App, profile: str, dsh: str | None, yes: bool) -> Iterator[Trials]:
    """Shows progress, makes way for questions, and cleans up after SIGTERM as after Ctrl-C."""
    with ExitStack() as signals, ExitStack() as showing:
        for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
            if (number := getattr(signal, name, None)) and signal.getsignal(number) is not signal.SIG_IGN:
                signals.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
        show = showing.enter_context(progress())

        def agree(question: Text) -> None:
            nonlocal show
            showing.close()
            confirm(question, yes=yes)
            show = showing.enter_context(progress())

        yield Trials(app.plugins.lab(profile, find_runtime(dsh), lambda step: show(step)), agree)


def consent(agree: Callable[[Text], None], *, force: bool) -> Consent:
    """A fault is overruled only with `--force`. A stage that could not run is worth a question."""

    def overrule(report: Report) -> bool:
        if not force and not report.fault:
            stages = ", ".join(result.stage for result in report.not_run)
            agree(Text("plugins.ask_not_run", name=report.name, stages=stages, why=report.not_run[0].why))
        return force or not report.fault

    return Consent(agree, overrule)


@click.command("check", help=tr("plugins.help_check"))
@click.argument("spec")
@scripts_option
@dsh_option
@profile_option
@yes_option
@json_option
@pass_app
def check(app: App, spec: str, scripts: bool, dsh: str | None, profile: str, yes: bool, as_json: bool) -> None:
    with trials(app, profile, dsh, yes) as (lab, agree):
        report = app.plugins.check(lab, spec, agree=agree, scripts=scripts)
    if as_json:
        print_json(report_json(report))
    else:
        show_report(report)
    sys.exit(report.verdict != "pass")


@click.command("add", help=tr("plugins.help_add"))
@click.argument("specs", metavar="SPEC...", nargs=-1, required=True)
@scripts_option
@force_option
@dsh_option
@profile_option
@yes_option
@json_option
@pass_app
def add(
    app: App,
    specs: tuple[str, ...],
    scripts: bool,
    force: bool,
    dsh: str | None,
    profile: str,
    yes: bool,
    as_json: bool,
) -> None:
    results: list[dict[str, object]] = []
    for spec in specs:
        with trials(app, profile, dsh, yes) as (lab, agree):
            report, before = app.plugins.add(lab, spec, consent(agree, force=force), scripts=scripts)
        results.append(report_json(report) | {"installed": bool(before), "snapshot": before and before.id})
        if not as_json:
            show_report(report)
            option = app.plugins.profile(profile).option
            outcome = "plugins.added" if before else "plugins.not_added"
            say(Text(outcome, name=report.name, id=before and before.id, option=option))
            if not before and report.can_be_overruled:
                say(Text("plugins.to_force"))
        if not before:
            break
    if as_json:
        print_json(results[-1] | {"results": results})
    sys.exit(not results[-1]["installed"])


@click.command("remove", help=tr("plugins.help_remove"))
@click.argument("name")
@profile_option
@yes_option
@json_option
@pass_app
def remove(app: App, name: str, profile: str, yes: bool, as_json: bool) -> None:
    found = app.plugins.profile(profile)
    before, rows = found.remove(name)
    if as_json:
        print_json({"removed": name, "rows": rows, "snapshot": before.id})
    else:
        say(Text("plugins.removed", name=name, rows=rows, id=before.id, option=found.option))


COMMANDS = (check, add, remove)


def fault_json(fault: "Fault | None") -> dict[str, object]:
    return {key: getattr(fault, key, None) for key in ("stage", "code", "cause", "error", "file", "line", "remedy")}


def report_json(report: "Report") -> dict[str, object]:
    about = {"name": report.name, "version": report.version, "confined": report.confined}
    return {
        "verdict": report.verdict,
        **fault_json(report.obstacle),
        **about,
        "not_run": [result.stage for result in report.not_run],
        "stages": report.stages,
        "notes": report.notes,
    }


def show_report(report: "Report") -> None:
    for result in report.stages:
        mark, colour = _MARKS[result.state]
        title = Text(f"plugins.stage_{result.stage}")
        key = "plugins.stage_line" + "_why" * bool(result.why)
        say(Text(key, mark=mark, stage=result.stage.ljust(9), title=title, why=result.why), colour=colour)
    for note in report.notes:
        say(note, colour="yellow")
    say()
    if found := report.obstacle:
        key, colour = ("plugins.failed", "red") if report.fault else ("plugins.incomplete", "yellow")
        say(Text(key, name=report.name, stage=found.stage), colour=colour)
        show_fault(found)
    else:
        say(Text("plugins.passed", name=report.name), colour="green")


def show_fault(fault: "Fault") -> None:
    say(fault.cause)
    if fault.file:
        say(Text("plugins.where", place=fault.place))
    if len(lines := fault.error.splitlines()) > 1:
        say(indent("\n".join(lines[:_ERROR_LINES]), "  │ "))
    say(Text("plugins.what_to_do", remedy=fault.remedy))
