"""Whether a home was last written by an older DSH. A newer one migrates it, and the older may never read it again."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from dsh_reins.dsh.home import Home
from dsh_reins.dsh.runtime import Runtime, version_order
from dsh_reins.files import private_dir, write_atomic

LOG_FORMAT = 4
BEFORE_LOG_FORMAT = "0.1"
"""What a log in an earlier format tells of its writer."""

_UNNAMED = "?"
_RECORD_VERSION = 1


def older_writer(home: Home, runtime: Runtime) -> str | None:
    """That DSH's version, if `runtime` is newer. A home that shows no sign of its writer counts as current."""
    command, writer = _recorded(home)
    if command == runtime.argv[0] and not runtime.embedded:
        return None  # The user's own DSH, as last time. If it is newer now, they upgraded it.
    writer = writer or max(_traces(home), default=(0, ""))[1]
    if writer == _UNNAMED:
        # No file in such a home names its writer. A user with no `dsh` on PATH has usually been running it with npx.
        writer = _last_run_by_npx() if runtime.embedded else ""
    if writer == BEFORE_LOG_FORMAT:
        return writer
    ours, theirs = version_order(runtime.version), version_order(writer)
    return writer if ours and theirs and theirs < ours else None


def last_run_embedded(home: Home, embedded: Runtime) -> bool:
    """By the program's name, since the virtual environment may have moved."""
    return Path(_recorded(home)[0]).name == Path(embedded.argv[0]).name


def record(home: Home, runtime: Runtime) -> None:
    if _recorded(home) != (runtime.argv[0], runtime.version):
        entry = {"version": _RECORD_VERSION, "command": runtime.argv[0], "dsh": runtime.version}
        private_dir(home.reins)
        write_atomic(record_of(home), json.dumps(entry).encode())


def record_of(home: Home) -> Path:
    return home.reins / "runtime.json"


def _recorded(home: Home) -> tuple[str, str]:
    entry = _json(record_of(home))
    return (entry.get("command", ""), entry.get("dsh", "")) if entry else ("", "")


def _traces(home: Home) -> Iterator[tuple[float, str]]:
    """When each trace was left, and by what version, which today's logs do not tell."""
    # Up to 0.1.5, DSH mirrored its own packages into the home.
    mirror = home.profiles / "node_modules/@deepseek-ai/dsh-base/package.json"
    mirrored = _json(mirror).get("version", "")
    if mirrored:
        yield mirror.stat().st_mtime, mirrored
    for folder in home.profiles.glob("*/.dsh-module-fallback"):  # A later DSH deletes it.
        yield folder.stat().st_mtime, mirrored or BEFORE_LOG_FORMAT
    for log in home.sessions.glob("*/*/session*.jsonl*"):
        number = log.name.split(".")[1].removeprefix("v")
        current = number.isdecimal() and int(number) >= LOG_FORMAT
        yield log.stat().st_mtime, _UNNAMED if current else mirrored or BEFORE_LOG_FORMAT


def _last_run_by_npx() -> str:
    """The newest DSH in npx's cache."""
    usual = os.path.expandvars(r"%LOCALAPPDATA%\npm-cache") if sys.platform == "win32" else os.path.expanduser("~/.npm")
    copies = Path(os.environ.get("npm_config_cache", usual)).glob("_npx/*/node_modules/@deepseek-ai/dsh/package.json")  # noqa: SIM112
    versions = (_json(package).get("version", "") for package in copies)
    return max(versions, key=lambda version: version_order(version) or (), default="")


def _json(path: Path) -> dict[str, str]:
    try:
        return {key: value for key, value in json.loads(path.read_bytes()).items() if isinstance(value, str)}
    except (OSError, ValueError, AttributeError):
        return {}
