"""Builds the list of plugins that need the user."""

from dsh_reins.app import App
from dsh_reins.plugins.attention import PluginTroubles
from dsh_reins.plugins.records import Records


def build(app: App) -> PluginTroubles:
    return PluginTroubles(app.home, Records(app.store))
