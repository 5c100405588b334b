"""What undo adds to Reins."""

from dsh_reins.capability import Capability
from dsh_reins.checkpoints.settings import CheckpointSettings

CAPABILITY = Capability(
    name="checkpoints",
    order=20,
    settings={"checkpoints": CheckpointSettings},
    health={"checkpoints": "checkpoints.title"},
    commands={"changes": "checkpoints.cli_changes", "undo": "checkpoints.cli_undo"},
    chat=("status", "changes", "undo"),
    joins_calls=True,
    needs_user=("changes",),
    routes=("checkpoints",),
    messages=("checkpoints",),
)
