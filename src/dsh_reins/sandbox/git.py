"""Where a folder's repository is, which of its files git later runs or obeys, and which hosts it reaches.

The agent writes these folders, so nothing here runs git.
"""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from typing import NamedTuple

from dsh_reins.sandbox.folders import inside
from dsh_reins.sandbox.plan import parents
from dsh_reins.sandbox.state import UntilChanged, read_text, resolved, subfolders

_MOST_OTHERS = 16
_NAMED_PATH = re.compile(r"""(?im)^\s*(hookspath|path)\s*=\s*"?([^"\r\n]+?)"?\s*$""")
_REMOTE = re.compile(
    r"""(?im)^\s*(?:(?:push)?url\s*=\s*"?|\[url\s+")(?:\w+://(?:[^/@\s]*@)?|[\w.-]+@|(?=[\w.-]+:))([\w.-]+)(?::(\d+)/)?"""
)
_REMOTE_SECTION = re.compile(r'(?ms)^\s*\[remote "([^"]+)"\](.*?)(?=^\s*\[|\Z)')
_ADDRESS = re.compile(r"""(?im)^\s*(?:push)?url\s*=\s*"?([^"\r\n]+?)"?\s*$""")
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
    home = resolved("~")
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
    """Only what exists can be made read-only, so a missing folder of hooks is made. Other paths may not exist."""
    settings, hooks, others = Guards([], [], [])
    if repository:
        top, own, common = repository
        settings += [f"{common}/config", f"{own}/config.worktree"]
        (settings if own == common else others).append(f"{own}/commondir")  # Git removes a linked worktree's.
        hooks.append(_made(f"{common}/hooks", common))
        others += [f"{top}/.git", f"{own}/gitdir"] * (own != f"{top}/.git")
        checked_in, included = _named(repository)
        others += [*(_made(path.removesuffix("/_"), folder) for path in checked_in), *included]
        others += [f"{each}/commondir" for each in subfolders(f"{common}/worktrees")[:_MOST_OTHERS]]
        for module in _modules(common)[:_MOST_OTHERS]:
            others += [f"{module}/config", _made(f"{module}/hooks", common)]
    nested = [f"{each}/.git" for each in subfolders(folder) if os.access(f"{each}/.git", os.F_OK)]
    for entry in nested[:_MOST_OTHERS]:
        others += [f"{entry}/config", _made(f"{entry}/hooks", folder)] if os.path.isdir(entry) else [entry]
    return Guards(settings, hooks, others)


def _named(repository: Repository) -> tuple[list[str], list[str]]:
    """The folders of hooks, and the included files, that the repository's settings and the user's name."""
    hooks: list[str] = []
    included: list[str] = []
    for file in (f"{repository.common}/config", *_users_settings()):
        for name, path in _NAMED_PATH.findall(_text(file).replace("\0", "")):
            found, start = (hooks, repository.top) if name.lower() == "hookspath" else (included, os.path.dirname(file))
            found.append(os.path.normpath(os.path.join(start, os.path.expanduser(path))))
    return hooks, included


def _users_settings() -> list[str]:
    home = os.path.expanduser("~")
    return [f"{home}/.gitconfig", f"{home}/.config/git/config"]


def _made(path: str, within: str) -> str:
    if not os.access(path, os.F_OK) and inside(os.path.realpath(path), within):
        with suppress(OSError):
            os.makedirs(path)
    return path


def _modules(common: str) -> list[str]:
    found, waiting = [], [f"{common}/modules"]
    for folder in waiting:  # It grows as we go.
        if os.access(f"{folder}/HEAD", os.F_OK):
            found.append(folder)
        elif len(waiting) < 100:
            waiting += subfolders(folder)
    return found


def missing_settings(folder: str) -> list[str]:
    """Files that git would take settings from if they appeared. No mount can guard what does not exist."""
    if not (repository := repository_of(folder)):
        return []
    _, own, common = repository
    missing = [os.path.realpath(path) for path in _named(repository)[1] if not os.path.lexists(path)]
    missing += [] if os.path.lexists(f"{own}/config.worktree") else [f"{own}/config.worktree"]
    return [path for path in missing if inside(path, folder) or inside(path, common)]


def redirections(folder: str) -> list[str]:
    """Git takes a main repository's hooks and settings from wherever a `commondir` file says, and never makes one."""
    repository = repository_of(folder)
    return [f"{repository.own}/commondir"] if repository and repository.own == repository.common else []


def set_aside(path: str) -> bool:
    """Whether there was such a file. One behind a link may be anywhere, so the link goes in its place."""
    if not os.path.lexists(path):
        return False
    entry = next(each for each in (path, *parents(path)) if os.path.realpath(parent := os.path.dirname(each)) == parent)
    os.replace(entry, f"{entry}.set-aside-by-reins")
    return True


def remotes(repository: Repository | None) -> list[tuple[str, int]]:
    """Each host, with its port if the address gives one."""
    files = [*_users_settings(), *([f"{repository.common}/config"] if repository else [])]
    return [(host.lower(), int(port or 0)) for file in files for host, port in _REMOTE.findall(_text(file))]


def local_remotes(repository: Repository, words: Sequence[str]) -> list[str]:
    """The git folders on this machine that a command with these words reaches: those that it names, or else all."""
    sections = _REMOTE_SECTION.findall(_text(f"{repository.common}/config"))
    chosen = [text for name, text in sections if name in words]
    spelled = [word for word in words if word.startswith(("/", "../", "~/", "file://"))]
    addresses = spelled + _ADDRESS.findall("\n".join(chosen if chosen or spelled else (text for _, text in sections)))
    places = [_followed(repository.top, os.path.expanduser(each.removeprefix("file://"))) for each in addresses]
    return [
        folder
        for place in places
        for folder in (f"{place}/.git", place, f"{place}.git")
        if os.path.realpath(folder) == folder
        and os.path.isfile(f"{folder}/HEAD")
        and os.path.isdir(f"{folder}/objects")
    ]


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
