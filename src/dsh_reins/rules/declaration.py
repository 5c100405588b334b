"""What standing rules add to Reins."""

from dsh_reins.capability import Capability
from dsh_reins.rules.settings import Settings

CAPABILITY = Capability(
    name="rules",
    order=50,
    settings={"rules": Settings},
    health={"rules": "base.part_rules"},
    commands={"rules": "cli.rules"},
    read_only=("rules", "rules WORD", "rules show ...", "rules extract ..."),
    chat=("status",),
    joins_calls=True,
    needs_user=("breaches",),
    routes=("rules",),
    messages=("rules", "record"),
)
