"""`reins plugins compat`."""

import sys
from pathlib import Path

import click
from msgspec.structs import asdict, replace

from dsh_reins.app import App
from dsh_reins.cli.options import json_option, pass_app, profile_option, yes_option
from dsh_reins.cli.output import print_json, say, table
from dsh_reins.cli.plugins_gate import fault_json, show_fault, trials
from dsh_reins.locale import Text, tr
from dsh_reins.plugins.drift import host, inputs, report
from dsh_reins.plugins.drift.contract import Contract
from dsh_reins.plugins.drift.host import Upgrade
from dsh_reins.plugins.drift.report import Report

_COLOURS = {"pass": "green", "ok": "green", "fail": "red", "break": "red", "unknown": "yellow"}
_NUMBERS_SHOWN = 3


@click.command("compat", help=tr("drift.help"))
@click.argument("file", required=False)
@click.option("--save", metavar="FILE", type=click.Path(path_type=Path), help=tr("drift.help_save"))
@click.option("--only", metavar="METHOD", multiple=True, help=tr("drift.help_only"))
@click.option("--dsh", metavar="PATH", help=tr("drift.help_dsh"))
@profile_option
@yes_option
@json_option
@pass_app
def compat(
    app: App,
    file: str | None,
    save: Path | None,
    only: tuple[str, ...],
    dsh: str | None,
    profile: str,
    yes: bool,
    as_json: bool,
) -> None:
    given = inputs.read(file) if file else None
    if given and (names := report.names_in(given)):
        report.chosen(names, only)  # Bad input is refused before DSH is started.
    if save:
        inputs.require_free(save)
    with trials(app, profile, dsh, yes) as (lab, agree):
        contract, upgrade = host.examine(lab, agree, plugins=bool(dsh))
    picked = report.chosen(contract.methods, only) if contract.methods and (save or not given) else []
    listed = replace(contract, methods={name: contract.methods[name] for name in picked})
    found = report.compare(given or listed, contract, only)
    if save:
        inputs.save(listed, save)
    verdict = report.worst(found.verdict, upgrade.verdict if upgrade else "ok")
    if as_json:
        about = {"verdict": verdict, "dsh": contract.dsh, "methods": picked or None, "saved": save}
        print_json(asdict(found) | about | _upgrade_json(upgrade))
    else:
        if upgrade:
            _show_upgrade(upgrade, contract.dsh)
        if given or found.verdict == "unknown":
            _show_report(found, contract)
        elif not (save or dsh):
            _show_methods(listed)
        if save:
            say(Text("drift.saved", count=len(picked), dsh=contract.dsh, path=save))
    sys.exit(verdict == "break")


def _upgrade_json(upgrade: "Upgrade | None") -> dict[str, object]:
    if not upgrade:
        return {}
    plugins = [
        {"name": part.name, "patch": part.file, "verdict": verdict, **fault_json(fault)}
        for part, verdict, fault in upgrade.parts
    ]
    unexplained = fault_json(upgrade.unexplained) if upgrade.unexplained else None
    return {"plugins": plugins, "not_run": upgrade.not_run, "unexplained": unexplained}


def _show_upgrade(upgrade: "Upgrade", dsh: str) -> None:
    for part, verdict, fault in upgrade.parts:
        name = Text("drift.row", name=part.name, path=part.file) if part.file else part.name
        say(Text(f"drift.plugin_{verdict}", name=name, dsh=dsh), colour=_COLOURS[verdict])
        if fault:
            show_fault(fault)
            say()
    if not upgrade.parts:
        say(Text("drift.no_plugins", dsh=dsh))
    if upgrade.not_run:
        say(Text("drift.not_run", steps=", ".join(upgrade.not_run)), colour="yellow")
    if upgrade.unexplained:
        say(Text("plugins.unexplained"), colour="yellow")
        show_fault(upgrade.unexplained)


def _show_report(found: "Report", contract: "Contract") -> None:
    rows = []
    for each in found.breaks:
        numbers = ", ".join(map(str, each.samples[:_NUMBERS_SHOWN])) + "…" * (len(each.samples) > _NUMBERS_SHOWN)
        cause = Text("drift.in_samples", cause=each.cause, numbers=numbers) if numbers else each.cause
        rows.append((each.method, each.kind, cause))
    if rows:
        table([Text(f"drift.column_{name}") for name in ("method", "kind", "detail")], rows)
    if found.added:
        say(Text("drift.added", names=", ".join(found.added)))
    key = "empty" if found.verdict == "unknown" and contract.methods else found.verdict
    words = Text(f"drift.verdict_{key}", dsh=contract.dsh, checked=found.checked, count=len(rows))
    say(words, colour=_COLOURS[found.verdict])


def _show_methods(contract: "Contract") -> None:
    rows = (
        (name, ", ".join(arg + "?" * (arg not in method.required) for arg in method.args) or "-")
        for name, method in contract.methods.items()
    )
    table([Text("drift.column_method"), Text("drift.column_args")], rows)
    say(Text("drift.next"), err=True)
