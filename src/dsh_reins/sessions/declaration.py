"""What session upkeep adds to Reins."""

from dsh_reins.capability import Capability

CAPABILITY = Capability(
    name="sessions",
    order=80,
    health={"sessions": "base.part_sessions"},
    commands={"sessions": "cli.sessions"},
    read_only=("sessions", "sessions check ...", "sessions prune ...", "sessions restore ..."),
    messages=("sessions",),
)
