"""What the sandbox and the checkpoints tell review about one call."""

from collections.abc import Callable
from typing import NamedTuple


class FileFacts(NamedTuple):
    """Of a folder, each is true only if it is true of everything in it."""

    made_by_agent: bool = False
    """An agent's call created it, and nobody else has changed it since."""
    restorable: bool = False
    changed_by_agent: bool = False
    """Its present state comes from an agent's call, whoever made it."""
    users_version: str = ""
    """For a file that the agent changed and did not make, git's id of the last content that was not the agent's."""


class Protection(NamedTuple):
    """Each answer may cost a look at the disk, so ask only when the verdict depends on it."""

    is_contained: Callable[[], bool] = lambda: False
    """The tight sandbox holds the call, and a checkpoint covers all that it can write."""
    file_facts: Callable[[str], FileFacts] = lambda path: FileFacts()
    is_tight: Callable[[], bool] = lambda: False
    """The tight sandbox holds the call, so it has only the credentials that its verdict names."""
    writable_folders: tuple[str, ...] = ()
    """The user's folders that count as part of the workspace."""
    host_path: Callable[[str], str] = lambda path: path
    """Where a path that the call names is on disk. Only one in the session's own /tmp is elsewhere."""


UNPROTECTED = Protection()
CONTAINED = Protection(is_contained=lambda: True, is_tight=lambda: True)
"""For a dry run."""
