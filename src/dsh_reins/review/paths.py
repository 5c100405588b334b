"""Path arithmetic for POSIX and Windows, on any host and with no disk. Every result has forward slashes."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache

from dsh_reins.review.values import MAYBE, UNKNOWN
from dsh_reins.review.wildcards import has_wildcard

_MAX_NAME = 255
_DRIVE = re.compile(r"[A-Za-z]:(?:[/\\]|$)")
_PREFIX = re.compile(r"(?:[\w.]+/)?filesystem::|//[?.]/(unc/)?|/\?\?/", re.IGNORECASE)
_MOUNTED = re.compile(r"(?://(?:localhost|127\.0\.0\.1)/([a-z])\$|(?:/mnt|/cygdrive)?/([a-z]))(?=/|$)", re.IGNORECASE)
_ROOT = re.compile(r"[A-Z]:/|//[^/]+(?:/[^/]+)?/?|/")


def is_windows(path: str) -> bool:
    return (path[1:2] == ":" and bool(_DRIVE.match(path))) or path.startswith("\\\\")


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "\\")) or bool(_DRIVE.match(path))


def join(cwd: str, text: str, windows: bool) -> str:
    """The path that `text` names from `cwd`. It keeps its `..`, which means something else after a link."""
    text = text.replace(MAYBE, "")
    if text.startswith(UNKNOWN):
        return text
    if windows or (text[1:2] == ":" and _DRIVE.match(text)):
        return _join_windows(cwd, text.replace("\\", "/"))
    return "/" + text.lstrip("/") if text.startswith("/") else f"{cwd.rstrip('/')}/{text}"


@lru_cache(maxsize=256)
def _join_windows(cwd: str, text: str) -> str:
    while prefix := _PREFIX.match(text):
        text = ("//" if prefix[1] else "") + text[prefix.end() :]
        if not is_absolute(text):
            return UNKNOWN + text  # A device or a volume id.
    if mounted := _MOUNTED.match(text):
        text = f"{mounted[1] or mounted[2]}:/{text[mounted.end() :]}"
    if text[1:2] == ":" and text[0].isalpha():
        drive, text = text[:2].upper(), text[2:]
        # `D:x` starts from that drive's own current folder, which is its root in a fresh shell.
        start = cwd if text[:1] not in ("", "/") and cwd.startswith(drive) else drive
    elif text.startswith("//"):
        return text
    elif ":" in text.partition("/")[0].replace("::$", "") and text.partition(":")[0].isalpha():
        return UNKNOWN + text  # A PowerShell drive such as `HKLM:`.
    else:
        start = root(cwd) if text.startswith("/") else cwd
    # Windows drops a name's trailing dots and spaces, and `name:stream` is part of the file `name`.
    names = (name if name in (".", "..") else name.partition(":")[0].rstrip(". ") for name in text.split("/"))
    return f"{start.rstrip('/')}/{'/'.join(names)}"


def root(path: str) -> str:
    found = _ROOT.match(path)
    return found[0] if found else UNKNOWN


def collapse(path: str) -> str:
    """Without `.`, `..` and doubled slashes. What follows an unknown part cannot be worked out, and stays."""
    if UNKNOWN in path or ("/." not in path and "//" not in path and not path.endswith("/")):
        return path
    start = root(path)
    kept: list[str] = []
    names = path[len(start) :].split("/")
    for index, name in enumerate(names, 1):
        if name == "..":
            if kept and kept.pop() == "**":
                return UNKNOWN
        elif name[:1] == "." and index < len(names) and has_wildcard(name) and fnmatchcase("..", name):
            return UNKNOWN
        elif name not in ("", "."):
            kept.append(name)
    whole = start + "/".join(kept)
    return whole.rstrip("/") if whole.startswith("//") else whole


def normal(path: str, cwd: str = "/") -> str:
    return collapse(join(cwd, path, is_windows(path) or is_windows(cwd)))


def inside(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or below it. `project-old` is not inside `project`."""
    return path.startswith(folder) and (len(path) == len(folder) or folder[-1] == "/" or path[len(folder)] == "/")


def name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def parent(path: str) -> str:
    head = path.rpartition("/")[0]
    return head if "/" in head else head + "/"


def fixed_part(path: str) -> str:
    """The folder above a path's first wildcard; the path itself when it has none."""
    found = has_wildcard(path)
    return parent(path[: found.end()]) if found else path


def may_be(pattern: str, literal: str) -> bool:
    """Whether one name, which may hold wildcards, can be `literal`. As in a shell, `*` skips dot files."""
    if pattern == literal or not has_wildcard(pattern):
        return pattern == literal
    if literal.startswith(".") and not pattern.startswith((".", "[")):
        return False
    return "[:" in pattern or len(pattern) > _MAX_NAME or fnmatchcase(literal, pattern.replace("[^", "[!"))


def may_be_inside(pattern: str, folder: str) -> bool:
    if not has_wildcard(pattern):
        return inside(pattern, folder)
    ours, theirs = pattern.split("/"), folder.split("/")
    return len(ours) >= len(theirs) and all(map(may_be, ours, theirs))


def may_hold(pattern: str, path: str) -> bool:
    """Whether `pattern` can name `path` or a folder above it."""
    if not has_wildcard(pattern):
        return inside(path, pattern)
    ours, theirs = pattern.split("/"), path.split("/")
    return len(ours) <= len(theirs) and all(map(may_be, ours, theirs))
