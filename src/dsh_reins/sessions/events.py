"""The shape that DSH asks of a log's header and of each event, in format 4."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Raw, Struct

FORMAT = 4
_EVENT_TYPES = """
    agent-preset/selected agent/inbox/spliced approval/asked approval/decided approval/policy assistant/attempt
    assistant/message command/done command/run compaction/end compaction/prune compaction/start compaction/summary
    deliverables/presented developer/message feedback/message-delete feedback/message-put feedback/record goal/change
    hook/invoked hook/result image/offload job/registered job/settled llm/retry llm/retry-started model/selection
    permission/preset plan/mode request/context request/header sandbox/mode schedule/change
    session-log-deepseek/delivery-accepted session/end-seed session/title session/title-llm-request step/end
    step/start subagent/catalog subagent/descriptor subagent/model-selection-policy system/message team/member
    team/message/delivered team/message/queued team/task todo/write tool-workflow/agent-end tool-workflow/agent-start
    tool-workflow/run-end tool-workflow/run-start tool/call tool/ptc-dispatch tool/ptc-dispatch-start tool/result
    turn/end turn/start user/message web/deepseek-search-llm-request working-directory/change workspace/changes
"""
KNOWN = frozenset(_EVENT_TYPES.split())
ROLES = {
    "user/message": "user",
    "system/message": "system",
    "developer/message": "developer",
    "assistant/message": "assistant",
    "tool/result": "tool",
}
"""The events that hold a message, and that message's role."""

_Count = Annotated[int, Meta(ge=0)]


class _Part(Struct, frozen=True, gc=False, rename="camel"):
    pass


class Header(_Part, frozen=True, forbid_unknown_fields=True):
    type: Literal["session"]
    version: int
    id: str
    created_at: _Count
    is_seeded: bool
    delegation_depth: _Count
    cwd: str = ""
    parent_session: str = ""
    origin: Literal["subagent"] | msgspec.UnsetType = msgspec.UNSET
    agent_preset: str = ""


class Replacement(_Part, frozen=True):
    op: Literal["replace"]
    start_seq: _Count
    end_seq: _Count


class Event(_Part, frozen=True, forbid_unknown_fields=True):
    type: str
    seq: int
    time: int
    data: Raw
    surface_op: Literal["append"] | Replacement | None = None
    source_event_seqs: tuple[int | tuple[int, int], ...] = ()
    """A pair is a range."""
    ignorable: bool = False


class Source(_Part, frozen=True):
    kind: Annotated[str, Meta(min_length=1)]
    call_id: Any = None


class Block(_Part, frozen=True):
    type: Any = None
    id: Any = None
    name: Any = None
    arguments: Any = None


class Message(_Part, frozen=True):
    role: str
    source: Source
    content: tuple[Block, ...]
    id: Any = None
    tool_call_id: Any = None


class Data(_Part, frozen=True):
    """The fields that tie one event to another. The rest, which is most of a log, is skipped undecoded."""

    turn: Any = None
    step: Any = None
    call_id: Any = None
    name: Any = None
    arguments: Any = None
    command_id: Any = None
    compaction_id: Any = None
    session_id: Any = None
    session_format_version: Any = None
    message_seqs: Any = None
    through_seq: Any = None
    inherited: Any = None
    error: Any = None


class Spoken(Data, frozen=True, kw_only=True):
    message: Message


class Splice(_Part, frozen=True):
    """A change to one of the two queues of waiting messages."""

    target: Literal["next-turn", "next-step"]
    start: _Count
    inserted: tuple[Message, ...]
    removed_count: _Count = 0


decode_header = msgspec.json.Decoder(Header).decode
decode_event = msgspec.json.Decoder(Event).decode
decode_data = msgspec.json.Decoder(Data).decode
decode_spoken = msgspec.json.Decoder(Spoken).decode
decode_splice = msgspec.json.Decoder(Splice).decode
decode_message = msgspec.json.Decoder(Message).decode
