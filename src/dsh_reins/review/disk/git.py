"""Asking git about a repository.

We run outside the sandbox, in a repository that the agent can write, so git must start no other program.
"""

import os
import subprocess
import time
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from dsh_reins.review import paths
from dsh_reins.review.disk import search_path

SECONDS = 5
"""For all the questions about one call together."""
MAX_QUESTIONS = 4
"""About more paths than these, git is asked once for the whole repository."""
_SAFELY = ("--no-optional-locks", "-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}")
_STATUS = ("status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching")
_GITLINK = "160000"

State = Literal["added", "edited", "untracked", "ignored", "repository"]
"""`edited` takes in a deletion and a conflict. `repository` is one of its own inside this one, with its history."""


class Change(NamedTuple):
    """A file, or a whole folder, that is not safely in a commit."""

    state: State
    path: str
    committed: str = ""
    """The id of its content in the last commit."""
    staged: str = ""

    @property
    def has_staged_content(self) -> bool:
        """Git gives an id of zeros for a file that is only to be removed."""
        return self.staged != self.committed and bool(self.staged.strip("0"))


class Repository:
    """The answers for one call. Each is None when git fails or is late."""

    def __init__(self, workspace: str, top: str, on_disk: str = "") -> None:
        self.top = top
        self._on_disk = on_disk or top
        self._program = search_path.outside_workspace("git", workspace)
        self._seconds_left: float = SECONDS
        self._changes: dict[str, list[Change] | None] = {}
        self._hidden: dict[str, list[Change] | None] = {}

    def changes(self, path: str) -> list[Change] | None:
        """What `git status` reports at or below `path`, or an ignored folder that holds it."""
        asked = self._asked(path, self._changes)
        if asked not in self._changes:
            self._changes[asked] = self._status(asked)
        return _touching(self._changes[asked], path)

    def hidden_changes(self, path: str) -> list[Change] | None:
        """What `git status` does not look into: files that it was told to skip, and other repositories."""
        asked = self._asked(path, self._hidden)
        if asked not in self._hidden:
            listing = self.ask("ls-files", "-z", "-v", "--stage", "--", self._spec(asked))
            self._hidden[asked] = None if listing is None else self._unwatched(listing)
        return _touching(self._hidden[asked], path)

    def files_in(self, revision: str, wanted: Sequence[str]) -> list[str] | None:
        """Those of the paths that a revision has, or else a remote's branch of that name."""
        names = [self._relative(path) for path in wanted]
        for name in (revision, f"origin/{revision}"):
            listing = self.ask("--literal-pathspecs", "ls-tree", "-z", "--name-only", "--end-of-options", name, *names)
            if listing is not None:
                found = set(listing.split("\0"))
                return [path for path, name in zip(wanted, names, strict=True) if name in found]
        return None

    def known_objects(self, ids: Collection[str]) -> set[str]:
        listing = self.ask("cat-file", "--batch-check", stdin="".join(f"{each}\n" for each in ids))
        return {line.split()[0] for line in (listing or "").splitlines() if not line.endswith(" missing")}

    def ask(self, *arguments: str, stdin: str = "", statuses: Collection[int] = (0,)) -> str | None:
        """What git prints. Only for a subcommand that runs no filter."""
        if not self._program or self._seconds_left <= 0:
            return None
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
        began = time.monotonic()
        try:
            done = subprocess.run(
                [self._program, "-C", self._on_disk, *_SAFELY, *arguments],
                env=inherited | {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""},
                input=os.fsencode(stdin),
                capture_output=True,
                timeout=self._seconds_left,
                check=False,
            )
        except (OSError, ValueError, subprocess.TimeoutExpired):
            return None
        finally:
            self._seconds_left -= time.monotonic() - began
        return os.fsdecode(done.stdout) if done.returncode in statuses else None

    @cached_property
    def _without_filters(self) -> list[str] | None:
        # `git config` ends with 1 when no key matches.
        keys = self.ask("config", "--null", "--name-only", "--get-regexp", r"^filter\.", statuses=(0, 1))
        if keys is None or "=" in keys:
            return None
        return [part for key in keys.split("\0") if key for part in ("-c", f"{key}=")]

    def _asked(self, path: str, known: Collection[str]) -> str:
        if path in known:
            return path
        return self.top if self.top in known or len(known) >= MAX_QUESTIONS else path

    def _relative(self, path: str) -> str:
        return path[len(self.top) :].strip("/")

    def _spec(self, path: str) -> str:
        # On most Macs `SRC` is `src`, and following links does not mend the case.
        return "." if path == self.top else f":(literal,icase){self._relative(path)}"

    def _status(self, path: str) -> list[Change] | None:
        if self._without_filters is None:
            return None
        listing = self.ask(*self._without_filters, *_STATUS, "--ignore-submodules=dirty", "--", self._spec(path))
        if listing is None:
            return None
        return [self._change(entry) for entry in listing.split("\0") if entry and not entry.startswith("#")]

    def _change(self, entry: str) -> Change:
        if entry[0] in "?!":
            return Change("untracked" if entry[0] == "?" else "ignored", self._absolute(entry[2:]))
        if entry[0] == "u":
            return Change("edited", self._absolute(entry.split(" ", 10)[10]))
        _, letters, _, _, _, _, committed, staged, name = entry.split(" ", 8)
        return Change("added" if "A" in letters else "edited", self._absolute(name), committed, staged)

    def _unwatched(self, listing: str) -> list[Change]:
        found, folders = [], set()
        for entry in filter(None, listing.split("\0")):
            about, _, name = entry.partition("\t")
            tag, mode, staged, _ = about.split(" ")
            if tag == "S" or tag.islower():  # `skip-worktree` and `assume-unchanged`.
                found.append(Change("edited", self._absolute(name), staged, staged))
            folder = name if mode == _GITLINK else name.rpartition("/")[0]
            while folder and folder not in folders:
                folders.add(folder)
                folder = folder.rpartition("/")[0]
        nested = (each for each in sorted(folders) if os.path.lexists(f"{self._on_disk}/{each}/.git"))
        return found + [Change("repository", self._absolute(each)) for each in nested]

    def _absolute(self, name: str) -> str:
        return f"{self.top.rstrip('/')}/{name.rstrip('/')}".removesuffix("/.")


def _touching(changes: list[Change] | None, path: str) -> list[Change] | None:
    if changes is None:
        return None
    low = path.lower()
    return [each for each in changes if paths.inside(each.path.lower(), low) or paths.inside(low, each.path.lower())]


def known_objects(workspace: str, folder: str, ids: Collection[str]) -> set[str]:
    """Those of the object ids that the repository around a folder has. Empty when there is none, or no answer."""
    return Repository(paths.normal(workspace), paths.normal(folder)).known_objects(ids)
