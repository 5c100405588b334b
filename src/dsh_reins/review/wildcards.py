"""Which characters of a path are wildcards. Brackets are not, in a real folder's name such as `app/[id]`."""

import glob
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_wildcard = re.compile(r"[*?\[]").search
_BRACKETED_NAME = re.compile(r"\[[^/]*")
_real_folders = ContextVar[tuple[str, ...]]("real_folders", default=())
"""In lower case, each with its final slash."""


@contextmanager
def among_folders(*folders: str) -> Iterator[None]:
    """For the length of one verdict. These exist, and `note_folder` adds those that are met on the way."""
    token = _real_folders.set(())
    try:
        for folder in folders:
            for bracketed in bracketed_parts(folder):
                note_folder(bracketed)
        yield
    finally:
        _real_folders.reset(token)


def bracketed_parts(path: str) -> list[str]:
    """The path up to the end of each name that has a bracket."""
    return [path[: name.end()] for name in _BRACKETED_NAME.finditer(path)]


def note_folder(folder: str) -> None:
    _real_folders.set((*_real_folders.get(), f"{folder.lower()}/"))


def has_wildcard(text: str) -> re.Match[str] | None:
    return _wildcard(text) and _wildcard(text, _real_length(text))


def as_glob(path: str) -> str:
    """For `glob` and `fnmatch`."""
    length = _real_length(path)
    return glob.escape(path[:length]) + path[length:]


def _real_length(path: str) -> int:
    return max((len(each) - 1 for each in _real_folders.get() if f"{path.lower()}/".startswith(each)), default=0)
