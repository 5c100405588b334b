"""Dropping old changes, and the content that only they held. Each folder is pruned under its own lock."""

import time

from dsh_reins.checkpoints import states
from dsh_reins.checkpoints.folders import Folders
from dsh_reins.checkpoints.index import Index, Kept, kept_folders
from dsh_reins.checkpoints.limits import MB
from dsh_reins.checkpoints.tables import SCHEMA
from dsh_reins.errors import Refused

DAY = 24 * 3600
_ALWAYS_KEPT_SECONDS = 3600
"""Rather than drop what is this recent, new files are left out and the user is told."""


def prune(folders: Folders) -> None:
    """By age once a day. While the store is nearly full, that age is halved again and again."""
    settings, now = folders.configured(), time.time()
    age = float(settings.days * DAY)
    nearly_full = max(settings.store_mb - settings.file_mb, settings.store_mb / 2) * MB
    due = kept_folders(folders.store, "pruned < ?", (now - DAY,))
    for kept in due:
        _prune(folders, kept, now - age)
    while age > _ALWAYS_KEPT_SECONDS and folders.vault.size() > nearly_full:
        age = max(age / 2, _ALWAYS_KEPT_SECONDS)
        old = "used < ?1 OR EXISTS (SELECT 1 FROM steps WHERE folder = folders.id AND began < ?1 AND ended < ?1)"
        for kept in kept_folders(folders.store, old, (now - age,)):
            _prune(folders, kept, now - age)
    if due:
        with folders.store.write(SCHEMA) as db:
            db.execute("DELETE FROM turns WHERE began < ?", (now - settings.days * DAY,))
            db.execute("DELETE FROM news WHERE time < ?", (now - settings.days * DAY,))
        folders.owners.tidy()


def _prune(folders: Folders, kept: Kept, before: float) -> None:
    """Rows go before their content, and the folder's own row last, so the next pruning finishes one that is killed."""
    folder = folders.at(kept.root)
    try:
        with folder.exclusive(time.monotonic()):
            live = [step.id for step in folders.journal.open_in(kept.id) if folder.is_live(step)]
            old = f"folder = ? AND ended < ? AND id NOT IN ({','.join(map(str, live))})"
            with folders.store.write(SCHEMA) as db:
                db.execute(f"DELETE FROM changes WHERE step IN (SELECT id FROM steps WHERE {old})", (kept.id, before))
                db.execute(f"DELETE FROM steps WHERE {old}", (kept.id, before))
                unused = "id = ?1 AND used < ?2 AND NOT EXISTS (SELECT 1 FROM steps WHERE folder = ?1)"
                # Without its key the folder is no longer found, so whoever comes next keeps it anew.
                db.execute(f"UPDATE folders SET key = 'dropped ' || id, pruned = 0 WHERE {unused}", (kept.id, before))
                if is_dropped := bool(kept_folders(folders.store, unused, (kept.id, before))):
                    db.execute("DELETE FROM files WHERE folder = ?", (kept.id,))
            folders.vault.keep_only(kept.holder, _needed(folders, kept.id))
            with folders.store.write(SCHEMA) as db:
                db.execute("UPDATE folders SET pruned = ? WHERE id = ?", (time.time(), kept.id))
                db.execute("DELETE FROM folders WHERE id = ? AND ?", (kept.id, is_dropped))
    except Refused as problem:
        if problem.code != "checkpoints.busy":
            raise


def _needed(folders: Folders, folder: int) -> set[bytes]:
    needed = {piece for _, state in Index(folders.store, folder).below(states.ROOT) for piece in state.pieces}
    for _, change in folders.journal.changes_since(folder, 0):
        needed.update(*(state.pieces for state in (change.before, change.after) if state))
    return needed
