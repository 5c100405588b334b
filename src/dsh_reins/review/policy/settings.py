"""The sections [guard] and [review] of the settings."""

from typing import Literal

from msgspec import Struct

Verdict = Literal["allow", "review", "deny"]


class GuardSettings(Struct, frozen=True, forbid_unknown_fields=True):
    allow: tuple[str, ...] = ()
    """Folders that the hard guard lets the agent search or remove. Absolute, or starting with `~`."""


class Rule(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    verdict: Verdict
    """`allow`, `review` or `deny`. Where several rules match, the strictest holds."""
    command: str = ""
    """The words that a command starts with, such as `docker compose up`. `*` in a word matches any text."""
    tool: str = ""
    """A tool's name, such as `mcp__github__get_*`. Give either this or `command`."""
    project: str = ""
    """The folder of the project in which it holds. Without one, it holds in all."""
    unconfined: bool = False
    """Whether an allow rule for a command also holds outside the sandbox."""
    reason: str = ""
    """Shown to you and to the agent when the rule decides."""
    match: tuple[str, ...] = ()
    """Commands or tool names that the rule must match. They are checked when the settings load."""
    not_match: tuple[str, ...] = ()
    """Commands or tool names that the rule must not match."""


class ReviewSettings(Struct, frozen=True, forbid_unknown_fields=True):
    rules: tuple[Rule, ...] = ()
    """Your own rules, each a `[[review.rules]]` table. None of them opens the hard guard."""
