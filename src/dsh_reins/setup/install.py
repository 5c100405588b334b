"""Adding Reins to a profile. `package.json` changes last and in one step, so an interruption leaves DSH working."""

import os
import subprocess
from pathlib import Path

from dsh_reins.dsh import desktop
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.profile import Package, edit_package, read_package
from dsh_reins.dsh.runtime import Runtime
from dsh_reins.errors import BadInput, Refused
from dsh_reins.files import private_dir, write_atomic
from dsh_reins.setup import bundles
from dsh_reins.setup.bundles import OWN_FOLDER, REINS, WEBFIX, Bundle, Files

WEB_APP = "@deepseek-ai/dsh-web-app"
ORIGINAL = f"{OWN_FOLDER}/package.before"
"""`package.json` as we found it, so that uninstall can give back its very bytes."""


def install(home: Home, profile: str, runtime: Runtime | None, manifest: bytes, *, switch_on: bool = True) -> bool:
    """Install or refresh the bundles, and say whether anything changed.

    Without `switch_on`, a Reins that the user has switched off is refreshed and stays off.
    """
    folder = home.profile(profile)
    if not (folder / "package.json").exists():
        create_profile(home, folder, runtime)
    package = read_package(folder)
    wanted = {WEBFIX: bundles.webfix_files()} if needs_repair(package, runtime) else {}
    wanted[REINS] = bundles.reins_files(manifest)
    _enlist(package, wanted, switch_on)
    if package.render() == package.text and all(bundles.in_place(*item, folder) for item in wanted.items()):
        return False

    desktop.require_closed(folder)
    with edit_package(folder) as package:
        for bundle, files in wanted.items():
            bundles.place(bundle, files, folder)
        if REINS.name not in package.dependencies:
            write_atomic(folder / ORIGINAL, package.text.encode())
        _enlist(package, wanted, switch_on)
    return True


def require_web(home: Home, profile: str) -> None:
    """Refuse a profile that would never print a URL, before anything is put in it."""
    folder = home.profile(profile)
    if profile == "web":
        return
    if desktop.is_desktop(folder) or not folder.is_dir() or WEB_APP not in read_package(folder).bundles:
        raise BadInput("setup.not_web", profile=profile)


def needs_repair(package: Package, runtime: Runtime | None) -> bool:
    """Only the Python wheel has the fault. A wrapper script may hide one, so the repair also checks as it loads."""
    if WEB_APP not in package.bundles or desktop.is_desktop(package.path.parent):
        return False
    return WEBFIX.name in package.bundles or (runtime is not None and not runtime.from_npm)


def _enlist(package: Package, wanted: dict[Bundle, Files], switch_on: bool) -> None:
    for bundle in wanted:
        stays_off = bundle is REINS and not switch_on and bundle.name in package.dependencies
        package.dependencies[bundle.name] = bundle.spec
        if bundle.name not in package.bundles and not stays_off:
            package.bundles.append(bundle.name)


def create_profile(home: Home, folder: Path, runtime: Runtime | None) -> None:
    """Only DSH knows what its profiles hold, and it makes a missing one when asked to print it."""
    if desktop.is_desktop(folder):
        raise Refused("setup.no_desktop", path=folder)
    if runtime is None:
        raise Refused("setup.no_runtime")
    private_dir(home.path)
    try:
        said = subprocess.run(
            runtime.command(["--profile", folder.name, "--dump-config"]),
            env={**os.environ, "DSH_HOME": str(home.path)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=120,
        ).stderr.decode(errors="replace")
    except subprocess.TimeoutExpired as error:
        said = str(error)
    made = folder / "package.json"
    if made.exists() and not made.stat().st_size:  # DSH would never write it again, nor start with it.
        made.unlink()
    if "ENOSPC" in said:
        raise Refused("setup.home_full", path=home.path)
    if not made.exists():
        # Node prints the offending source line and a stack around the message.
        cause = next((line for line in said.splitlines() if line.startswith("Error")), said.strip())
        raise Refused("setup.no_profile", name=folder.name, error=cause)


def add_repair(folder: Path, runtime: Runtime) -> None:
    """Give a profile the page's repair alone, if this runtime needs it."""
    with edit_package(folder) as package:
        if WEBFIX.name not in package.bundles and needs_repair(package, runtime):
            bundles.place(WEBFIX, bundles.webfix_files(), folder)
            package.dependencies[WEBFIX.name] = WEBFIX.spec
            package.bundles.append(WEBFIX.name)
