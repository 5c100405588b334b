"""What unattended runs add to Reins."""

from dsh_reins.capability import Capability

CAPABILITY = Capability(name="unattended", order=35)
