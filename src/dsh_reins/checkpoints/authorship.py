"""Whose a file is: the facts that review asks for, and a file's last state that was not the agent's."""

import hashlib
import os
from contextlib import suppress

from dsh_reins.checkpoints import states
from dsh_reins.checkpoints.folder import Folder
from dsh_reins.checkpoints.folders import Folders
from dsh_reins.checkpoints.states import State, ancestors
from dsh_reins.errors import Refused
from dsh_reins.protection import FileFacts

_LARGEST_IN_GIT = 50 << 20


def facts(folders: Folders, folder: Folder, path: bytes, chain: str) -> FileFacts:
    """Under the folder's lock, just after a checkpoint that took in the path."""
    state = folder.index.state(path)
    if any((above := folder.index.state(each)) and above.left_out for each in ancestors(path)):
        return FileFacts()
    if not state and os.path.lexists(folder.place(path)):
        return FileFacts()
    is_made, is_kept = bool(state and state.maker == chain), not (state and state.left_out)
    if states.is_folder(state):
        is_kept = not any(states.is_within(hidden, path) for hidden in folder.hidden)
        for _, inner in folder.index.below(path):
            is_made, is_kept = is_made and inner.maker == chain, is_kept and not inner.left_out
            if not is_made and not is_kept:
                break
        return FileFacts(made_by_agent=is_made, restorable=is_kept, changed_by_agent=is_made)
    is_changed, users = before_the_agent(folders, folder, path, chain)
    return FileFacts(
        made_by_agent=is_made,
        # A pattern, or a name known only at run time, is no path that we could vouch for.
        restorable=is_kept and bool(state or not any(sign in os.fsdecode(path) for sign in "*?[…")),
        changed_by_agent=is_changed or is_made,
        users_version=next(iter(git_ids(folders, folder, users)), "") if is_changed else "",
    )


def before_the_agent(folders: Folders, folder: Folder, path: bytes, chain: str) -> tuple[bool, State | None]:
    """Whether the chain's agent made the path's latest change, and the state before its unbroken run of changes."""
    is_changed, state = False, folder.index.state(path)
    for about, change in folders.journal.latest_to(folder.kept.id, path):
        if about.kind != "call" or about.chain != chain or change.blame == "unknown":
            break
        if not states.same(change.after, state):
            break
        is_changed, state = True, change.before
    return is_changed, state


def git_ids(folders: Folders, folder: Folder, state: State | None) -> list[str]:
    """Git's name for the content, and the one that it has where git converts line ends."""
    with suppress(Refused):
        if state and state.kind == "file" and not state.left_out and state.size <= _LARGEST_IN_GIT:
            data = b"".join(folders.vault.get(folder.key, piece) for piece in state.pieces)
            forms = dict.fromkeys((data, data.replace(b"\r\n", b"\n")))
            return [hashlib.sha1(b"blob %d\0%b" % (len(form), form)).hexdigest() for form in forms]
    return []
