"""Our rows of `reins doctor`. Nothing here writes."""

import json
import os
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal

from dsh_reins.dsh.home import Home
from dsh_reins.dsh.patches import read_patch
from dsh_reins.dsh.profile import PATCH, read_package
from dsh_reins.dsh.runtime import OLDEST, Runtime, is_supported
from dsh_reins.errors import Problem, Refused
from dsh_reins.health import Check
from dsh_reins.locale import Text
from dsh_reins.setup import access, age, bundles
from dsh_reins.setup.bundles import MANIFEST, REINS, WEBFIX
from dsh_reins.setup.install import needs_repair
from dsh_reins.setup.mode import new_session_mode

_LEAST_ROOM = 1 << 20
_KEY = "DEEPSEEK_API_KEY"
_STORED_KEY = re.compile(rb"API_KEY[\"']?[ \t]*[:=][ \t]*[\"']?[^\s\"']|api-key|deepseek-account")


def _row(name: str, state: Literal["ok", "warn", "fail"], detail: Text, remedy: Text | None = None) -> Check:
    return Check(name, Text(f"setup.row_{name}"), state, detail, remedy)


def failed(name: str, problem: Problem) -> Check:
    return _row(name, "fail", problem.reason, problem.hint)


def _reinstall(profile: str) -> Text:
    return Text("setup.run", command="reins install" if profile == "web" else f"reins install --profile {profile}")


def home_row(home: Home, profile: str) -> Check:
    try:
        access.require_writable(home, profile)
    except Refused as problem:
        return failed("home", problem)
    if not os.path.lexists(home.path):
        return _row("home", "warn", Text("setup.home_missing", path=home.path), Text("setup.run", command="reins up"))
    for folder in filter(Path.is_dir, (home.path, home.reins)):
        if shutil.disk_usage(folder).free < _LEAST_ROOM:
            return _row("home", "fail", Text("setup.home_full", path=folder), Text("setup.home_full.hint"))
    return _row("home", "ok", Text("base.plain", text=home.path))


def runtime_row(home: Home, runtime: Runtime) -> Check:
    try:
        kind = "embedded" if runtime.embedded else "own"
        detail = Text(f"setup.runtime_{kind}", version=runtime.version, path=runtime.argv[0])
        if writer := age.older_writer(home, runtime):
            if runtime.embedded and not is_supported(writer):
                return failed("runtime", Refused("setup.too_old_home", path=home.path, version=writer, needed=OLDEST))
            older = Text("setup.older_home", path=home.path, old=writer, new=runtime.version)
            return _row("runtime", "warn", older, Text("setup.older_home.hint"))
    except Problem as problem:
        return failed("runtime", problem)
    return _row("runtime", "ok", detail)


def bundle_row(home: Home, profile: str, runtime: Runtime | None) -> Check:
    folder = home.profile(profile)
    try:
        package = read_package(folder) if (folder / "package.json").exists() else None
        read_patch(folder / PATCH)
        read_patch(home.path / PATCH)
        if not package or REINS.name not in (*package.dependencies, *package.bundles):
            fault = "absent"
        elif package.render() != package.text:
            fault = "bom"
        elif new_session_mode(home, profile, {}).cause == "off":
            fault = "off"
        elif not bundles.in_place(REINS, bundles.reins_files(_manifest(folder)), folder):
            fault = "stale"
        elif needs_repair(package, runtime) and not (
            WEBFIX.name in package.bundles and bundles.in_place(WEBFIX, bundles.webfix_files(), folder)
        ):
            fault = "unrepaired"
        else:
            return _row("bundle", "ok", Text("setup.bundle_ok", profile=profile))
    except Problem as problem:
        return failed("bundle", problem)
    return _row("bundle", "fail", Text(f"setup.bundle_{fault}", profile=profile), _reinstall(profile))


def _manifest(folder: Path) -> bytes:
    try:
        return (REINS.copies(folder)[1] / MANIFEST).read_bytes()
    except OSError:
        return b""


def worker_row(home: Home, profile: str, manifest: bytes, probe: Callable[[list[str]], str | None]) -> Check:
    """Tries the very command that the installed bundle will run; before an install, the one that it would get."""
    try:
        argv = [str(word) for word in json.loads(_manifest(home.profile(profile)) or manifest)["worker"]]
        fault: object = probe(argv) if argv else Text("setup.worker_unnamed")
    except (ValueError, LookupError, TypeError):
        fault = Text("setup.worker_unnamed")
    if fault:
        return _row("worker", "fail", Text("setup.worker_fault", error=fault), _reinstall(profile))
    return _row("worker", "ok", Text("setup.worker_ok", path=argv[0]))


def mode_rows(home: Home, profile: str, env: Mapping[str, str], overlays: Sequence[Path] = ()) -> list[Check]:
    """Empty where the mode cannot be told, which the bundle's row explains."""
    try:
        mode = new_session_mode(home, profile, env, overlays)
    except Problem:
        return []
    state: Literal["ok", "warn", "fail"] = "fail" if mode.broken else "warn" if mode.remedy else "ok"
    return [_row("mode", state, mode.text, mode.remedy)]


def key_row(home: Home, env: Mapping[str, str]) -> Check:
    """Looks where DSH does, and only at whether a key is there."""
    stores = (home.path / ".credentials.yaml", home.path / ".env", Path(".env"))
    if env.get(_KEY, "").strip() or any(_holds_key(path) for path in stores):
        return _row("key", "ok", Text("setup.key_ok"))
    return _row("key", "warn", Text("setup.no_key"), Text("setup.no_key.hint"))


def _holds_key(path: Path) -> bool:
    try:
        return path.is_file() and _STORED_KEY.search(path.read_bytes()) is not None
    except OSError:
        return False
