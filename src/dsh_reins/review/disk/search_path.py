"""Finding programs on the PATH. The agent can write the part of it that lies in the workspace."""

import os
import shutil
from functools import lru_cache

from dsh_reins.review import paths


def in_workspace(program: str, workspace: str) -> str | None:
    """The file of this name in the part of the PATH that lies in the workspace."""
    own, _ = _folders(os.environ.get("PATH", ""), workspace)
    found = own and shutil.which(program, path=os.pathsep.join(own))
    return paths.normal(found) if found else None


def outside_workspace(program: str, workspace: str) -> str | None:
    """The file of this name in the rest of the PATH, which is safe for us to run."""
    return _find(program, os.environ.get("PATH", ""), workspace)


@lru_cache(maxsize=64)
def _find(program: str, search_path: str, workspace: str) -> str | None:
    # With a folder in its name, `which` does not try the current folder first on Windows.
    name = f"{program}.exe" if os.name == "nt" else program
    _, others = _folders(search_path, workspace)
    return next(filter(None, (shutil.which(os.path.join(folder, name)) for folder in others)), None)


@lru_cache(maxsize=64)
def _folders(search_path: str, workspace: str) -> tuple[list[str], list[str]]:
    """The folders of a PATH that lie in the workspace, and the others."""
    folders = [folder for folder in search_path.split(os.pathsep) if os.path.isabs(folder)]
    own = [each for each in folders if paths.inside(paths.normal(os.path.realpath(each)).lower(), workspace.lower())]
    return own, [each for each in folders if each not in own]
