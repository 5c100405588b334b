"""What setup adds to Reins."""

from dsh_reins.capability import Capability

CAPABILITY = Capability(
    name="setup",
    order=0,
    commands={"up": "cli.up", "install": "cli.install", "uninstall": "cli.uninstall", "doctor": "cli.doctor"},
    read_only=("doctor",),
    messages=("setup",),
)
