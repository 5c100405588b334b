"""What the demo adds to Reins."""

from dsh_reins.capability import Capability

CAPABILITY = Capability(
    name="demo",
    order=1,
    commands={"demo": "cli.demo"},
    messages=("demo", "try_out"),
)
