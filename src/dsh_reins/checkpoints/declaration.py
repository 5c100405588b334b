"""What undo adds to Reins."""

from dsh_reins.capability import Capability

CAPABILITY = Capability(name="checkpoints", order=20)
