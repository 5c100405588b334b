"""Asking git about a repository.

We run outside the sandbox, in a repository that the agent can write, so git must start no other program.
"""

import os
import subprocess

from dsh_reins.review import paths
from dsh_reins.review.disk import search_path

_SECONDS = 5
_SAFELY = ("--no-optional-locks", "-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}")

Changes = list[tuple[str, str]]
"""Git's two-letter state and the absolute path of each file that is not safely in a commit."""


def status(workspace: str, top: str, path: str) -> Changes | None:
    """None when git cannot say."""
    if not (program := search_path.outside_workspace("git", workspace)):
        return None
    filters = _run(program, top, "config", "--null", "--name-only", "--get-regexp", r"^filter\.")
    if filters is None or "=" in filters:
        return None
    no_filters = [part for key in filters.split("\0") if key for part in ("-c", f"{key}=")]
    options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching")
    # On most Macs `SRC` is `src`, and following links does not mend the case.
    spec = f":(literal,icase){path[len(top) :].strip('/')}" if path != top else "."
    listing = _run(program, top, *no_filters, "status", *options, "--ignore-submodules=dirty", "--", spec)
    if listing is None:
        return None
    return [(entry[:2], paths.normal(entry[3:], top)) for entry in listing.split("\0") if entry]


def _run(program: str, top: str, *arguments: str) -> str | None:
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    try:
        done = subprocess.run(
            [program, "-C", top, *_SAFELY, *arguments],
            env=inherited | {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
            check=False,
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    # `git config` ends with 1 when no key matches.
    return os.fsdecode(done.stdout) if done.returncode in (0, 1) else None
