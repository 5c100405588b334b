"""Where a folder's repository is, which of its files git later runs or obeys, and which hosts it reaches.

The agent writes these folders, so nothing here runs git.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatch
from typing import NamedTuple

from dsh_reins.sandbox.folders import inside
from dsh_reins.sandbox.plan import parents
from dsh_reins.sandbox.state import UntilChanged, read_text

_MOST_OTHERS = 16
_NAMED_PATH = re.compile(r"""(?im)^\s*(?:hookspath|path)\s*=\s*"?([^"\r\n]+?)"?\s*$""")
_REMOTE = re.compile(
    r"""(?im)^\s*(?:(?:push)?url\s*=\s*"?|\[url\s+")(?:\w+://(?:[^/@\s]*@)?|[\w.-]+@|(?=[\w.-]+:))([\w.-]+)(?::(\d+)/)?"""
)
_SSH_SETTING = re.compile(r"(?im)^\s*(host|hostname|proxyjump)[\s=]+(.+)")

_text = UntilChanged(read_text, "")


class Repository(NamedTuple):
    top: str
    own: str
    """Its `.git` folder. A linked worktree's is inside the common one."""
    common: str


class Guards(NamedTuple):
    settings: list[str]
    hooks: list[str]
    others: list[str]
    """Those of other worktrees, submodules and repositories, and hooks that are checked in. Git itself must be able
    to change these."""


def repository_of(folder: str) -> Repository | None:
    """A repository that spans the whole home folder is no project's."""
    home = os.path.realpath(os.path.expanduser("~"))
    for top in (folder, *parents(folder)):
        if top != folder and inside(home, top):
            return None
        if os.path.lexists(f"{top}/.git"):
            return _repository_at(top)
    return None


def _repository_at(top: str) -> Repository | None:
    """A `.git` file or link can be made to name any repository, so that one must name this folder too."""
    entry = f"{top}/.git"
    if os.path.isdir(entry) and not os.path.islink(entry):
        return Repository(top, entry, entry)
    own = _followed(top, _text(entry).removeprefix("gitdir:"))
    if _followed(own, _text(f"{own}/gitdir")) == entry and os.path.basename(os.path.dirname(own)) == "worktrees":
        common = os.path.dirname(os.path.dirname(own))
        return Repository(top, own, common) if os.path.isfile(f"{common}/HEAD") else None
    checkout = re.search(r"(?m)^\s*worktree\s*=(.*)", _text(f"{own}/config"))
    return Repository(top, own, own) if checkout and _followed(own, checkout[1]) == top else None


def _followed(folder: str, path: str) -> str:
    return os.path.realpath(os.path.join(folder, path.strip().replace("\0", "")))


def guards(folder: str, repository: Repository | None) -> Guards:
    """Some of the paths may not exist."""
    settings, hooks, others = [], [], []
    if repository:
        top, own, common = repository
        with suppress(OSError):  # Only what exists can be made read-only.
            os.mkdir(f"{common}/hooks")
        settings += [f"{common}/config", f"{own}/config.worktree", f"{own}/commondir"]
        hooks.append(f"{common}/hooks")
        others += [f"{top}/.git", f"{own}/gitdir"] * (own != f"{top}/.git")
        for named in _NAMED_PATH.findall(_text(f"{common}/config")):
            others += [os.path.join(base, os.path.expanduser(named.removesuffix("/_"))) for base in (top, common)]
        others += [f"{each}/commondir" for each in _subfolders(f"{common}/worktrees")[:_MOST_OTHERS]]
        others += [f"{each}/{name}" for each in _modules(common)[:_MOST_OTHERS] for name in ("config", "hooks")]
    nested = [f"{each}/.git" for each in _subfolders(folder) if os.access(f"{each}/.git", os.F_OK)]
    for entry in nested[:_MOST_OTHERS]:
        others += [f"{entry}/config", f"{entry}/hooks"] if os.path.isdir(entry) else [entry]
    return Guards(settings, hooks, others)


def _list_subfolders(folder: str) -> list[str]:
    with os.scandir(folder) as entries:
        return sorted(entry.path for entry in entries if entry.is_dir(follow_symlinks=False))[:200]


_subfolders: UntilChanged[list[str]] = UntilChanged(_list_subfolders, [])


def _modules(common: str) -> list[str]:
    found, waiting = [], [f"{common}/modules"]
    for folder in waiting:  # It grows as we go.
        if os.access(f"{folder}/HEAD", os.F_OK):
            found.append(folder)
        elif len(waiting) < 100:
            waiting += _subfolders(folder)
    return found


def remove_redirection(repository: Repository | None) -> str | None:
    """Git takes a main repository's hooks and settings from wherever a `commondir` file says.

    No such file exists to be made read-only, so one that appears is set aside. Gives its path.
    """
    if repository and repository.own == repository.common and os.path.lexists(path := f"{repository.own}/commondir"):
        os.replace(path, f"{path}.set-aside-by-reins")
        return path
    return None


def remotes(repository: Repository | None) -> list[tuple[str, int]]:
    """Each host, with its port if the address gives one."""
    home = os.path.expanduser("~")
    files = [
        f"{home}/.gitconfig",
        f"{home}/.config/git/config",
        *([f"{repository.common}/config"] if repository else []),
    ]
    return [(host.lower(), int(port or 0)) for file in files for host, port in _REMOTE.findall(_text(file))]


def behind_aliases(hosts: Iterable[str]) -> set[str]:
    """The hosts that ~/.ssh/config connects to for these."""
    found, applies = set(), []
    for keyword, value in _SSH_SETTING.findall(_text(os.path.expanduser("~/.ssh/config"))):
        if keyword.lower() == "host":
            applies = [host for host in hosts if any(fnmatch(host, pattern) for pattern in value.lower().split())]
        else:
            named = value.split(",")[0].strip().lower().rpartition("@")[2].partition(":")[0]
            found |= {named.replace("%h", host) for host in applies}
    return found
