"""Finding programs on the PATH, and asking git about a repository."""

import os
from functools import lru_cache

from dsh_reins.review import paths

_GIT_SECONDS = 5

Changes = list[tuple[str, str]]
"""Git's two-letter state and the absolute path of each file that is not safely in a commit."""


def in_workspace(program: str, workspace: str) -> str | None:
    """The file of this name in the part of the PATH that lies in the workspace."""
    if not (own := _folders(os.environ.get("PATH", ""), workspace)[0]):
        return None
    import shutil

    found = shutil.which(program, path=os.pathsep.join(own))
    return paths.normal(found) if found else None


@lru_cache(maxsize=64)
def _folders(path: str, workspace: str) -> tuple[list[str], list[str]]:
    """The folders of a PATH that lie in the workspace, and the others."""
    folders = [folder for folder in path.split(os.pathsep) if os.path.isabs(folder)]
    own = [each for each in folders if paths.inside(paths.normal(os.path.realpath(each)).lower(), workspace.lower())]
    return own, [each for each in folders if each not in own]


@lru_cache(maxsize=64)
def _find_git(path: str, workspace: str) -> str | None:
    import shutil

    # With a folder in its name, `which` does not try the current folder first on Windows.
    name = "git.exe" if os.name == "nt" else "git"
    return next(filter(None, (shutil.which(os.path.join(each, name)) for each in _folders(path, workspace)[1])), None)


def git_status(workspace: str, top: str, path: str) -> Changes | None:
    """None when git cannot say."""
    if not (git := _find_git(os.environ.get("PATH", ""), workspace)):
        return None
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
