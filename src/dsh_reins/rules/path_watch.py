"""Noticing that a path has changed although a rule protects it. The user and the agent both hear of each change."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence

from cachetools import LRUCache

from dsh_reins.call_steps import Amendment, ChangedFiles, Cleared, Preparation
from dsh_reins.dsh.calls import Call
from dsh_reins.rules.breaches import Breach, Breaches, breach_of
from dsh_reins.rules.enforcing import broken_by, guards_paths
from dsh_reins.rules.rule import Book

_TOLD = "The user has been told. Make no further change there, and mention it in your reply."


class PathWatch:
    def __init__(self, breaches: Breaches, changed_by: Callable[[Call], Sequence[ChangedFiles]]) -> None:
        self._breaches, self._changed_by = breaches, changed_by
        self._settled: LRUCache[int, set[str]] = LRUCache(1024)
        """For each call, the files that it named when it was approved, and those that have been reported."""
        self._lock = threading.Lock()

    def before(self, cleared: Cleared, book: Book) -> Preparation:
        if not guards_paths(book):
            return Preparation()
        named = (effect.target for effect in cleared.effects if effect.does("write") and cleared.approved)
        with self._lock:
            self._settled[cleared.call.ticket] = set(map(os.path.normpath, named))
        return Preparation(wants="ending")

    def after(self, call: Call, book: Book) -> Amendment:
        notes = (
            f"That call changed {breach.shown}, against this standing rule: {rule}\n{_TOLD}"
            if breach.is_certain
            else f"{breach.shown} changed while that call ran, against this standing rule: {rule}\n{_TOLD}"
            for files in self._changed_by(call)
            for rule, breach in self._report(files, book)
        )
        return Amendment(tuple(notes))

    def after_job(self, job: ChangedFiles, book: Book) -> list[str]:
        return [
            f"{breach.shown} changed while your background job ran, against this standing rule: {rule}\n"
            f"If the job did that and still runs, stop it. {_TOLD}"
            for rule, breach in self._report(job, book)
        ]

    def _report(self, files: ChangedFiles, book: Book) -> Iterator[tuple[str, Breach]]:
        """Each breach with its rule as the user typed it."""
        with self._lock:
            settled = self._settled.setdefault(files.call.ticket, set())
        changed = [path for path in files.paths if os.path.normpath(path) not in settled]
        for rule, broken in broken_by(book, changed, files.call.workspace):
            settled.update(map(os.path.normpath, broken))
            breach = breach_of(files.call, files.turn, rule.text, broken, is_certain=files.is_certain)
            self._breaches.add(breach)
            yield rule.text, breach
