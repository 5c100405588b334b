"""`reins status`."""

import os
import time
from collections.abc import Iterator
from textwrap import indent

import click

from dsh_reins.app import App
from dsh_reins.cli.options import json_option, pass_app
from dsh_reins.cli.output import print_json, say, table
from dsh_reins.locale import Text, system_language, tr
from dsh_reins.unattended.limits import duration
from dsh_reins.unattended.status import Session, Shown
from dsh_reins.wiring.unattended import status_of

_COLUMNS = ("session", "state", "when", "time", "tokens", "files", "refusals", "servers", "title")


@click.group("status", help=tr("unattended.help_status"), invoke_without_command=True)
@json_option
@pass_app
def command(app: App, as_json: bool) -> None:
    if click.get_current_context().invoked_subcommand:
        return
    status = status_of(app)
    sessions = status.sessions()
    items = status.attention()
    if as_json:
        print_json({"attention": items, "sessions": sessions})
        return
    say(Text("unattended.needs_you", count=len(items)) if items else Text("unattended.nothing"))
    for item in items:
        _show(item)
    if any(map(_needs_dsh, items)):
        say()
        say(Text("unattended.where_page"))
    if sessions:
        say()
        table([Text(f"unattended.column_{name}") for name in _COLUMNS], map(_row, sessions))
    say()
    if any(row.servers for row in sessions):
        say(Text("unattended.see_ports"))
    say(Text("unattended.see_also"))


@command.command("dismiss", help=tr("unattended.help_dismiss"))
@click.argument("id")
@json_option
@pass_app
def dismiss(app: App, id: str, as_json: bool) -> None:
    app.unattended.set_dismissed(id, True)
    if as_json:
        print_json({"dismissed": id})
    else:
        say(Text("unattended.dismissed", id=id))


@command.command("restore", help=tr("unattended.help_restore"))
@click.argument("id")
@json_option
@pass_app
def restore(app: App, id: str, as_json: bool) -> None:
    app.unattended.set_dismissed(id, False)
    if as_json:
        print_json({"restored": id})
    else:
        say(Text("unattended.restored"))


def _show(item: Shown) -> None:
    place = "  ".join(filter(None, (_short(item.session), _when(item.time), item.title)))
    say()
    say(Text("unattended.item", kind=Text(f"unattended.kind_{item.kind}"), place=place), colour="yellow")
    say(indent(item.text.render(system_language()), "  "))
    for question in item.questions:
        if question.options:
            say(Text("unattended.options", options=" | ".join(question.options)))
    for line in _ways(item):
        say(line)


def _ways(item: Shown) -> Iterator[Text]:
    """Nothing outside DSH's own page can speak to an agent, so some actions only say where they are."""
    if item.kind == "question":
        yield Text("unattended.on_page" if item.questions else "unattended.in_session", label=Text("unattended.answer"))
    for action in item.actions:
        if action.command:
            yield Text("unattended.by_command", label=action.label, command=action.command)
        else:
            way = "unattended.on_page_or_in_chat" if action.route == "unattended.resume" else "unattended.on_page"
            yield Text(way, label=action.label)


def _needs_dsh(item: Shown) -> bool:
    return item.kind == "question" or not all(action.command for action in item.actions)


def _row(row: Session) -> tuple[object, ...]:
    return (
        _short(row.session),
        Text(f"unattended.state_{row.state}"),
        _when(row.time),
        "-" if row.seconds is None else duration(row.seconds),
        "-" if row.tokens is None else f"{row.tokens:,}",
        row.files_changed,
        row.refusals,
        ",".join(map(str, row.servers)) or "-",
        row.title or os.path.basename(row.folder),
    )


def _short(session: str) -> str:
    """Enough of the id for any command that takes one."""
    return session.removeprefix("session-")[:8]


def _when(moment: float) -> str:
    return time.strftime("%m-%d %H:%M", time.localtime(moment)) if moment else ""
