"""What the sandbox adds to Reins."""

from dsh_reins.capability import Capability
from dsh_reins.sandbox.settings import SandboxSettings

CAPABILITY = Capability(
    name="sandbox",
    order=30,
    settings={"sandbox": SandboxSettings},
    health={"sandbox": "sandbox.title"},
    chat=("status", "write", "unwrite"),
    routes=("sandbox",),
    messages=("sandbox",),
    joins_calls=True,
)
