"""The one way in which reading a call, and the survey, ask about the disk. `live.py` has the real answers."""

from collections.abc import Sequence

from dsh_reins.protection import FileFacts
from dsh_reins.review import paths
from dsh_reins.review.disk.agent_files import Stamp
from dsh_reins.review.disk.git import Change, Repository

MAX_TEXT = 256 << 10
BINARY = "\0"


class Facts:
    """No disk: every answer is "cannot tell". Batches and replays use this."""

    live = False

    def real(self, path: str) -> str:
        return paths.collapse(path)

    def matches(self, pattern: str) -> list[str]:
        return []

    def exists(self, path: str) -> bool:
        return False

    def is_folder(self, path: str) -> bool:
        return False

    def is_link(self, path: str) -> bool:
        return False

    def entries(self, folder: str) -> dict[str, bool]:
        """The names in a folder, each with whether it is a folder itself. A link is none."""
        return {}

    def stamp(self, path: str) -> Stamp | None:
        return None

    def text(self, path: str) -> str | None:
        """None for a missing file, BINARY for a compiled program, UNKNOWN for one too large or unreadable."""
        return None

    def archive_names(self, path: str) -> list[str]:
        """The first files in a zip or tar archive."""
        return []

    def secret_lines(self, path: str) -> str:
        """The lines with a real credential, of a file that the agent did not make."""
        return ""

    def history(self, path: str) -> FileFacts:
        """What the checkpoints know of a file or a folder."""
        return FileFacts()

    def repository(self, path: str) -> Repository | None:
        return None

    def original_lines(self) -> dict[str, frozenset[int]]:
        """The tests and build files that earlier calls wrote, each with the lines that it had before."""
        return {}

    def was_written(self, path: str) -> bool:
        """Whether an earlier call was seen to write this file."""
        return False

    def was_staged(self, path: str) -> bool:
        """Whether an earlier call was allowed to stage this file as it is now."""
        return False

    def is_seen(self, path: str) -> bool:
        """Whether the agent has read a file as it is now, or has read it and made its last change itself."""
        return False

    def is_own_output(self, path: str) -> bool:
        """Where no checkpoint can tell: whether a file is as the agent's redirect left it."""
        return False

    def is_fresh(self, path: str) -> bool:
        """Whether the agent may have written this file."""
        return False

    def shadow(self, program: str) -> str | None:
        """The file in the workspace that the PATH would run under this name, as with an active virtual environment."""
        return None

    def changes(self, path: str) -> list[Change] | None:
        """What `git status` reports at or below `path`. None with no repository, or no answer."""
        repository = self.repository(path)
        return repository.changes(path) if repository else None

    def files_in(self, folder: str, revision: str, wanted: Sequence[str]) -> list[str] | None:
        """Those of the paths that a revision has, in the repository around a folder. None when git cannot say."""
        repository = self.repository(folder)
        return repository.files_in(revision, wanted) if repository else None
