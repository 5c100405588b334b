"""`reins review check` and `reins review batch`: the local rules, with nothing run."""

import os
import sys
from typing import Any, Literal

import click
import msgspec

from dsh_reins.app import App
from dsh_reins.cli.jsonl import read_lines
from dsh_reins.cli.options import json_option, pass_app
from dsh_reins.cli.output import print_json, say
from dsh_reins.dsh.calls import Call
from dsh_reins.locale import Text, tr
from dsh_reins.protection import CONTAINED, UNPROTECTED, Protection
from dsh_reins.redact import redact
from dsh_reins.review.policy.service import assess_recorded
from dsh_reins.review.policy.settings import Rule

_COLOURS = {"allow": "green", "review": "yellow", "deny": "red"}
_contained_option = click.option("--contained", is_flag=True, help=tr("policy.as_contained"))
_unconfined_option = click.option("--unconfined", is_flag=True, help=tr("policy.unconfined"))


class Recorded(msgspec.Struct):
    command: str
    id: Any = None
    shell: Literal["bash", "sh", "pwsh", "powershell"] = "bash"
    cwd: str = ""
    workspace: str = ""
    home: str = ""


def _settings(app: App) -> tuple[tuple[str, ...], tuple[Rule, ...]]:
    """Settings that cannot be used are an error here, where a live call would only narrow."""
    return app.policy.saved.opened_paths(), app.policy.saved.rules()


def _protection(contained: bool, unconfined: bool) -> Protection:
    if contained and unconfined:
        raise click.UsageError(tr("policy.contained_or_unconfined"))
    return CONTAINED if contained else UNPROTECTED


@click.command(help=tr("policy.check"))
@click.argument("command")
@click.option("--shell", type=click.Choice(["bash", "pwsh"]), help=tr("policy.shell"))
@click.option("--cwd", metavar="PATH", help=tr("policy.cwd"))
@click.option("--workspace", metavar="PATH", default=".", help=tr("policy.workspace"))
@_contained_option
@_unconfined_option
@json_option
@pass_app
def check(
    app: App,
    command: str,
    shell: str | None,
    cwd: str | None,
    workspace: str,
    contained: bool,
    unconfined: bool,
    as_json: bool,
) -> None:
    protection = _protection(contained, unconfined)
    _settings(app)
    call = Call(
        tool=shell or ("pwsh" if sys.platform == "win32" else "bash"),
        arguments={"command": command},
        cwd=os.path.abspath(cwd or workspace),
        workspace=os.path.abspath(workspace),
        sandbox="danger-full-access" if unconfined else "workspace-write",
    )
    found = app.policy.assess(call, protection=protection)
    if as_json:
        effects = [
            {"kind": each.kind, "target": redact(each.target), "recursive": each.recursive} for each in found.effects
        ]
        fields = {name: getattr(found, name) for name in ("verdict", "rule", "reason", "hint", "hard")}
        print_json(fields | {"concerns": found.concerns, "effects": effects})
    else:
        say(Text(f"policy.verdict_{found.verdict}", rule=found.rule), colour=_COLOURS[found.verdict])
        for reason in [each.reason for each in found.concerns] or [found.reason]:
            say(reason)
        for effect in dict.fromkeys(each.describe() for each in found.effects):
            say(Text("policy.bullet", effect=effect))
        if found.hint:
            say(found.hint)
    if found.verdict == "deny":
        raise click.exceptions.Exit(1)


@click.command(help=tr("policy.batch"))
@click.argument("file")
@_contained_option
@_unconfined_option
@json_option
@pass_app
def batch(app: App, file: str, contained: bool, unconfined: bool, as_json: bool) -> None:
    _protection(contained, unconfined)
    opened, rules = _settings(app)
    results = []
    for line in read_lines(file, Recorded):
        workspace = line.workspace or line.cwd or os.getcwd()
        found = assess_recorded(
            "bash" if line.shell in ("bash", "sh") else "pwsh",
            line.command,
            line.cwd or workspace,
            workspace,
            line.home or os.path.expanduser("~"),
            confined=not unconfined,
            contained=contained,
            opened=opened,
            rules=rules,
        )
        result = {"id": line.id, "verdict": found.verdict, "rule": found.rule, "reason": found.reason}
        if as_json:
            results.append(result)
        else:
            print_json(result)
    if as_json:
        print_json(results)
