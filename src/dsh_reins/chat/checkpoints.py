"""`/reins changes`, `/reins undo`, and the checkpoints' part of `/reins`."""

import re
from collections.abc import Iterator

from msgspec import structs

from dsh_reins.app import App
from dsh_reins.checkpoints import wording
from dsh_reins.checkpoints.history import Choice
from dsh_reins.checkpoints.undo import Request
from dsh_reins.errors import BadInput
from dsh_reins.locale import Text

_FILES = 20
_TURNS = 5
_WORD = re.compile(r"\"([^\"]*)\"|'([^']*)'|(\S+)")
_YES, _OVERWRITE = ("yes", "是", "确认"), ("overwrite", "覆盖")


def status(app: App, session: str, _: str) -> Iterator[Text]:
    yield Text("checkpoints.status", count=app.changes.files_changed([session])[session])


def changes(app: App, session: str, _: str) -> Iterator[Text]:
    listing = app.checkpoints.listing(session, _FILES)
    yield from wording.listing_lines(structs.replace(listing, turns=listing.turns[-_TURNS:]))


def undo(app: App, session: str, typed: str) -> Iterator[Text]:
    """Shows what would happen. `yes` then does exactly that, and nothing if nothing was shown."""
    checkpoints, answer = app.checkpoints, typed.strip().lower()
    offered = checkpoints.offered.pop(session, None)
    if answer in _YES and offered:
        yield from _carry_out(app, offered)
        return
    if answer in _OVERWRITE and offered:
        request, at_once = structs.replace(offered, overwrite_all=True, token=""), False
    else:
        request, at_once = _parsed(session, "" if answer in (*_YES, *_OVERWRITE) else typed)
    preview = checkpoints.preview(request)
    yield from wording.preview_lines(preview, _FILES)
    request = structs.replace(request, token=preview.token)
    is_disputed = any(row.disputed for row in preview.files) and not request.overwrite_all
    if at_once or not (preview.acts or is_disputed):
        yield from _carry_out(app, request)
        return
    checkpoints.offered[session] = request
    if preview.acts:
        yield Text("checkpoints.chat_confirm")
    if any(row.in_doubt and row.action != "keep" for row in preview.files):
        yield Text("checkpoints.chat_keep")
    if is_disputed:
        yield Text("checkpoints.chat_overwrite")


def _carry_out(app: App, request: Request) -> Iterator[Text]:
    done = app.checkpoints.undo(request)
    yield from wording.outcome_lines(done)
    if done.undo:
        yield Text("checkpoints.chat_way_back", call=done.undo)


def _parsed(session: str, typed: str) -> tuple[Request, bool]:
    """The words of `reins undo`, with or without their dashes. Also gives whether `--yes` is among them."""
    words = ["".join(groups) for groups in _WORD.findall(typed)]
    choice, at_once, overwrite, keep = Choice(), False, False, list[str]()
    while words:
        word = words.pop(0)
        match word.lower().removeprefix("--"), words[:1]:
            case "turn", [number] if re.fullmatch(r"[0-9]{1,9}", number):
                choice = structs.replace(choice, what="turn", turn=int(words.pop(0)))
            case "call", [_]:
                choice = structs.replace(choice, what="call", call=words.pop(0))
            case "path", [_]:
                choice = structs.replace(choice, paths=(*choice.paths, words.pop(0)))
            case "keep", [_]:
                keep.append(words.pop(0))
            case "all", _:
                choice = structs.replace(choice, what="all")
            case "redo", _:
                choice = structs.replace(choice, what="undo")
            case "others", _:
                choice = structs.replace(choice, what="others")
            case "overwrite", _:
                overwrite = True
            case "yes", _:
                at_once = True
            case _:
                raise BadInput("checkpoints.chat_usage", word=word)
    return Request(session, choice, overwrite_all=overwrite, keep=tuple(keep)), at_once
