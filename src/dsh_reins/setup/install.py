"""Adding Reins to a profile."""

import os
import subprocess
from pathlib import Path

from dsh_reins.dsh.home import Home
from dsh_reins.dsh.profile import edit_package
from dsh_reins.dsh.runtime import Runtime
from dsh_reins.errors import Refused
from dsh_reins.setup import bundles
from dsh_reins.setup.bundles import REINS, WEBFIX


def install(home: Home, profile: str, runtime: Runtime, manifest: bytes) -> None:
    folder = home.profile(profile)
    if not (folder / "package.json").exists():
        _create(home, folder, runtime)
    with edit_package(folder) as package:
        wanted = {REINS: bundles.reins_files(manifest)}
        if "@deepseek-ai/dsh-web-app" in package.bundles:
            wanted = {WEBFIX: bundles.webfix_files(), **wanted}
        for bundle, files in wanted.items():
            bundles.place(bundle, files, folder)
            package.dependencies[bundle.name] = bundle.spec
            if bundle.name not in package.bundles:
                package.bundles.append(bundle.name)


def _create(home: Home, folder: Path, runtime: Runtime) -> None:
    done = subprocess.run(
        [*runtime.argv, "--profile", folder.name, "--dump-config"],
        env={**os.environ, "DSH_HOME": str(home.path)},
        capture_output=True,
    )
    if not (folder / "package.json").exists():
        raise Refused("setup.no_url", output=done.stderr.decode(errors="replace"))
