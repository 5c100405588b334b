"""The `[plugins]` section of the settings."""

from typing import Annotated

from msgspec import Meta, Struct


class PluginSettings(Struct, frozen=True, forbid_unknown_fields=True):
    patience: Annotated[float, Meta(gt=0, le=3600)] = 20
    """Seconds that plugins may add to a start, a turn or a page load, beyond three times what DSH alone needs."""
    snapshots: Annotated[int, Meta(ge=2, le=1000)] = 20
    """How many snapshots of each profile are kept. The newest last-good one is always among them."""
    background: bool = True
    """Whether a running DSH Web checks, in the background, the plugins that were installed some other way."""
