"""What the sandbox and the checkpoints tell review about one call."""

from collections.abc import Callable
from typing import NamedTuple


class FileFacts(NamedTuple):
    """Of a folder, each is true only if it is true of everything in it."""

    made_by_agent: bool = False
    restorable: bool = False


class Protection(NamedTuple):
    """Each answer may cost a look at the disk, so ask only when the verdict depends on it."""

    is_contained: Callable[[], bool] = lambda: False
    """The tight sandbox holds the call, and a checkpoint covers all that it can write."""
    file_facts: Callable[[str], FileFacts] = lambda path: FileFacts()


UNPROTECTED = Protection()
