"""Each plugin's health, from its files and from what was recorded. It starts nothing and writes nothing."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from dsh_reins.dsh.profile import read_package
from dsh_reins.locale import Text
from dsh_reins.plugins import layout, manifest
from dsh_reins.plugins.isolation import rows
from dsh_reins.plugins.layout import MODULES
from dsh_reins.plugins.records import LastCheck, Run, SetAside

Health = Literal["ok", "partial", "unchecked", "failed", "off", "set-aside"]


class Status(Struct, frozen=True):
    name: str
    version: str
    health: Health
    detail: Text
    last_check: LastCheck | None
    """Of this very code."""
    isolated: bool


def statuses(profile: Path, checks: dict[str, LastCheck], aside: list[SetAside], run: Run | None) -> list[Status]:
    if not (profile / layout.MANIFEST).exists():
        return []
    package = read_package(profile)
    causes = {entry.name: entry.cause for entry in aside if entry.file is None}
    found, isolated = [], rows.isolated(profile)
    for name in dict.fromkeys([*package.bundles, *package.dependencies]):
        folder = profile / MODULES / name
        about = layout.manifest_of(folder)
        if not layout.is_plugin(name, package) or not (name in package.bundles or layout.table(about, "dsh", "bundle")):
            continue
        version = str(about.get("version") or "")
        check = current_check(profile, name, checks)
        health: tuple[Health, Text]
        if name in causes:
            health = "set-aside", causes[name].text
        elif name not in package.bundles:
            health = "off", Text("plugins.is_off")
        else:
            health = _health(name, folder, check, run if run and run.versions.get(name) == version else None)
        found.append(Status(name, version, *health, check, isolated.get(name, False)))
    return found


def current_check(profile: Path, name: str, checks: dict[str, LastCheck]) -> LastCheck | None:
    """The last check, if it was of the code that is installed now."""
    check = checks.get(name)
    if not check or check.version != str(layout.manifest_of(profile / MODULES / name).get("version") or ""):
        return None
    return check if not check.files or check.files == layout.code_stamp(profile, name) else None


def _health(name: str, folder: Path, check: LastCheck | None, run: Run | None) -> tuple[Health, Text]:
    if not folder.is_dir():
        return "failed", Text("plugins.is_missing")
    if fault := manifest.inspect(folder)[0]:
        return "failed", fault.cause
    if check and check.cause:
        return "failed", check.cause.text
    if run and name in run.idle and not (check and check.time > run.time):
        return "failed", Text("plugins.is_idle", id=run.idle[name], name=name)
    if check and check.not_run:
        return "partial", Text("plugins.is_partly", stages=", ".join(check.not_run))
    if check:
        return "ok", Text("plugins.is_ok")
    return "unchecked", Text("plugins.is_running" if run else "plugins.is_unchecked", name=name)
