"""A tool call, as the bundle reports it before it runs."""

import sys
from typing import Any

from msgspec import Struct

PRESET = "reins"
SHELL = "pwsh" if sys.platform == "win32" else "bash"


def is_reins_mode(preset: str) -> bool:
    """A mode that DSH would not name counts as ours, so that not knowing it never switches review off."""
    return preset in (PRESET, "")


class Caller(Struct, frozen=True, kw_only=True, rename="camel"):
    session: str = ""
    """Empty when no agent made the call."""
    ancestors: tuple[str, ...] = ()
    """For a subagent, the sessions above it, nearest first."""

    @property
    def top_session(self) -> str:
        return self.ancestors[-1] if self.ancestors else self.session


class Call(Caller, frozen=True, kw_only=True):
    tool: str
    arguments: Any
    """As the model sent them: DSH has not validated them yet."""
    ticket: int = 0
    """Names this check to the bundle; DSH's own call ids need not be unique."""
    call_id: str = ""
    root_call_id: str = ""
    """The enclosing `run_code` call for a call made inside one; else the same as `call_id`."""
    aside: bool = False
    """DSH's own record marks the session as one of our asides."""
    cwd: str = ""
    workspace: str = ""
    sandbox: str = ""
    """`read-only`, `workspace-write` or `danger-full-access`; empty when DSH would not say."""
    preset: str = ""
    """The permission mode of the top-level session; empty when DSH would not say."""
    can_ask: bool = False
    """False for subagents and under full access, where DSH rejects every question unasked."""

    @property
    def in_reins_mode(self) -> bool:
        return is_reins_mode(self.preset)

    @property
    def escalation(self) -> str:
        """The wider sandbox mode that the call asks for, if any."""
        mode = self.arguments.get("sandbox_permissions") if isinstance(self.arguments, dict) else None
        return mode if isinstance(mode, str) and mode != self.sandbox else ""


class Decision(Struct, frozen=True, kw_only=True):
    """Our answer to a call. The bundle runs the call only on exactly `allow: true`."""

    allow: bool
    code: str = ""
    reason: str = ""
    """For a refusal: what the model reads."""
    grant: str = ""
    """The sandbox mode that this one call may escalate to without DSH asking the user again."""
    prepared: dict[str, object] = {}
    """What each step has for its seam."""
    waiting: dict[str, str] = {}
    """The steps that wait for the result, each with what it wants of it."""
