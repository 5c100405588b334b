"""What DSH asks of a log's header and of the line around each event's data, in format 4."""

from typing import Literal

import msgspec
from msgspec import Raw, Struct

from dsh_reins.dsh.events import Count

FORMAT = 4


class _Part(Struct, frozen=True, gc=False, rename="camel"):
    pass


class Header(_Part, frozen=True, forbid_unknown_fields=True):
    type: Literal["session"]
    version: int
    id: str
    created_at: Count
    is_seeded: bool
    delegation_depth: Count
    cwd: str = ""
    parent_session: str = ""
    origin: Literal["subagent"] | msgspec.UnsetType = msgspec.UNSET
    agent_preset: str = ""


class Replacement(_Part, frozen=True):
    op: Literal["replace"]
    start_seq: Count
    end_seq: Count


class Line(_Part, frozen=True, forbid_unknown_fields=True):
    type: str
    seq: int
    time: int
    data: Raw
    surface_op: Literal["append"] | Replacement | None = None
    source_event_seqs: tuple[int | tuple[int, int], ...] = ()
    """A pair is a range."""
    ignorable: bool = False


decode_header = msgspec.json.Decoder(Header).decode
decode_line = msgspec.json.Decoder(Line).decode
