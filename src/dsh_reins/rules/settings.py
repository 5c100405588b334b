"""The `[rules]` section of the settings."""

from typing import Annotated

from msgspec import Meta, Struct


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    budget: Annotated[int, Meta(ge=200, le=40_000)] = 8000
    """How many characters of rules are repeated to the agent. Past this you are told which rules are left out."""
    record: Annotated[int, Meta(ge=2000, le=400_000)] = 40_000
    """How many bytes of your own messages the agent is given again after a compaction."""
    model_pass: bool = True
    """Whether the session's model reads each message that may state or lift a rule."""
