"""What the record of changes says for `reins status` and the Reins page. Nothing here looks at a workspace."""

import os
from collections.abc import Collection, Sequence

from dsh_reins.attention import Action, Item
from dsh_reins.checkpoints import states
from dsh_reins.checkpoints.history import History, grouped, turn_of
from dsh_reins.checkpoints.journal import Journal, Step
from dsh_reins.checkpoints.listing import files_of
from dsh_reins.checkpoints.tables import SCHEMA
from dsh_reins.dsh.host import Link, publish
from dsh_reins.lineage import Lineage
from dsh_reins.locale import Text
from dsh_reins.store import Store

MARKED, SEEN = 1, 2
"""The values of a change's `lost`, before and after the user has dismissed it."""
_NAMED = 3


def names(paths: Sequence[str]) -> Text:
    first = Text("base.plain", text=", ".join(paths[:_NAMED]))
    return Text("checkpoints.and_more", first=first, count=len(paths) - _NAMED) if paths[_NAMED:] else first


class Overview:
    def __init__(self, store: Store, lineage: Lineage, link: Link) -> None:
        self._store, self._lineage, self._link = store, lineage, link
        self._journal = Journal(store)

    def attention(self) -> list[Item]:
        """One item for each turn that took away files of the user's, until they are back or the user dismisses it."""
        return list(map(self._item, grouped(self._with_losses(), turn_of)))

    def dismiss(self, sessions: Sequence[str], turn: int | None = None) -> None:
        for step in self._with_losses():
            if step.session in sessions and turn in (None, step.about.turn):
                self._journal.mark("lost", SEEN, [change.id for change in self._journal.changes(step.id, "lost")])
        publish(self._link, "attention")

    def files_changed(self, sessions: Sequence[str]) -> dict[str, int]:
        """How many files the chain of each of these top-level sessions has changed, and not had taken back."""
        return {session: self._count_files(self._lineage.chain(session)) for session in sessions}

    def in_force(self, session: str, calls: Collection[str]) -> set[tuple[int, str, str]]:
        """The turn, the call and the absolute path of each change by those calls that has not been taken back."""
        history = History(self._store, self._lineage.chain(session))
        return {
            (
                step.about.turn,
                step.about.call,
                os.fsdecode(os.path.normpath(os.path.join(history.folders[step.folder].root, change.path))),
            )
            for step in history.steps.values()
            if step.session == session and step.about.call in calls
            for change in history.changes(step)
            if not history.is_undone(change)
        }

    def has_steps(self, session: str) -> bool:
        return bool(self._journal.steps("session = ? LIMIT 1", (session,)))

    def latest_session(self, place: str) -> str:
        """Of the chain that last changed files in the folder that holds this place, or else anywhere. Empty if none."""
        sql = (
            "SELECT root, session, max(steps.id) AS latest FROM steps JOIN folders ON folder = folders.id"
            " WHERE session != '' AND EXISTS (SELECT 1 FROM changes WHERE step = steps.id) "
            "GROUP BY folder ORDER BY latest DESC"
        )
        rows = [(os.fsdecode(root), session) for root, session, _ in self._store.read(SCHEMA, sql)]
        whole = (row for row in rows if not row[0].endswith(states.ONLY_GIT))
        here = [row for row in whole if states.relative(row[0], place) is not None]
        return next((self._lineage.current(session) for _, session in here or rows), "")

    def _count_files(self, sessions: Sequence[str]) -> int:
        history = History(self._store, sessions)
        calls = (step for step in history.steps.values() if step.about.kind == "call")
        files = (file for step in calls for file in files_of(history, step, history.changes(step)))
        return len({file.path for file in files if not file.undone})

    def _with_losses(self) -> list[Step]:
        waiting = f"SELECT step FROM changes INDEXED BY changes_lost WHERE lost AND lost = {MARKED} AND NOT undo"
        return self._journal.steps(f"id IN ({waiting}) ORDER BY id")

    def _item(self, steps: Sequence[Step]) -> Item:
        session, turn = turn_of(steps[0])
        changes = (each for step in steps for each in self._journal.changes(step.id, f"lost = {MARKED} AND NOT undo"))
        lost = {states.shown(states.repository_of(each.path) or each.path): each.was_kept for each in changes}
        params: dict[str, object] = {"session": session, "turn": turn}
        restore = Action(
            Text("checkpoints.restore"), "checkpoints.restore", params, f"undo {session} --turn {turn} --lost"
        )
        dismiss = Action(
            Text("checkpoints.dismiss"),
            "checkpoints.dismiss",
            params,
            f"changes {session} --turn {turn} --dismiss --yes",
        )
        can_restore = any(lost.values())
        return Item(
            id=f"checkpoints:{session}:{turn}",
            kind="changes",
            session=self._lineage.current(session),
            time=steps[-1].ended,
            text=Text(f"checkpoints.{'lost' if can_restore else 'lost_for_good'}", turn=turn, paths=names(list(lost))),
            actions=(restore, dismiss) if can_restore else (dismiss,),
        )
