"""Builds plugin safety."""

from functools import partial

from dsh_reins.app import App
from dsh_reins.plugins.service import Installer, Plugins
from dsh_reins.setup import install


def build(app: App) -> Plugins:
    setup = Installer(partial(install.create_profile, app.home), install.add_repair)
    return Plugins(app.home, app.store, app.config, app.link, setup)
