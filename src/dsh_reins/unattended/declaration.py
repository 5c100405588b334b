"""What unattended runs add to Reins."""

from dsh_reins.capability import Capability
from dsh_reins.unattended.settings import UnattendedSettings

CAPABILITY = Capability(
    name="unattended",
    order=35,
    settings={"unattended": UnattendedSettings},
    health={"unattended": "unattended.notices"},
    commands={"status": "unattended.about_status", "notify": "unattended.about_notify"},
    read_only=("status",),
    chat=("status", "limit", "resume"),
    routes=("unattended",),
    messages=("unattended",),
    joins_calls=True,
    needs_user=("unattended",),
)
