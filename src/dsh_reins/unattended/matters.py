"""Raising a matter for the user, and the items and buttons that it is shown as."""

import time
from collections.abc import Iterator

from msgspec import structs

from dsh_reins.attention import Action, Item, Kind
from dsh_reins.dsh.host import Link, publish
from dsh_reins.locale import Text
from dsh_reins.unattended.notices import Notices
from dsh_reins.unattended.records import Matter, Records, Run, matter_id


class Matters:
    def __init__(self, records: Records, notices: Notices, link: Link) -> None:
        self._records = records
        self._notices = notices
        self._link = link

    def open(self, run: Run, matter: Matter, *, notify: bool = True) -> None:
        """A run stops for one reason at a time, so a new reason replaces the last."""
        if matter.resumable:
            self.close_stops(run.chain)
        self._records.save(matter)
        self.changed()
        if notify:
            self._notices.send(matter.id, run.session, run.title, matter.text)

    def close(self, id: str) -> None:
        if self._records.close(id):
            self.changed()

    def stop_of(self, chain: str) -> Matter | None:
        return next((matter for matter in self._records.matters_of(chain) if matter.resumable), None)

    def close_stops(self, chain: str) -> None:
        if stop := self.stop_of(chain):
            self.close(stop.id)

    def changed(self) -> None:
        publish(self._link, "attention")

    def recover(self) -> None:
        """Record each run that was cut short by the end of its DSH."""
        orphans = [run.chain for run in self._records.active_runs() if run.is_orphaned]
        for chain in orphans:
            with self._records.editing(chain) as run:
                if run.is_orphaned:  # Another process may have been quicker.
                    self.interrupt(run, notify=True)

    def interrupt(self, run: Run, *, notify: bool) -> None:
        run.dsh, run.state = 0, "interrupted"
        for matter in self._records.matters_of(run.chain):
            if matter.is_waiting:
                self.stop_waiting(matter)
        if run.in_reins_mode:
            self.open(run, interruption(run), notify=notify)

    def stop_waiting(self, matter: Matter) -> None:
        """A question stays for a late answer, if it can take one."""
        if not matter.questions:
            return self.close(matter.id)
        matter.is_waiting = False
        self._records.save(matter)
        return self.changed()

    def current(self) -> Iterator[Matter]:
        """Newest first. It writes nothing: from inside a sandbox, every DSH looks as if it had gone."""
        orphans = {run.chain: run for run in self._records.active_runs() if run.is_orphaned}
        yield from (interruption(run) for run in orphans.values() if run.in_reins_mode)
        for matter in self._records.matters():
            if not (matter.is_waiting and matter.chain in orphans):
                yield matter
            elif matter.questions:
                yield structs.replace(matter, is_waiting=False)


def new_matter(run: Run, kind: Kind, text: Text, *, resumable: bool) -> Matter:
    now = time.time()
    id = matter_id(run.chain, kind, now)
    return Matter(id=id, chain=run.chain, kind=kind, time=now, words=text.both(), resumable=resumable)


def interruption(run: Run) -> Matter:
    id, words = matter_id(run.chain, run.touched), Text("unattended.interrupted").both()
    return Matter(id=id, chain=run.chain, kind="interrupted", time=run.touched, words=words, resumable=True)


def item_of(matter: Matter, session: str) -> Item:
    text = matter.text
    if matter.questions and not matter.is_waiting:
        text = Text("unattended.still_open", question=text)
    return Item(
        id=matter.id, kind=matter.kind, session=session, time=matter.time, text=text, actions=tuple(_actions(matter))
    )


def _actions(matter: Matter) -> Iterator[Action]:
    this: dict[str, object] = {"id": matter.id}
    if matter.dismissed:
        yield Action(Text("unattended.restore"), "unattended.restore", this, f"status restore {matter.id}")
        return
    if matter.resumable:
        label = Text("unattended.extend" if matter.kind == "limit" else "unattended.resume")
        yield Action(label, "unattended.resume", this)
    if not matter.is_waiting:
        yield Action(Text("unattended.dismiss"), "unattended.dismiss", this, f"status dismiss {matter.id}")
