"""Where on the disk the paths that a rule names are."""

import os
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import cache, partial
from itertools import islice
from pathlib import Path

from cachetools import TTLCache, cached

from dsh_reins.effects import fixed_part

MAX_ENTRIES = 20_000
MAX_PLACES = 200
_NOT_SEARCHED = frozenset((".git", "node_modules", ".venv", "venv", "__pycache__", "target"))


def parts_of(path: str) -> list[str]:
    """In lower case, since people name files loosely. What is known only at run time becomes a `*`."""
    parts = path.lower().replace("\\", "/").replace("…", "*").split("/")
    return [part for part in parts if part not in ("", ".")]


def names(wanted: str, part: str) -> bool:
    """`readme` names README.md, and `.env` names .env.local."""
    return part == wanted or part.startswith(f"{wanted}.") or fnmatchcase(part, wanted)


def anchored(path: str, workspace: str) -> str:
    """A leading slash may mean the workspace's root, as in "/src"."""
    whole = os.path.normpath(os.path.join(workspace, os.path.expanduser(path)))
    within = os.path.normpath(os.path.join(workspace, path.lstrip("/")))
    return within if not os.path.lexists(whole) and os.path.lexists(within) else whole


def places_of(path: str, workspace: str) -> tuple[str, ...]:
    """What exists of that name: at the workspace's root, or else at any depth ("raw" finds data/raw)."""
    if os.path.lexists(whole := anchored(path, workspace)):
        return (whole,)
    return _searcher(workspace)(path) if workspace else ()


@cached(TTLCache(8, ttl=10), lock=threading.Lock())
def _searcher(workspace: str) -> Callable[[str], tuple[str, ...]]:
    """One walk serves every path, however many the rules name."""
    return cache(partial(_search, workspace, list(islice(_entries(workspace), MAX_ENTRIES))))


def _search(workspace: str, entries: list[tuple[str, str]], path: str) -> tuple[str, ...]:
    wanted = [part for part in parts_of(path) if part != "**"] or ["/"]
    literal = max(wanted[-1].partition("[")[0].replace("?", "*").split("*"), key=len)
    found = (
        entry
        for name, entry in entries
        if literal in name
        and len(tail := parts_of(entry[len(workspace) :])[-len(wanted) :]) == len(wanted)
        and all(map(names, wanted, tail))
    )
    return tuple(islice(found, MAX_PLACES))


def _entries(root: str) -> Iterator[tuple[str, str]]:
    """Each one's name in lower case, and its path. Shallowest first, and never through a link."""
    folders = deque([root])
    while folders:
        try:
            with os.scandir(folders.popleft()) as listing:
                entries = list(listing)
        except OSError:
            continue
        for entry in entries:
            yield entry.name.lower(), entry.path
            if entry.name not in _NOT_SEARCHED and entry.is_dir(follow_symlinks=False):
                folders.append(entry.path)


def is_scratch(path: str, workspace: str) -> bool:
    """In a temporary folder, and neither in the workspace nor around it. A glob might match either."""
    if not workspace or "…" in path or fixed_part(path) != path:
        return False
    real, root = Path(os.path.realpath(path)), Path(os.path.realpath(workspace))
    in_temp = any(Path(os.path.realpath(folder)) in real.parents for folder in ("/tmp", tempfile.gettempdir()))
    return in_temp and not real.is_relative_to(root) and not root.is_relative_to(real)


def is_file(place: str) -> bool:
    """One that does not exist is judged by its name."""
    return os.path.isfile(place) or (not os.path.exists(place) and "." in os.path.basename(place))
