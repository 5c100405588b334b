"""`reins changes`."""

import os
from collections.abc import Iterator

import click
from msgspec import structs

from dsh_reins.app import App
from dsh_reins.checkpoints import wording
from dsh_reins.checkpoints.listing import Listing
from dsh_reins.cli.options import json_option, pass_app, yes_option
from dsh_reins.cli.output import confirm, print_json, say
from dsh_reins.dsh import logs
from dsh_reins.errors import BadInput
from dsh_reins.locale import Text, tr

_FILES = 50
_COLOURS = {"+": "green", "-": "red"}


def chosen_session(app: App, typed: str | None) -> str:
    """Empty if none is named and none has changed a file. A session's changes outlive its log."""
    if typed is None:
        return app.changes.latest_session(os.path.realpath(os.curdir))
    try:
        return logs.resolve(app.home, typed)
    except BadInput:
        if typed and app.changes.has_steps(typed):
            return typed
        raise


@click.command("changes", help=tr("checkpoints.help_changes"))
@click.argument("session", required=False)
@click.option("--diff", "with_diffs", is_flag=True, help=tr("checkpoints.help_diff"))
@click.option("--dismiss", is_flag=True, help=tr("checkpoints.help_dismiss"))
@click.option("--turn", metavar="N", type=click.IntRange(0), help=tr("checkpoints.help_only_turn"))
@yes_option
@json_option
@pass_app
def command(
    app: App, session: str | None, with_diffs: bool, dismiss: bool, turn: int | None, yes: bool, as_json: bool
) -> None:
    session = chosen_session(app, session)
    if dismiss:
        confirm(Text("checkpoints.ask_dismiss"), yes=yes)
        app.changes.dismiss(app.lineage.chain(session) if turn is None else [session], turn)
    listing = app.checkpoints.listing(session, None if as_json or with_diffs else _FILES)
    if turn is not None:  # Each generation counts its turns from one.
        listing.turns[:] = [each for each in listing.turns if (each.session, each.turn) == (session, turn)]
    if as_json:
        changes, undos = list(_rows(listing, undos=False)), list(_rows(listing, undos=True))
        rest = {"others": listing.others, "not_kept": listing.not_kept}
        print_json({"session": session or None, "folder": listing.folder, "changes": changes, "undos": undos, **rest})
    elif with_diffs:
        _print_diffs(app, listing)
    else:
        for line in wording.listing_lines(listing):
            say(line)


def _rows(listing: Listing, *, undos: bool) -> Iterator[dict[str, object]]:
    for turn in listing.turns:
        for call in turn.calls if (turn.kind != "call") == undos else ():
            about = {"session": turn.session, "tool": call.tool, "action": call.action, "time": call.time}
            for file in call.files:
                facts = {key: value for key, value in structs.asdict(file).items() if key not in ("first", "last")}
                yield {"turn": turn.turn, "call": call.call, **facts, **about, "subagent": call.subagent}


def _print_diffs(app: App, listing: Listing) -> None:
    for turn in listing.turns:
        for call in turn.calls if turn.kind == "call" else ():
            say(Text("checkpoints.diff_call", turn=turn.turn, call=call.call, action=" ".join(call.action.split())))
            for file in call.files:
                say(wording.file_line(file), colour="cyan")
                if file.type != "repository":
                    _print_diff(app, file.first, file.last)
    if not listing.turns:
        say(Text("checkpoints.none"))


def _print_diff(app: App, first: int, last: int) -> None:
    diff = app.checkpoints.diff(first, last)
    for line in diff.lines:
        say(f"{line.sign}{line.text}", colour=_COLOURS.get(line.sign))
    for note in diff.notes:
        say(note)
