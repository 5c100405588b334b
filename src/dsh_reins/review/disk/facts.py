"""Single questions to the disk, for reading a call and for the survey."""

import glob
import os
import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

from dsh_reins import secret
from dsh_reins.redact import holds_secret
from dsh_reins.review import names, paths
from dsh_reins.review.disk import git, search_path
from dsh_reins.review.disk.agent_files import AgentFiles
from dsh_reins.review.disk.git import Changes
from dsh_reins.review.values import UNKNOWN, has_wildcard, unmarked

MAX_TEXT = 256 << 10
MAX_MATCHES = 2000
BINARY = "\0"
_MAX_SCANNED = 1000
_MAX_QUESTIONS = 4
"""About more paths than these in one call, git is asked once for the whole repository."""
_EXECUTABLE = (b"\x7fELF", b"MZ\x90", b"MZx", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_NAMES_A_PROGRAM = re.compile(
    r"^\s*(?:\[[^\]\n]*\]\s*)?(?:fsmonitor|sshcommand|textconv|external|command|driver|program|askpass|gitproxy|pager"
    r"|uploadpack|(?:clean|smudge|process)(?!\s*=\s*git-lfs [\w %-]*$))\s*=|^\s*\[include|helper\s*=\s*\"?!|ext::",
    re.IGNORECASE | re.MULTILINE,
)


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

    def text(self, path: str) -> str | None:
        """None for a missing file, BINARY for a compiled program, UNKNOWN for one too large or unreadable."""
        return None

    def secrets(self, folder: str) -> list[str]:
        """The secret files in and below a folder, among the entries nearest to it."""
        return []

    def original_lines(self) -> dict[str, frozenset[int]]:
        """The tests and build files that earlier calls wrote, each with the lines that it had before."""
        return {}

    def changes(self, path: str) -> Changes | None:
        """What git would not bring back at or below `path`. None when git cannot say."""
        return None

    def was_written(self, path: str) -> bool:
        """Whether an earlier call was seen to write this file."""
        return False

    def is_known(self, path: str, *, as_output: bool) -> bool:
        """Whether the agent has read or written a file as it is now or, with `as_output`, has only generated it."""
        return False

    def holds_key(self, path: str) -> bool:
        """Whether a file of settings has a credential in it."""
        return False

    def git_settings(self, folder: str) -> list[str]:
        """The files with the settings of the repository that a folder is in."""
        return []

    def is_fresh(self, path: str) -> bool:
        """Whether the agent may have written this file."""
        return False

    def git_runs_code(self, folder: str, *, hooks: bool) -> bool:
        return False

    def shadow(self, program: str) -> str | None:
        """The file in the workspace that the PATH would run under this name, as with an active virtual environment."""
        return None


class Disk(Facts):
    """The facts for one call."""

    live = True

    def __init__(self, workspace: str, agent_files: AgentFiles) -> None:
        self._workspace = workspace
        self._agent_files = agent_files
        self._changes: dict[str, Changes | None] = {}
        self._real: dict[str, str] = {}

    def real(self, path: str) -> str:
        if path not in self._real:
            self._real[path] = self._resolve(path)
        return self._real[path]

    def _resolve(self, path: str) -> str:
        if path.startswith(("//", "/dev/")) or paths.is_windows(path) != (os.name == "nt"):
            return paths.collapse(path)  # Looking at a network share would already log in to it.
        if path.startswith(("/proc/self/", "/proc/thread-self/")):  # That would be our process, not the command's.
            return UNKNOWN if re.search(r"/(?:cwd|root|fd)\b", path) else paths.collapse(path)
        try:
            return paths.normal(os.path.realpath(path))
        except (OSError, ValueError):
            return UNKNOWN

    def matches(self, pattern: str) -> list[str]:
        if "**" in pattern or pattern.startswith("//") or pattern.count("*/") > 2:
            return []
        matching = glob.iglob(pattern, include_hidden=os.name == "nt")  # There `*` takes in dot files.
        found = [paths.normal(match) for match in islice(matching, MAX_MATCHES + 1)]
        return [UNKNOWN] if len(found) > MAX_MATCHES else found

    def exists(self, path: str) -> bool:
        return not path.startswith("//") and os.path.lexists(path)

    def is_folder(self, path: str) -> bool:
        return not path.startswith("//") and os.path.isdir(path)

    def text(self, path: str) -> str | None:
        if path.startswith("//") or not os.path.isfile(path):  # Opening a pipe would wait for ever.
            return None
        try:
            with open(path, "rb") as file:
                data = file.read(MAX_TEXT + 1)
            if data.startswith(_EXECUTABLE) and b"\0" in data[:16]:
                return BINARY
            if len(data) > MAX_TEXT or b"\0" in data:
                return UNKNOWN
            return unmarked(data.decode("utf-8-sig", "replace")).replace("\r\n", "\n")
        except OSError:
            return UNKNOWN

    def secrets(self, folder: str) -> list[str]:
        found: list[str] = []
        waiting, left = [] if folder.startswith("//") or has_wildcard(folder) else [folder], _MAX_SCANNED
        for each in waiting:  # It grows as we go.
            with suppress(OSError, ValueError), os.scandir(each) as entries:
                for entry in islice(entries, _MAX_SCANNED):
                    left -= 1
                    if not entry.is_dir(follow_symlinks=False):
                        found += filter(self._is_secret, [f"{each}/{entry.name}"])
                    elif entry.name == ".git":
                        found += filter(self._is_secret, [f"{each}/.git/config"])
                    elif not names.is_build_output(entry.name):
                        waiting.append(f"{each}/{entry.name}")
            if left <= 0:
                break
        return found

    def _is_secret(self, path: str) -> bool:
        return names.is_secret(path) or (secret.may_hold_key(path) and self.holds_key(path))

    def holds_key(self, path: str) -> bool:
        return holds_secret(self.text(path) or "")

    def is_known(self, path: str, *, as_output: bool) -> bool:
        until, is_output = self._agent_files.last_use(path)
        try:
            return (is_output or not as_output) and os.path.getmtime(path) < until
        except OSError:
            return False

    def original_lines(self) -> dict[str, frozenset[int]]:
        return self._agent_files.original_lines()

    def changes(self, path: str) -> Changes | None:
        if not (top := self._top(path)):
            return None
        asked = path if path in self._changes or len(self._changes) < _MAX_QUESTIONS else top
        if asked not in self._changes:
            found = self._changes[asked] = git.status(self._workspace, top, asked)
            if found is not None:  # Git was told not to look inside submodules, so they count as changed.
                listed = re.findall(r"(?m)^\s*path\s*=\s*(.+)", self.text(f"{top}/.gitmodules") or "")
                modules = (paths.normal(each.strip('" '), top) for each in listed)
                found += [(" M", each) for each in modules if paths.inside(each.lower(), asked.lower())]
        if (found := self._changes[asked]) is None or asked == path:
            return found
        low = path.lower()  # Git reports an ignored folder as a whole.
        return [each for each in found if paths.inside(each[1].lower(), low) or paths.inside(low, each[1].lower())]

    def was_written(self, path: str) -> bool:
        return path in self._agent_files

    def is_fresh(self, path: str) -> bool:
        return path in self._agent_files or self.changes(path) != []

    def git_runs_code(self, folder: str, *, hooks: bool) -> bool:
        top = self._top(folder)
        if top != folder and self.exists(f"{folder}/HEAD"):
            return True  # A bare repository, whose settings any workspace write could have made.
        if not top:
            return False
        files = self.git_settings(top)
        settings = "".join(self.text(file) or "" for file in files)
        if UNKNOWN in settings or _NAMES_A_PROGRAM.search(settings):
            return True
        installed = (hook.suffix != ".sample" for hook in Path(files[0]).with_name("hooks").glob("*"))
        return hooks and ("hookspath" in settings.lower() or any(installed))

    def git_settings(self, folder: str) -> list[str]:
        if not (top := self._top(folder)):
            return []
        own = f"{top}/.git"
        if link := self.text(own):
            own = paths.normal(link.removeprefix("gitdir:").strip(), top)
        common = paths.normal((self.text(f"{own}/commondir") or ".").strip(), own)
        return [f"{common}/config", f"{own}/config.worktree"]

    def shadow(self, program: str) -> str | None:
        return search_path.in_workspace(program, self._workspace)

    def _top(self, path: str) -> str | None:
        while not self.exists(f"{path}/.git"):
            if (above := paths.parent(path)) == path:
                return None
            path = above
        return path
