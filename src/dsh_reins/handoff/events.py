"""The parts of DSH's events that a handoff reads. The rest of each is skipped undecoded."""

from typing import Any

import msgspec
from msgspec import Raw, Struct


class _Data(Struct, frozen=True, gc=False, rename="camel"):
    pass


class Block(_Data, frozen=True):
    type: str
    text: str = ""


class Message(_Data, frozen=True):
    content: tuple[Block, ...]
    tool_call_id: str = ""
    is_error: bool = False

    @property
    def text(self) -> str:
        return "\n".join([block.text for block in self.content if block.type == "text"])


class Kind(_Data, frozen=True):
    kind: str


class Said(Message, frozen=True, kw_only=True):
    id: str
    source: Kind


class Usage(_Data, frozen=True):
    input_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0


class Answered(_Data, frozen=True):
    step: int
    message: Message
    usage: Usage | None = None


class Called(_Data, frozen=True):
    step: int
    call_id: str
    name: str
    arguments: str


class Returned(_Data, frozen=True):
    step: int
    message: Message


class Dispatched(_Data, frozen=True):
    """A call from inside `run_code`."""

    name: str
    arguments: Raw
    is_error: bool = False


class Todo(_Data, frozen=True):
    content: str
    status: str


class Planned(_Data, frozen=True):
    todos: tuple[Todo, ...]


_SHAPES: dict[str, Any] = {
    "user/message": Said,
    "assistant/message": Answered,
    "tool/call": Called,
    "tool/result": Returned,
    "tool/ptc-dispatch": Dispatched,
    "todo/write": Planned,
    # These are few, or small.
    **dict.fromkeys(("turn/start", "turn/end", "working-directory/change", "session/title"), dict),
    **dict.fromkeys(("request/header", "request/context"), dict),
}
DECODERS = {kind: msgspec.json.Decoder(shape).decode for kind, shape in _SHAPES.items()}
