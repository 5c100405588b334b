"""What ports adds to Reins."""

from dsh_reins.capability import Capability

CAPABILITY = Capability(
    name="ports",
    order=40,
    health={"ports": "base.part_ports"},
    commands={"ports": "cli.ports"},
    read_only=("ports", "ports NUMBER"),
    routes=("ports",),
    messages=("ports",),
)
