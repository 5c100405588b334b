"""Whether checkpoints can keep everything, and what they leave out."""

import os

from dsh_reins.checkpoints import limits, states
from dsh_reins.checkpoints.folders import Folders
from dsh_reins.checkpoints.index import Index, kept_folders
from dsh_reins.checkpoints.limits import MB
from dsh_reins.checkpoints.overview import names
from dsh_reins.health import Check
from dsh_reins.locale import Text

_LOW_ROOM = 100 * MB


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
