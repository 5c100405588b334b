"""The `[rules]` section of the settings."""

from typing import Annotated

from msgspec import Meta, Struct


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    budget: Annotated[int, Meta(ge=200, le=40_000)] = 8000
    """How many characters of rules are repeated to the agent. Past this you are told which rules are left out."""
    model_pass: bool = True
    """Whether the session's model reads your messages for rules before a compaction or a handoff."""
