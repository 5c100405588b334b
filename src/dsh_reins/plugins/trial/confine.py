"""Keeping a trial off the network, away from credentials, and from writing outside its folder."""

import os
import shutil
import subprocess
import sys
from collections.abc import Collection
from functools import cache
from pathlib import Path

_BWRAP = (
    *("--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"),
    *("--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"),
)
# A read-only mount does not stop a connection to a socket in it, such as Docker's or the desktop's.
_SHARED = ("/tmp", "/var/tmp", "/run")
_SEATBELT = """(version 1) (allow default)
(deny network*) (allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*")) (allow network* (subpath (param "ROOT")))
(deny file-write*) (allow file-write* (subpath (param "ROOT")) (subpath "/dev"))
"""


@cache
def sandbox() -> str | None:
    """The program that can confine a trial here, if one works."""
    if sys.platform == "darwin":
        program, args = "/usr/bin/sandbox-exec", ["-D", "ROOT=/var/empty", "-p", _SEATBELT, "/usr/bin/true"]
    else:
        program, args = shutil.which("bwrap") or "", [*_BWRAP, "--", "/bin/sh", "-c", ":"]
    if sys.platform == "win32" or not os.path.isabs(program):
        return None
    try:
        subprocess.run([program, *args], stdin=subprocess.DEVNULL, capture_output=True, timeout=20, check=True)
    except (OSError, subprocess.SubprocessError):
        return None
    return program


def confined(program: str, root: Path, home: Path, needed: Collection[Path]) -> list[str]:
    """The start of a command that may write only in `root`.

    The DSH home and the user's dot files are hidden, except for the `needed` paths in them.
    """
    private = {home, *Path.home().glob(".*")}
    if sys.platform == "darwin":
        return _seatbelt(program, root, _layers(private, needed))
    args = [program, *_BWRAP]
    for path, visible in _layers({*private, *map(Path, _SHARED)}, needed):
        if visible:
            args += ["--ro-bind", str(path.resolve()), str(path)]
        else:
            args += ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
    return [*args, "--bind", str(root), str(root), "--chdir", str(root), "--"]


def _layers(private: Collection[Path], needed: Collection[Path]) -> list[tuple[Path, bool]]:
    """Each path at which visibility changes, outermost first."""
    wanted = {spelling: True for path in needed if os.path.exists(path) for spelling in (path, path.resolve())}
    wanted |= {path.resolve(): False for path in private if os.path.exists(path) and not path.is_char_device()}
    layers: dict[Path, bool] = {}
    for path in sorted(wanted, key=lambda path: len(path.parts)):
        if wanted[path] != next((layers[parent] for parent in path.parents if parent in layers), True):
            layers[path] = wanted[path]
    return list(layers.items())


def _seatbelt(program: str, root: Path, layers: list[tuple[Path, bool]]) -> list[str]:
    """The last rule that matches wins. Paths go in as parameters, so that none needs quoting."""
    args, rules = [program, "-D", f"ROOT={root}"], _SEATBELT
    for number, (path, visible) in enumerate([*layers, (root, True)]):
        args += ["-D", f"P{number}={path}"]
        rules += f'({"allow" if visible else "deny"} file-read-data (subpath (param "P{number}")))\n'
    return [*args, "-p", rules]


def installation_of(program: str) -> list[Path]:
    """The folders that a program needs in order to run, as far as its place tells."""
    folders = []
    for path in (Path(program), Path(program).resolve()):
        outermost = [parent for parent in path.parents if parent.name == "node_modules"][-1:]
        folders += outermost or [path.parent]
        if path.parent.name == "bin":
            folders += [path.parent.parent / "lib", path.parent.parent / "pyvenv.cfg"]
    return folders
