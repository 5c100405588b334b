"""DSH's session events as Python types. No other module knows their names or fields.

Each type has only the fields that Reins reads. The rest, which is most of a log, is skipped undecoded.
"""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct, field

MALFORMED = (msgspec.DecodeError, UnicodeError, RecursionError)
"""What decoding an event can raise."""

Count = Annotated[int, Meta(ge=0)]
_Id = str | int | None


class Data(Struct, frozen=True, gc=False, rename="camel"):
    """What an event holds, or a part of it."""


class Event(Struct, frozen=True, gc=False, rename="camel"):
    """One line of a log, with its data not decoded yet."""

    type: str
    seq: int = 0
    time: float = 0
    """Milliseconds since the epoch."""
    raw: Raw = field(default=Raw(b"null"), name="data")
    surface_op: Any = None

    @property
    def data(self) -> Any:
        """As plain JSON, for tests. The product uses `decoded`."""
        return msgspec.json.decode(self.raw)

    @property
    def replaces(self) -> bool:
        """A compaction wrote it in place of earlier messages, which stay in the log."""
        return self.surface_op not in (None, "append")


class Block(Data, frozen=True):
    type: str = ""
    text: str = ""
    id: _Id = None
    """This, `name` and `arguments` belong to a tool call."""
    name: str | None = None
    arguments: Raw = Raw(b"null")


class BriefEdit(Data, frozen=True):
    """What the user changed in a handoff's brief. Reins writes it beside the brief, where no model reads it."""

    added: str = ""
    removed: tuple[str, ...] = ()
    """The refs of quoted entries."""


class Source(Data, frozen=True):
    kind: str = ""
    reins_edit: BriefEdit | None = None
    call_id: _Id = None
    baseline: bool = False
    """Of instructions: they replace all that came before."""


class Message(Data, frozen=True):
    content: tuple[Block, ...]
    id: str = ""
    role: str = ""
    source: Source = Source()
    tool_call_id: str = ""
    is_error: bool = False

    @property
    def text(self) -> str:
        return _text(self.content)

    @property
    def tool_calls(self) -> list[Block]:
        return [block for block in self.content if block.type == "tool-call"]


class UserMessage(Message, frozen=True):
    """DSH and plugins speak in the user's role too."""

    @property
    def is_typed(self) -> bool:
        return self.source.kind == "user"

    @property
    def is_late_answer(self) -> bool:
        """The user answered a question card after its time-out."""
        return self.source.kind == "user-question-reply"

    @property
    def is_notice(self) -> bool:
        """News for the agent, such as that a job has ended."""
        return self.is_late_answer or self.source.kind in ("tool-jobs", "subagent-settled", "agent-message", "schedule")

    @property
    def is_from_reins(self) -> bool:
        return self.source.kind == "plugin:reins"

    @property
    def is_instructions(self) -> bool:
        """Text from AGENTS.md and its like."""
        return self.source.kind == "agent-instructions"

    @property
    def is_compaction(self) -> bool:
        return self.source.kind == "compact-checkpoint"


class PermissionMode(Data, frozen=True):
    preset: str = ""


class InStep(Data, frozen=True):
    turn: int = 0
    step: int = 0


class StepStart(InStep, frozen=True): ...


class StepEnd(InStep, frozen=True): ...


class AssistantAttempt(InStep, frozen=True): ...


class Spoken(InStep, frozen=True, kw_only=True):
    message: Message


class SystemMessage(Spoken, frozen=True): ...


class DeveloperMessage(Spoken, frozen=True): ...


class Usage(Data, frozen=True):
    input_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0


class AssistantMessage(Spoken, frozen=True):
    usage: Usage | None = None


class ToolResult(Spoken, frozen=True):
    error: Any = None
    """Set when DSH itself answers for a call that never ran."""


class ToolCall(InStep, frozen=True):
    call_id: str = ""
    name: str = ""
    arguments: str = ""
    """The model's own text, which need not be JSON."""


class InnerCall(Data, frozen=True):
    """A call from inside `run_code`."""

    call_id: str = field(default="", name="subCallId")
    root_call_id: str = ""
    name: str = ""
    raw_arguments: Raw = field(default=Raw(b"null"), name="arguments")

    @property
    def arguments(self) -> str:
        """As JSON."""
        return bytes(self.raw_arguments).decode()


class InnerCallStart(InnerCall, frozen=True): ...


class InnerCallEnd(InnerCall, frozen=True):
    content: tuple[Block, ...] = ()
    is_error: bool = False

    @property
    def text(self) -> str:
        return _text(self.content)


class TurnStart(Data, frozen=True):
    turn: int = 0


class Ending(Data, frozen=True):
    kind: str = ""
    """`completed`, `blocked`, `aborted`, `error` or `interrupted`."""
    error: Any = None

    @property
    def message(self) -> str:
        """What the error says, if there was one."""
        return str(self.error.get("message", "")) if isinstance(self.error, dict) else ""


class TurnEnd(Data, frozen=True):
    turn: int = 0
    reason: Ending = Ending()


class Todo(Data, frozen=True):
    content: str
    status: str


class TodoWrite(Data, frozen=True):
    todos: tuple[Todo, ...]


class DirectoryChange(Data, frozen=True):
    cwd: str | None = None


class _ModelConfig(Data, frozen=True):
    max_tokens: int = 0


class _RequestHeader(Data, frozen=True):
    config: _ModelConfig = _ModelConfig()


class RequestHeader(Data, frozen=True):
    header: _RequestHeader = _RequestHeader()


class RequestContext(Data, frozen=True):
    context_window: int = 0


class TitleRequest(Data, frozen=True):
    message_seqs: tuple[int, ...] = ()


class Title(TitleRequest, frozen=True):
    title: str = ""


class _JobStarter(Data, frozen=True):
    call_id: str = ""


class JobRegistered(Data, frozen=True):
    job_id: str
    label: str = ""
    tool_call: _JobStarter = _JobStarter()


class JobSettled(Data, frozen=True):
    job_id: str


class CommandRun(Data, frozen=True):
    command_id: _Id = None


class CommandDone(Data, frozen=True):
    command_id: _Id = None


class Compaction(Data, frozen=True):
    compaction_id: _Id = None
    turn: int | None = None


class CompactionStart(Compaction, frozen=True): ...


class CompactionSummary(Compaction, frozen=True): ...


class CompactionEnd(Compaction, frozen=True): ...


class InboxSplice(Data, frozen=True):
    """A change to one of the two queues of waiting messages."""

    target: Literal["next-turn", "next-step"]
    start: Count
    inserted: tuple[UserMessage, ...]
    removed_count: Count = 0


class LogDelivered(Data, frozen=True):
    """The model's provider has received the log up to here."""

    session_id: str = ""
    session_format_version: int | None = None
    through_seq: int = 0


class SeedEnd(Data, frozen=True):
    inherited: bool = False


TYPES: dict[str, type[Data]] = {
    "agent/inbox/spliced": InboxSplice,
    "assistant/attempt": AssistantAttempt,
    "assistant/message": AssistantMessage,
    "command/done": CommandDone,
    "command/run": CommandRun,
    "compaction/end": CompactionEnd,
    "compaction/start": CompactionStart,
    "compaction/summary": CompactionSummary,
    "developer/message": DeveloperMessage,
    "job/registered": JobRegistered,
    "job/settled": JobSettled,
    "permission/preset": PermissionMode,
    "request/context": RequestContext,
    "request/header": RequestHeader,
    "session-log-deepseek/delivery-accepted": LogDelivered,
    "session/end-seed": SeedEnd,
    "session/title": Title,
    "session/title-llm-request": TitleRequest,
    "step/end": StepEnd,
    "step/start": StepStart,
    "system/message": SystemMessage,
    "todo/write": TodoWrite,
    "tool/call": ToolCall,
    "tool/ptc-dispatch": InnerCallEnd,
    "tool/ptc-dispatch-start": InnerCallStart,
    "tool/result": ToolResult,
    "turn/end": TurnEnd,
    "turn/start": TurnStart,
    "user/message": UserMessage,
    "working-directory/change": DirectoryChange,
}
_UNREAD = """
    agent-preset/selected approval/asked approval/decided approval/policy compaction/prune deliverables/presented
    feedback/message-delete feedback/message-put feedback/record goal/change hook/invoked hook/result image/offload
    llm/retry llm/retry-started model/selection plan/mode sandbox/mode schedule/change
    subagent/catalog subagent/descriptor subagent/model-selection-policy team/member team/message/delivered
    team/message/queued team/task tool-workflow/agent-end tool-workflow/agent-start tool-workflow/run-end
    tool-workflow/run-start web/deepseek-search-llm-request workspace/changes
"""
KNOWN = frozenset((*TYPES, *_UNREAD.split()))
"""Every type that DSH accepts in a log."""

DECODERS = {name: msgspec.json.Decoder(kind).decode for name, kind in TYPES.items()}

D = TypeVar("D", bound=Data)


def decoded(events: Iterable[Event], *kinds: type[D]) -> Iterator[tuple[Event, D]]:
    """The events of those kinds, each with its data. Raises one of MALFORMED."""
    decoders: dict[str, Any] = {name: DECODERS[name] for name, kind in TYPES.items() if issubclass(kind, kinds)}
    for event in events:
        if decode := decoders.get(event.type):
            yield event, decode(event.raw)


def _text(content: tuple[Block, ...]) -> str:
    return "\n".join([block.text for block in content if block.type == "text"])
