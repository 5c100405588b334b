"""`reins review`: the audit, its totals, and today's rules over past sessions."""

import time

import click
import msgspec
import tomlkit

from dsh_reins.app import App
from dsh_reins.cli.options import json_option, pass_app
from dsh_reins.cli.output import print_json, progress, say, table
from dsh_reins.cli.review_local import batch, check
from dsh_reins.cli.review_permits import approve, dismiss, rules
from dsh_reins.dsh import logs
from dsh_reins.locale import Text, tr
from dsh_reins.redact import excerpt
from dsh_reins.review.audit.record import Only, RuleCount
from dsh_reins.review.audit.replay import Suggestion, replay

_ACTION_CHARS = 60
_TOP_RULES = 10

session_argument = click.argument("session", required=False)


def _resolved(app: App, typed: str | None) -> str | None:
    return None if typed is None else logs.resolve(app.home, typed)


def _heads(*names: str) -> list[Text]:
    return [Text(f"review.head_{name}") for name in names]


def _ranking(head: str, counts: list[RuleCount]) -> None:
    if counts:
        say()
        table(_heads("calls", head), [(count.calls, count.rule) for count in counts[:_TOP_RULES]])


@click.command("log", help=tr("review.help_log"))
@session_argument
@click.option("--limit", "-n", type=click.IntRange(1, 1_000_000), default=30, metavar="N", help=tr("review.help_limit"))
@click.option("--only", type=click.Choice(["all", "reviewed", "refused"]), default="all", help=tr("review.help_only"))
@json_option
@pass_app
def log(app: App, session: str | None, limit: int, only: Only, as_json: bool) -> None:
    rows = app.review.log(_resolved(app, session), only, limit)[::-1]
    if as_json:
        return print_json({"decisions": rows})
    if not rows:
        return say(Text("review.no_decisions"))
    lines = (
        (
            time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(row.time / 1000)),
            row.session.removeprefix("session-")[:8],
            row.outcome,
            row.rule,
            excerpt(" ".join((row.tool, *row.action.split())), _ACTION_CHARS),
            row.reason,
        )
        for row in rows
    )
    return table(_heads("time", "session", "decision", "rule", "call", "reason"), lines)


@click.command("stats", help=tr("review.help_stats"))
@session_argument
@json_option
@pass_app
def stats(app: App, session: str | None, as_json: bool) -> None:
    totals = app.review.stats(_resolved(app, session))
    if as_json:
        return print_json(totals)
    if not totals.calls:
        return say(Text("review.no_decisions"))
    say(totals.describe())
    say()
    table(_heads("calls", "by"), [(calls, Text(f"review.by_{by}")) for by, calls in totals.by.items() if calls])
    return _ranking("reviewed_for", totals.reviewed_for)


@click.command("replay", help=tr("review.help_replay"))
@session_argument
@json_option
@pass_app
def replay_(app: App, session: str | None, as_json: bool) -> None:
    wanted = app.review.sessions_of(_resolved(app, session))
    paths = [path for path in logs.all_logs(app.home) if wanted is None or path.parent.name in wanted]
    with progress() as step:
        step(Text("review.replaying"))
        done = replay(app.policy, paths)
    if as_json:
        return print_json(done)
    for fault in done.unreadable:
        say(fault, colour="yellow", err=True)
    if not done.calls:
        return say(Text("review.nothing_to_replay", home=app.home.path))
    counts = {name: getattr(done, name) for name in ("sessions", "calls", "allow", "review", "deny")}
    say(Text("review.replayed", **counts, share=done.allow / done.calls))
    _ranking("reviewed_for", done.reviewed_for)
    _ranking("denied_for", done.denied_for)
    if done.suggestions:
        say()
        say(Text("review.suggestions", path=app.config.path))
    for suggestion in done.suggestions:
        _suggest(suggestion)
    return None


def _suggest(suggestion: Suggestion) -> None:
    example = " ".join(suggestion.example.split())
    say()
    say(Text("review.suggestion", saves=suggestion.saves, rule=suggestion.reviewed_for, example=example))
    for rule in suggestion.rules:
        say(f"[[review.rules]]\n{tomlkit.dumps(msgspec.to_builtins(rule)).rstrip()}")


@click.group(
    "review",
    commands=[check, batch, log, stats, replay_, rules, approve, dismiss],
    help=tr("review.help"),
    invoke_without_command=True,
)
@json_option
@pass_app
def command(app: App, as_json: bool) -> None:
    ctx = click.get_current_context()
    if ctx.invoked_subcommand is None:
        ctx.invoke(log, home=str(app.home.path), as_json=as_json)
