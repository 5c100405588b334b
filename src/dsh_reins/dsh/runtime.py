"""Which DSH to run: the one that the user names, the one on their PATH, or the embedded one."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from dsh_reins.errors import BadInput, Refused

OLDEST = "0.2"
"""On an older DSH a handoff loses every tool result."""

_VERSION = re.compile(r"(\d+)\.(\d+)\.(\d+)(?:[-.]?(a|b|alpha|beta|rc)\.?(\d+))?")
_WHEEL_MODULE = "deepseek_harness_runtime"
_SCRIPT_BYTES = 1 << 20


class TooOld(Refused):
    """The user's DSH is older than `OLDEST`."""


class Runtime:
    def __init__(self, argv: tuple[str, ...], version: str | None = None, embedded: bool = False) -> None:
        self.argv = argv
        self.embedded = embedded
        if version:
            self.version = version

    def command(self, args: Sequence[str]) -> list[str] | str:
        """For `subprocess`. npm's `dsh.cmd` runs through cmd.exe, which would cut an unquoted path at `&` or `,`."""
        words = [*self.argv, *args]
        if not self.argv[0].lower().endswith((".cmd", ".bat")):
            return words
        return " ".join('"' + re.sub(r'(\\*)("|$)', r"\1\1\2\2", word) + '"' for word in words)

    @cached_property
    def version(self) -> str:
        """As DSH spells it: `0.2.1-rc.2`. Asking costs a start of Node, so it waits until someone needs it."""
        # The wheel's `dsh` script wants a home even for this, and writes nothing there.
        env = {"DSH_HOME": os.devnull, **os.environ}
        try:
            done = subprocess.run(
                self.command(["--version"]), env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=60
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Refused("setup.no_version", path=self.argv[0], error=error) from error
        if done.returncode or not (found := _VERSION.search(done.stdout.decode(errors="replace"))):
            said = (done.stderr or done.stdout).decode(errors="replace").strip()
            raise Refused("setup.no_version", path=self.argv[0], error=said or done.returncode)
        return found[0]

    @property
    def from_npm(self) -> bool:
        """Whether this is certainly not a build of the Python wheel: the command is, or names, a JavaScript file."""
        command = Path(self.argv[0]).resolve()
        if command.suffix.lower() == ".cmd":
            return b"node_modules" in command.read_bytes()
        return command.suffix in (".js", ".mjs")

    def __repr__(self) -> str:
        return f"Runtime({self.argv!r}, embedded={self.embedded})"


def version_order(version: str) -> tuple[int, int, int, str, int] | None:
    """A sort key for npm's spelling and PyPI's alike. A release follows its candidates."""
    if not (found := _VERSION.match(version)):
        return None
    major, minor, patch, stage, number = found.groups()
    return int(major), int(minor), int(patch), (stage or "z")[0], int(number or 0)


def is_supported(version: str) -> bool:
    """A release candidate of the oldest version counts."""
    return _series(version) >= _series(OLDEST)


def _series(version: str) -> list[int]:
    return [int(number) for number in version.split(".")[:2]]


def embedded_runtime() -> Runtime:
    try:
        import deepseek_harness_runtime as wheel  # Not every system has one.

        path = wheel.bundled_runtime_path()
    except ImportError as error:
        raise Refused("setup.no_runtime") from error
    except (OSError, ValueError) as error:
        raise Refused("setup.bad_runtime", error=error) from error
    # The folder's name gives the version at a fraction of the cost of importing importlib.metadata.
    record = next(Path(wheel.__file__).parent.parent.glob(f"{_WHEEL_MODULE}_bin-*.dist-info"), None)
    version = record.stem.partition("-")[2].replace("rc", "-rc.") if record else None
    return Runtime((str(path),), version, embedded=True)


def find_runtime(given: str | None = None) -> Runtime:
    runtime = _first_choice(given)
    if not is_supported(runtime.version):
        raise TooOld("setup.too_old", path=runtime.argv[0], version=runtime.version, needed=OLDEST)
    return runtime


def _first_choice(given: str | None) -> Runtime:
    if given:
        if not (path := shutil.which(os.path.expanduser(given))):
            raise BadInput("setup.no_such_dsh", path=given)
        return embedded_runtime() if _is_embedded_script(Path(path)) else Runtime((os.path.abspath(path),))
    # Only absolute entries count: a `dsh` in the current folder may be the work of an agent.
    for folder in filter(os.path.isabs, os.get_exec_path()):
        for name in ("dsh.exe", "dsh.cmd", "dsh.bat") if sys.platform == "win32" else ("dsh",):
            candidate = Path(folder, name)
            if os.path.isfile(candidate) and os.access(candidate, os.X_OK) and not _is_embedded_script(candidate):
                return Runtime((str(candidate),))
    return embedded_runtime()


def _is_embedded_script(path: Path) -> bool:
    """Whether this is the `dsh` command that installing Reins put beside `reins`."""
    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    if path.resolve().parent not in {Path(sysconfig.get_path("scripts", scheme)).resolve() for scheme in schemes}:
        return False
    with path.open("rb") as script:  # npm can share that folder, as it does in a conda environment.
        return _WHEEL_MODULE.encode() in script.read(_SCRIPT_BYTES)
