"""What asides add to Reins."""

from dsh_reins.capability import Capability

CAPABILITY = Capability(
    name="aside",
    order=70,
    health={"aside": "base.part_aside"},
    routes=("aside",),
    messages=("aside",),
)
