"""Starting DSH's process. Apart from launch.py, because `reins up` does it before it has imported anything else."""

import os
from collections.abc import Mapping
from subprocess import DEVNULL, PIPE, STDOUT, Popen


def spawn(command: list[str] | str, env: Mapping[str, str], cwd: os.PathLike[str] | None = None) -> Popen[bytes]:
    return Popen(command, env=env, cwd=cwd, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT)


def spawn_on(home: str, command: list[str] | str) -> Popen[bytes]:
    """With the user's own environment."""
    return spawn(command, {**os.environ, "DSH_HOME": home})
