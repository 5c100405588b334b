"""The `[checkpoints]` section of config.toml."""

from typing import Annotated

from msgspec import Meta, Struct

_Positive = Annotated[int, Meta(ge=1)]


class CheckpointSettings(Struct, frozen=True, forbid_unknown_fields=True):
    file_mb: _Positive = 2048
    """A larger file is not kept."""
    workspace_mb: _Positive = 8192
    """Of a workspace that holds more, the largest files are not kept."""
    workspace_files: _Positive = 300_000
    """Of a workspace with more files and folders, only the files that a call names are kept."""
    store_mb: _Positive = 20_480
    """The oldest changes are dropped to keep the store below this size."""
    days: _Positive = 30
    """How long a change can be undone."""
    wait_seconds: Annotated[float, Meta(gt=0, le=600)] = 15
    """How long a call waits for its checkpoint. After that it runs without one, under strict review."""
