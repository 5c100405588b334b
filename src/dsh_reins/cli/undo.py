"""`reins undo`."""

import os
from collections.abc import Sequence

import click
from msgspec import structs

from dsh_reins.app import App
from dsh_reins.checkpoints import wording
from dsh_reins.checkpoints.history import Choice, History
from dsh_reins.checkpoints.preview import Preview
from dsh_reins.checkpoints.undo import Request
from dsh_reins.cli.changes import chosen_session
from dsh_reins.cli.options import json_option, pass_app, yes_option
from dsh_reins.cli.output import ask, can_ask, confirm, print_json, say
from dsh_reins.errors import BadInput
from dsh_reins.locale import Text, tr

_FILES = 100
_ASKED_ONE_BY_ONE = 10


@click.command("undo", help=tr("checkpoints.help_undo"))
@click.argument("session", required=False)
@click.option("--call", metavar="ID", help=tr("checkpoints.help_call"))
@click.option("--turn", metavar="N", type=click.IntRange(0), help=tr("checkpoints.help_turn"))
@click.option("--all", "everything", is_flag=True, help=tr("checkpoints.help_all"))
@click.option("--redo", is_flag=True, help=tr("checkpoints.help_redo"))
@click.option("--others", is_flag=True, help=tr("checkpoints.help_others"))
@click.option("--path", "paths", metavar="PATH", multiple=True, help=tr("checkpoints.help_path"))
@click.option("--keep", metavar="PATH", multiple=True, help=tr("checkpoints.help_keep"))
@click.option("--lost", is_flag=True, help=tr("checkpoints.help_lost"))
@click.option("--overwrite", is_flag=True, help=tr("checkpoints.help_overwrite"))
@yes_option
@json_option
@pass_app
def command(
    app: App,
    session: str | None,
    call: str | None,
    turn: int | None,
    everything: bool,
    redo: bool,
    others: bool,
    paths: Sequence[str],
    keep: Sequence[str],
    lost: bool,
    overwrite: bool,
    yes: bool,
    as_json: bool,
) -> None:
    session = chosen_session(app, session)
    choice = structs.replace(_choice(call, turn, everything, redo, others, lost), paths=_places(app, session, paths))
    request = Request(session, choice, overwrite_all=overwrite, keep=_places(app, session, keep))
    preview = _show(app, request, as_json)
    disputed = [row.path for row in preview.files if row.disputed and not overwrite]
    if not yes and (agreed := _ask_about(disputed)):
        request = structs.replace(request, overwrite=agreed)
        preview = _show(app, request, as_json)
    if preview.acts:
        confirm(Text("checkpoints.ask"), yes=yes)
    done = app.checkpoints.undo(structs.replace(request, token=preview.token))
    if as_json:
        print_json({key: value for key, value in structs.asdict(done).items() if key != "token"})
    for line in wording.outcome_lines(done):
        say(line, err=as_json)
    if set(disputed) - set(request.overwrite):
        say(Text("checkpoints.kept_disputed"), err=as_json)
    if done.undo:
        say(Text("checkpoints.way_back", session=session, call=done.undo), err=as_json)
    # With nothing taken back and something left in the way, the user has not got what they asked for.
    if any(row.failed for row in done.files) or (done.files and not done.acts):
        raise click.exceptions.Exit(1)


def _choice(call: str | None, turn: int | None, everything: bool, redo: bool, others: bool, lost: bool) -> Choice:
    is_named, is_whole_turn = call is not None or turn is not None, call is None and turn is not None
    if sum((is_named, everything, redo, others)) > 1 or (lost and not is_whole_turn):
        raise BadInput("checkpoints.one_choice")
    if call is not None:
        return Choice("call", turn, call)
    if turn is not None:
        return Choice("lost" if lost else "turn", turn)
    if redo or others:
        return Choice("undo" if redo else "others")
    return Choice("all" if everything else "last")


def _places(app: App, session: str, paths: Sequence[str]) -> tuple[str, ...]:
    """From the present folder where that is in a kept one, and else as `reins changes` shows them."""
    if not paths:
        return ()
    history, here = History(app.checkpoints.folders.store, app.lineage.chain(session)), os.path.realpath(os.curdir)
    start = here if history.holds(here) else os.fsdecode(history.workspace)
    return tuple(os.path.join(start, path) for path in paths)


def _show(app: App, request: Request, as_json: bool) -> Preview:
    preview = app.checkpoints.preview(request)
    for line in wording.preview_lines(preview, _FILES):
        say(line, err=as_json)
    if any(row.in_doubt and row.action != "keep" for row in preview.files):
        say(Text("checkpoints.cli_keep"), err=as_json)
    return preview


def _ask_about(disputed: Sequence[str]) -> tuple[str, ...]:
    if not can_ask():
        return ()
    if len(disputed) > _ASKED_ONE_BY_ONE:
        return tuple(disputed) if ask(Text("checkpoints.ask_overwrite_all", count=len(disputed))) else ()
    return tuple(path for path in disputed if ask(Text("checkpoints.ask_overwrite", path=path)))
