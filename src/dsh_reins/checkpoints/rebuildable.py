"""Folders that a tool can make again. Only that tool's own mark counts as evidence, never a name alone."""

import os
from collections.abc import Collection

_CACHE_TAG = b"CACHEDIR.TAG"
_CACHE_SIGNATURE = b"Signature: 8a477f597d28d172789f06886806bc55"
_NODE_MARKS = frozenset((b".package-lock.json", b".modules.yaml", b".yarn-integrity", b".yarn-state.yml"))


def evidence(folder: bytes, names: Collection[bytes]) -> bytes:
    """What shows that the folder with these entries can be rebuilt; empty if nothing does."""
    if _CACHE_TAG in names and _is_cache_tag(os.path.join(folder, _CACHE_TAG)):
        return b"cache"
    if b"conda-meta" in names and os.path.isfile(os.path.join(folder, b"conda-meta", b"history")):
        return b"conda"
    match os.path.basename(folder):
        case b"node_modules" if not _NODE_MARKS.isdisjoint(names):
            return b"node"
        case b"__pycache__" if names and all(name.endswith(b".pyc") for name in names):
            return b"bytecode"
        case b"site-packages" if _is_in_virtual_environment(folder):
            return b"python"
    return b""


def is_untouched(folder: bytes, since: float) -> bool:
    """Whether nothing in the folder has changed since that time."""
    try:
        for parent, _, names in os.walk(folder):
            places = (parent, *(os.path.join(parent, name) for name in names))
            if any(os.lstat(place).st_mtime > since for place in places):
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
