"""What handoff adds to Reins."""

from dsh_reins.capability import Capability
from dsh_reins.handoff.settings import HandoffSettings

CAPABILITY = Capability(
    name="handoff",
    order=60,
    settings={"handoff": HandoffSettings},
    health={"handoff": "base.part_handoff"},
    commands={"handoff": "cli.handoff"},
    read_only=("handoff", "handoff list ...", "handoff show ...", "handoff preview ..."),
    chat=("status",),
    routes=("handoff",),
    messages=("handoff",),
)
