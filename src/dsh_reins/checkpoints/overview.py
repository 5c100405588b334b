"""The checkpoints' part of `reins status`, `reins doctor` and the Reins page. Nothing here looks at a workspace."""

import os
from collections.abc import Callable, Iterator, Sequence

from dsh_reins.attention import Action, Item
from dsh_reins.checkpoints import limits, states
from dsh_reins.checkpoints.folders import Folders
from dsh_reins.checkpoints.history import History, grouped, turn_of
from dsh_reins.checkpoints.index import Index, kept_folders
from dsh_reins.checkpoints.journal import Step
from dsh_reins.checkpoints.limits import MB
from dsh_reins.checkpoints.listing import files_of
from dsh_reins.checkpoints.tables import SCHEMA
from dsh_reins.health import Check
from dsh_reins.locale import Text

MARKED, SEEN = 1, 2
"""The values of a change's `lost`, before and after the user has dismissed it."""
_NAMED = 3
_LOW_ROOM = 100 * MB


def names(paths: Sequence[str]) -> Text:
    first = Text("base.plain", text=", ".join(paths[:_NAMED]))
    return Text("checkpoints.and_more", first=first, count=len(paths) - _NAMED) if paths[_NAMED:] else first


def _with_losses(folders: Folders) -> list[Step]:
    waiting = f"SELECT step FROM changes INDEXED BY changes_lost WHERE lost AND lost = {MARKED} AND NOT undo"
    return folders.journal.steps(f"id IN ({waiting}) ORDER BY id")


def attention(folders: Folders, latest: Callable[[str], str]) -> Iterator[Item]:
    """One item for each turn that took away files of the user's, until they are back or the user dismisses it."""
    for steps in grouped(_with_losses(folders), turn_of):
        session, turn = turn_of(steps[0])
        changes = (each for step in steps for each in folders.journal.changes(step.id, f"lost = {MARKED} AND NOT undo"))
        lost = {states.shown(states.repository_of(each.path) or each.path): each.was_kept for each in changes}
        params: dict[str, object] = {"session": session, "turn": turn}
        restore = Action(
            Text("checkpoints.restore"), "checkpoints.restore", params, f"undo {session} --turn {turn} --lost"
        )
        dismiss = Action(
            Text("checkpoints.dismiss"), "checkpoints.dismiss", params, f"changes {session} --dismiss --yes"
        )
        can_restore = any(lost.values())
        yield Item(
            id=f"checkpoints:{session}:{turn}",
            kind="changes",
            session=latest(session),
            time=steps[-1].ended,
            text=Text(f"checkpoints.{'lost' if can_restore else 'lost_for_good'}", turn=turn, paths=names(list(lost))),
            actions=(restore, dismiss) if can_restore else (dismiss,),
        )


def dismiss(folders: Folders, sessions: Sequence[str], turn: int | None) -> None:
    for step in _with_losses(folders):
        if step.session in sessions and turn in (None, step.about.turn):
            folders.journal.mark("lost", SEEN, [change.id for change in folders.journal.changes(step.id, "lost")])


def files_changed(folders: Folders, sessions: Sequence[str]) -> int:
    history = History(folders, sessions)
    calls = (step for step in history.steps.values() if step.about.kind == "call")
    return len(
        {file.path for step in calls for file in files_of(history, step, history.changes(step)) if not file.undone}
    )


def latest_session(folders: Folders, place: str) -> str | None:
    """The session that last changed files in the folder that holds this place, or failing that anywhere."""
    sql = (
        "SELECT root, session, max(steps.id) AS latest FROM steps JOIN folders ON folder = folders.id"
        " WHERE session != '' AND EXISTS (SELECT 1 FROM changes WHERE step = steps.id) "
        "GROUP BY folder ORDER BY latest DESC"
    )
    rows = [(os.fsdecode(root), session) for root, session, _ in folders.store.read(SCHEMA, sql)]
    here = [row for row in rows if not row[0].endswith(states.ONLY_GIT) and states.relative(row[0], place) is not None]
    return next((str(session) for _, session in here or rows), None)


def health(folders: Folders) -> Check:
    settings, title, vault = folders.settings(), Text("checkpoints.title"), folders.vault
    kept = kept_folders(folders.store)
    if kept and limits.room(vault, settings) < min(_LOW_ROOM, settings.store_mb * MB // 20):
        return Check(
            "checkpoints", title, "warn", Text("checkpoints.full", path=vault.folder), Text("checkpoints.raise")
        )
    for each in kept[-1:]:
        if gaps := not_kept(folders, each.root):
            return Check("checkpoints", title, "warn", gaps, Text("checkpoints.raise"))
    size = round(vault.size() / MB)
    return Check(
        "checkpoints", title, "ok", Text("checkpoints.healthy", count=len(kept), size=size, days=settings.days)
    )


def not_kept(folders: Folders, root: bytes) -> Text | None:
    for kept in kept_folders(folders.store, "root = ?", (root,))[-1:]:
        if kept.crowded:
            return Text("checkpoints.crowded", folder=os.fsdecode(root), limit=folders.settings().workspace_files)
        if gaps := Index(folders.store, kept.id).noted("gap"):
            return Text("checkpoints.gaps", folder=os.fsdecode(root), paths=names(list(map(states.shown, gaps))))
    return None
