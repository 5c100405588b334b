"""What the disk says. This is the only part of the local rules that touches it."""

import glob
import os
import re
import shutil
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path

from dsh_reins.review.local import names, paths
from dsh_reins.review.local.lazy import regex
from dsh_reins.review.local.values import UNKNOWN, has_wildcard, unmarked
from dsh_reins.review.local.written import Written

MAX_TEXT = 256 << 10
MAX_MATCHES = 2000
BINARY = "\0"
_GIT_SECONDS = 5
_MAX_SCANNED = 1000
_EXECUTABLE = (b"\x7fELF", b"MZ\x90", b"MZx", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_NAMES_A_PROGRAM = regex(
    r"^\s*(?:\[[^\]\n]*\]\s*)?(?:fsmonitor|sshcommand|textconv|external|command|driver|program|askpass|gitproxy|pager"
    r"|uploadpack|(?:clean|smudge|process)(?!\s*=\s*git-lfs [\w %-]*$))\s*=|^\s*\[include|helper\s*=\s*\"?!|ext::",
    re.IGNORECASE | re.MULTILINE,
)

Changes = list[tuple[str, str]]
"""Git's two-letter state and the absolute path of each file that is not safely in a commit."""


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
        """The files in and below a folder that are named like secrets, among the entries nearest to it."""
        return []

    def loaded(self) -> dict[str, frozenset[int]]:
        """The tests and build files that earlier calls wrote, each with the lines that it had before."""
        return {}

    def changes(self, path: str) -> Changes | None:
        """What git would not bring back at or below `path`. None when git cannot say."""
        return None

    def was_written(self, path: str) -> bool:
        """Whether an earlier call was seen to write this file."""
        return False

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

    def __init__(self, workspace: str, written: Written) -> None:
        self._workspace = workspace
        self._written = written
        self._changes: dict[str, Changes | None] = {}

    def real(self, path: str) -> str:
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
                        found += filter(names.is_secret, [f"{each}/{entry.name}"])
                    elif entry.name != ".git" and not names.is_built(entry.name):
                        waiting.append(f"{each}/{entry.name}")
            if left <= 0:
                break
        return found

    def loaded(self) -> dict[str, frozenset[int]]:
        return self._written.loaded()

    def changes(self, path: str) -> Changes | None:
        if path not in self._changes:
            top, git = self._top(path), _search_path(os.environ.get("PATH", ""), self._workspace)[1]
            found = self._changes[path] = _status(git, top, path) if top and git else None
            if top and found is not None:  # Git was told not to look inside submodules, so they count as changed.
                listed = re.findall(r"(?m)^\s*path\s*=\s*(.+)", self.text(f"{top}/.gitmodules") or "")
                modules = (paths.normal(each.strip('" '), top) for each in listed)
                found += [(" M", each) for each in modules if paths.inside(each.lower(), path.lower())]
        return self._changes[path]

    def was_written(self, path: str) -> bool:
        return path in self._written

    def is_fresh(self, path: str) -> bool:
        return path in self._written or self.changes(path) != []

    def git_runs_code(self, folder: str, *, hooks: bool) -> bool:
        top = self._top(folder)
        if top != folder and self.exists(f"{folder}/HEAD"):
            return True  # A bare repository, whose settings any workspace write could have made.
        if not top:
            return False
        own = f"{top}/.git"
        if link := self.text(own):
            own = paths.normal(link.removeprefix("gitdir:").strip(), top)
        common = paths.normal((self.text(f"{own}/commondir") or ".").strip(), own)
        settings = (self.text(f"{common}/config") or "") + (self.text(f"{own}/config.worktree") or "")
        if UNKNOWN in settings or _NAMES_A_PROGRAM.search(settings):
            return True
        installed = (hook.suffix != ".sample" for hook in Path(common, "hooks").glob("*"))
        return hooks and ("hookspath" in settings.lower() or any(installed))

    def shadow(self, program: str) -> str | None:
        folders = _search_path(os.environ.get("PATH", ""), self._workspace)[0]
        found = folders and shutil.which(program, path=folders)
        return paths.normal(found) if found else None

    def _top(self, path: str) -> str | None:
        while not self.exists(f"{path}/.git"):
            if (above := paths.parent(path)) == path:
                return None
            path = above
        return path


@lru_cache(maxsize=64)
def _search_path(path: str, workspace: str) -> tuple[str, str | None]:
    """The part of the PATH that lies in the workspace, and the git that the rest of it offers."""
    folders = [folder for folder in path.split(os.pathsep) if os.path.isabs(folder)]
    own = [each for each in folders if paths.inside(paths.normal(os.path.realpath(each)).lower(), workspace.lower())]
    # With a folder in its name, `which` does not try the current folder first on Windows.
    gits = (
        shutil.which(os.path.join(each, "git.exe" if os.name == "nt" else "git")) for each in folders if each not in own
    )
    return os.pathsep.join(own), next(filter(None, gits), None)


def _status(git: str, top: str, path: str) -> Changes | None:
    # We run outside the sandbox, in a repository that the agent can write, so git must start no other program.
    filters = _git(git, top, "config", "--null", "--name-only", "--get-regexp", r"^filter\.")
    if filters is None or "=" in filters:
        return None
    quiet = [part for key in filters.split("\0") if key for part in ("-c", f"{key}=")]
    options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching")
    # On most Macs `SRC` is `src`, and following links does not mend the case.
    spec = f":(literal,icase){path[len(top) :].strip('/')}" if path != top else "."
    listing = _git(git, top, *quiet, "status", *options, "--ignore-submodules=dirty", "--", spec)
    if listing is None:
        return None
    return [(entry[:2], paths.normal(entry[3:], top)) for entry in listing.split("\0") if entry]


def _git(program: str, top: str, *arguments: str) -> str | None:
    import subprocess

    safely = (
        "--no-optional-locks",
        "-c",
        "core.fsmonitor=",
        "-c",
        f"core.hooksPath={os.devnull}",
    )
    try:
        done = subprocess.run(
            [program, "-C", top, *safely, *arguments],
            env={key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
            | {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_GIT_SECONDS,
            check=False,
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    # `git config` ends with 1 when no key matches.
    return os.fsdecode(done.stdout) if done.returncode in (0, 1) else None
