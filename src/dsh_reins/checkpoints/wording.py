"""Changes and previews as lines of text, for the terminal and for chat."""

from collections.abc import Iterator

from dsh_reins.checkpoints.listing import ChangedFile, ChangingTurn, Listing
from dsh_reins.checkpoints.overview import names
from dsh_reins.checkpoints.preview import Preview
from dsh_reins.locale import Text

_BLANK = Text("base.plain", text="")


def listing_lines(listing: Listing) -> Iterator[Text]:
    yield Text(
        "checkpoints.heading" if listing.turns else "checkpoints.none", session=listing.session, folder=listing.folder
    )
    is_chain = any(turn.generation > 1 for turn in listing.turns)
    for turn in listing.turns:
        yield _BLANK
        yield _heading(turn, is_chain)
        for call in turn.calls:
            if turn.kind == "call":
                yield Text("checkpoints.call", call=call.call, tool=call.tool, action=" ".join(call.action.split()))
            yield from map(file_line, call.files)
            if call.more:
                yield Text("checkpoints.more", count=call.more)
            if any(file.in_doubt for file in call.files):
                yield Text("checkpoints.call_in_doubt")
    if listing.others or listing.not_kept:
        yield _BLANK
    for key, by_session in (("by_you", False), ("by_others", True)):
        if paths := [other.path for other in listing.others if bool(other.session) == by_session]:
            yield Text(f"checkpoints.{key}", paths=names(paths))
            if not by_session:
                yield Text("checkpoints.undo_others", session=listing.session)
    for gap in listing.not_kept:
        yield Text("checkpoints.gap", path=gap.path, why=Text(f"checkpoints.gap_{gap.why}"))


def _heading(turn: ChangingTurn, is_chain: bool) -> Text:
    if turn.kind != "call":
        return Text(f"checkpoints.heading_{turn.kind}", call=turn.calls[0].call)
    key = "checkpoints.heading_generation" if is_chain else "checkpoints.heading_turn"
    return Text(key, turn=turn.turn, request=turn.request, session=turn.session)


def file_line(file: ChangedFile) -> Text:
    line = Text(f"checkpoints.file_{file.kind}", path=file.path + "/" * (file.type == "folder"))
    marks = {
        "undone": file.undone,
        "lost": file.lost and not file.undone,
        "not_kept": not file.restorable,
        file.by: file.by != "call",
    }
    for mark in filter(marks.__getitem__, marks):
        line = Text("checkpoints.marked", line=line, mark=Text(f"checkpoints.mark_{mark}"))
    return line


def preview_lines(preview: Preview, most: int) -> Iterator[Text]:
    if not preview.files:
        yield Text("checkpoints.nothing")
        return
    yield Text("checkpoints.will", subject=preview.subject, folder=preview.folder)
    for row in preview.files[:most]:
        line = Text(f"checkpoints.do_{row.action}", path=row.path)
        yield Text("checkpoints.marked", line=line, mark=row.why) if row.why else line
    if preview.files[most:]:
        yield Text("checkpoints.more", count=len(preview.files) - most)
    yield from preview.warnings


def outcome_lines(done: Preview) -> Iterator[Text]:
    for row in done.files:
        if row.failed:
            yield Text("checkpoints.failure", path=row.path, why=row.why)
    if done.acts:
        yield Text("checkpoints.done", count=sum(row.action != "keep" for row in done.files))
