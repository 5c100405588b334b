"""What the sandbox adds to Reins."""

from dsh_reins.capability import Capability

CAPABILITY = Capability(name="sandbox", order=30)
