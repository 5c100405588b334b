"""The section [unattended] of the settings."""

from typing import Annotated

from msgspec import Meta, Struct

MOST = 10**12


class UnattendedSettings(Struct, frozen=True, forbid_unknown_fields=True):
    outage_minutes: Annotated[float, Meta(ge=0, le=10_080)] = 60
    """How long a rate limit, server error or lost network is waited out. 0 leaves it to DSH's five tries."""
    max_minutes: Annotated[float, Meta(ge=0, le=MOST)] = 0
    """How long a session may work before it pauses. Idle time does not count. 0 for no limit."""
    max_steps: Annotated[int, Meta(ge=0, le=MOST)] = 0
    """How many steps a session and its subagents may take before it pauses. 0 for no limit."""
    max_tokens: Annotated[int, Meta(ge=0, le=MOST)] = 0
    """How many tokens a session may use before it pauses: input, cached and output. 0 for no limit."""
    notify: Annotated[tuple[str, ...], Meta(max_length=20)] = ()
    """Apprise URLs that get each notice, such as `ntfys://ntfy.sh/my-topic`. With none, nothing leaves the machine."""
    long_run_minutes: Annotated[float, Meta(ge=0, le=MOST)] = 10
    """You are notified when a run that took this long ends."""
