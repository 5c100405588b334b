"""What a run of DSH leaves on the disk. A second start can differ from the first only by that."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from dsh_reins.plugins.trial.process import home_in

_PLACES = ("home", "user", "work")
_RANDOM = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|--.*--")
_EXPECTED = ("home/reins/", "home/profiles/web/cordis.yml")
"""Reins' own records, and the file that DSH writes at each start."""
_MOST_LEFT_OVER = 1 << 20

Survey = dict[str, tuple[int, int]]


def survey(root: Path) -> Survey:
    """Each file's size and time of change, and each folder, by its path from the root."""
    found: Survey = {}
    for place in _PLACES:
        for parent, folders, files in os.walk(root / place):
            prefix = Path(parent).relative_to(root).as_posix()
            found |= {f"{prefix}/{name}/": (0, 0) for name in folders}
            for name in files:
                facts = os.lstat(os.path.join(parent, name))
                found[f"{prefix}/{name}"] = facts.st_size, facts.st_mtime_ns
    return found


def since(before: Survey, root: Path) -> frozenset[str]:
    """What was made, changed or deleted, with `*` for the parts of a name that differ from run to run."""
    changed = {name for name, _ in before.items() ^ survey(root).items() if not name.startswith(_EXPECTED)}
    return frozenset(_RANDOM.sub("*", name) for name in changed)


def leftovers(root: Path) -> dict[str, bytes]:
    """The sessions and the stored data of a home that has been used. Nothing, if that is a lot."""
    home = home_in(root).path
    paths = [*home.glob("sessions/*/*/session*.jsonl*"), *home.glob("storages/**/*.json")]
    files = [path for path in paths if path.is_file() and not path.is_symlink()]
    if sum(path.stat().st_size for path in files) > _MOST_LEFT_OVER:
        return {}
    return {path.relative_to(home).as_posix(): path.read_bytes() for path in files}


def lay_out(files: Mapping[str, bytes], root: Path) -> None:
    for name, data in files.items():
        path = home_in(root).path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
