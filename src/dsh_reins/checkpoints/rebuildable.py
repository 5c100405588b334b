"""Folders that a tool can make again. Only that tool's own mark counts as evidence, never a name alone."""

import os
from collections.abc import Collection, Sequence

from dsh_reins.checkpoints.states import State, changed_at

_CACHE_TAG = b"CACHEDIR.TAG"
_CACHE_SIGNATURE = b"Signature: 8a477f597d28d172789f06886806bc55"
NODE_MARKS = frozenset((b".package-lock.json", b".modules.yaml", b".yarn-integrity", b".yarn-state.yml"))


_CLOCK_LAG_SECONDS = 0.02


def evidence(folder: bytes, names: Collection[bytes]) -> bytes:
    """What shows that the folder with these entries can be rebuilt; empty if nothing does."""
    if b"pyvenv.cfg" in names:  # Some tools tag a whole environment, though people keep their own code in one.
        return b""
    if _CACHE_TAG in names and _is_cache_tag(os.path.join(folder, _CACHE_TAG)):
        return b"cache"
    if b"conda-meta" in names and os.path.isfile(os.path.join(folder, b"conda-meta", b"history")):
        return b"conda"
    match os.path.basename(folder):
        case b"node_modules" if not NODE_MARKS.isdisjoint(names):
            return b"node"
        case b"__pycache__" if names and all(name.endswith(b".pyc") for name in names):
            return b"bytecode"
        case b"site-packages" if _is_in_virtual_environment(folder):
            return b"python"
    return b""


def holds_packages(state: State) -> bool:
    return state.left_out == "rebuildable" and state.content.startswith((b"node ", b"python "))


def was_written_within(folder: bytes, spans: Sequence[tuple[float, float]]) -> bool:
    """Whether all that the folder holds was last changed in one of those spans of time."""
    end = max(ended for _, ended in spans)

    def is_within(place: bytes) -> bool:
        found = os.lstat(place)
        when = changed_at(found) / 1e9
        return found.st_mtime <= end and any(began - _CLOCK_LAG_SECONDS <= when <= ended for began, ended in spans)

    try:
        for parent, _, names in os.walk(folder):
            places = (parent, *(os.path.join(parent, name) for name in names))
            if not all(map(is_within, places)):
                return False
    except OSError:
        return False
    return True


def _is_cache_tag(path: bytes) -> bool:
    try:
        if not os.path.isfile(path):
            return False
        with open(path, "rb") as tag:
            return tag.read(len(_CACHE_SIGNATURE)) == _CACHE_SIGNATURE
    except OSError:
        return False


def _is_in_virtual_environment(packages: bytes) -> bool:
    """The rest of one is small and is kept, since `python -m venv .` puts it among the user's own files."""
    windows = os.path.dirname(os.path.dirname(packages))
    return any(os.path.isfile(os.path.join(top, b"pyvenv.cfg")) for top in (windows, os.path.dirname(windows)))
