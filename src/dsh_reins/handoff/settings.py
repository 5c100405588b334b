"""The section [handoff] of the settings."""

from msgspec import Struct


class HandoffSettings(Struct, frozen=True, forbid_unknown_fields=True):
    automatic: bool = True
    """Hand off a top-level web session before DSH would compact it. When off, DSH compacts; `/handoff` still works."""
    summary: bool = True
    """Ask the session's model for the brief's summary. When off, the brief is made from the log alone."""
