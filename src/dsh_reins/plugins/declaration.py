"""What plugin safety adds to Reins."""

from dsh_reins.capability import Capability
from dsh_reins.plugins.settings import PluginSettings

CAPABILITY = Capability(
    name="plugins",
    order=90,
    settings={"plugins": PluginSettings},
    health={"plugins": "base.part_plugins"},
    commands={"plugins": "cli.plugins"},
    read_only=("plugins", "plugins list ...", "plugins snapshots ...", "plugins check ...", "plugins compat ..."),
    needs_user=("plugin_troubles",),
    routes=("plugins", "plugin_page"),
    messages=("plugins", "plugin_faults", "drift", "isolation"),
)
