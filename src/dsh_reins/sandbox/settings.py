"""The `[sandbox]` section of config.toml."""

from typing import Annotated

from msgspec import Meta, Struct

Paths = tuple[Annotated[str, Meta(pattern=r"^(?:~[/\\]|/|[A-Za-z]:[/\\])")], ...]


class SandboxSettings(Struct, frozen=True, forbid_unknown_fields=True):
    enabled: bool = True
    """Whether calls in the Reins mode get the tight sandbox. Without it they get DSH's own, and strict review."""
    writable: Paths = ()
    """Further folders that every session may write. They are checkpointed like the workspace."""
    hidden: Paths = ()
    """Further files and folders that sandboxed commands cannot read."""
    readable: Paths = ()
    """Files and folders that sandboxed commands may read, although Reins takes them for credentials."""
