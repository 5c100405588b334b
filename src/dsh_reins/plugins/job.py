"""One piece of plugin work that a running DSH asks for, and how it ends. Both cross a pipe to the job's own process."""

from typing import Literal

from msgspec import Struct

from dsh_reins.plugins.records import StoredText

Action = Literal[
    "install", "enable_bundle", "enable_row", "exempt", "uninstall", "take_back", "check", "restore", "set_aside",
    "remove", "rollback",
]  # fmt: skip

FOR_DSH: tuple[Action, ...] = ("install", "enable_bundle", "enable_row", "exempt", "uninstall", "take_back")
"""DSH's plugin manager waits for these, and shows their success itself."""
UNDER_DSH_LOCK: tuple[Action, ...] = ("install", "uninstall", "take_back")
"""DSH holds its lock on the profile while it waits for these."""
WITH_TRIAL: tuple[Action, ...] = ("install", "enable_bundle", "enable_row", "exempt", "check", "restore", "rollback")
"""Only these take long, and only these can be cancelled."""


class Request(Struct, frozen=True):
    action: Action
    target: str
    """A spec, a package's name, a row's id or a snapshot's number."""
    profile: str = ""
    """Empty for the one that DSH runs."""
    registry: str = ""
    dsh_version: str = ""
    """The one that an exemption is for."""
    dsh: tuple[str, ...] = ()
    """The command that started DSH. Empty if it cannot be told."""
    overruled: str = ""
    """The signature of a refusal that the user has seen and overruled."""


class Result(Struct, frozen=True):
    state: Literal["done", "refused", "failed", "cancelled"]
    text: StoredText
    snapshot: int | None = None
    """The way back."""
    remedy: StoredText | None = None
    details: str = ""
    """The original error, redacted."""
    signature: str = ""
    """Of a refusal that can be overruled."""
    pnpm_output: str = ""
    """For DSH to act on, as if it had run pnpm: it then tries a mirror, or asks about install scripts."""
