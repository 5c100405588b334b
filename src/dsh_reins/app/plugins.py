from pathlib import Path

from dsh_reins.app import App
from dsh_reins.dsh.profile import edit_package
from dsh_reins.dsh.runtime import Runtime
from dsh_reins.plugins.service import Plugins, Setup
from dsh_reins.setup import bundles, install


def build(app: App) -> Plugins:
    setup = Setup(lambda folder, runtime: install.create_profile(app.home, folder, runtime), _repair)
    return Plugins(app.home, app.store, app.config, setup)


def _repair(profile: Path, runtime: Runtime) -> None:
    with edit_package(profile) as package:
        if bundles.WEBFIX.name not in package.bundles and install.needs_repair(package, runtime):
            bundles.place(bundles.WEBFIX, bundles.webfix_files(), profile)
            package.dependencies[bundles.WEBFIX.name] = bundles.WEBFIX.spec
            package.bundles.append(bundles.WEBFIX.name)
