"""The sections [reviewer] and [hosts] of the settings."""

from typing import Annotated

from msgspec import Meta, Struct


class ReviewerSettings(Struct, frozen=True, forbid_unknown_fields=True):
    enabled: bool = True
    """Whether a model judges what the local rules leave. If not, you are asked."""
    provider: str = ""
    """The reviewer's provider, as DSH names it. Empty for the session's."""
    model: str = ""
    """The reviewer's model. Empty for the session's."""
    effort: str = ""
    """One of the reasoning efforts that the model lists. Empty for the lowest that still reasons."""
    instructions: Annotated[str, Meta(max_length=8000)] = ""
    """Your own guidance for the reviewer, such as which hosts are yours."""
    context_chars: Annotated[int, Meta(ge=2000, le=1_000_000)] = 60_000
    """The most characters that the reviewer is shown. A call that does not fit whole goes to you."""
    timeout_seconds: Annotated[float, Meta(gt=0, le=3600)] = 90
    """How long one review may take, with its queueing and retries."""
    concurrency: Annotated[int, Meta(ge=1, le=64)] = 4
    """How many reviews may be under way at once."""
    question_seconds: Annotated[float, Meta(gt=0, le=86_400)] = 600
    """How long a question waits for you before it becomes a refusal."""
    audit_entries: Annotated[int, Meta(ge=1, le=1_000_000)] = 20_000
    """How many decisions the audit keeps. The oldest go first."""
    audit_arguments: bool = False
    """Whether the audit also keeps a redacted excerpt of the arguments of calls that were allowed at once."""


class HostSettings(Struct, frozen=True, forbid_unknown_fields=True):
    allow: tuple[str, ...] = ()
    """What code in the sandbox may reach unasked: `*.example.com`, `db.example.com:5432` or `localhost:6379`."""
    deny: tuple[str, ...] = ()
    """What it may never reach, written the same way. This outranks `allow`."""
