"""One generation's log as turns: what was said and done, and which files were touched."""

from array import array
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator, MutableSequence, Sequence
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct, field
from msgspec.structs import astuple, replace

from dsh_reins.dsh import events, logs
from dsh_reins.dsh.events import BriefEdit, Todo, Usage
from dsh_reins.dsh.host.handoff import Gauge

CARRY_ON = "carry-on"
"""How the id of the message that resumes a turn in a new session ends."""

Kind = Literal["user", "edit", "agent", "call", "result", "notice"]

_CONVERSATION = (events.AssistantMessage, events.ToolCall, events.ToolResult, events.UserMessage)
_STATE = (
    events.TurnStart,
    events.TurnEnd,
    events.InnerCallEnd,
    events.TodoWrite,
    events.DirectoryChange,
    events.RequestHeader,
    events.RequestContext,
    events.Title,
)
_LATEST_ENTRIES = 3000
"""More than the largest brief can hold."""


class Entry(Struct, frozen=True, gc=False):
    seq: int
    kind: Kind
    text: str
    """For a call, its arguments as JSON."""
    step: int = 0
    name: str = ""
    """The tool, or the sender of a notice."""
    failed: bool = False


class Turn(Struct):
    generation: int
    number: int
    entries: list[Entry] = []
    """All that the user said and the agent's last words; the rest only near the end of the log."""
    seqs: "array[int]" = field(default_factory=lambda: array("q"))
    """Of every entry, kept or not."""
    ending: str = ""
    """DSH's reason, such as `completed` or `aborted`. Empty while the turn runs."""
    resumed: bool = False
    """It began in the generation before."""

    def ref(self, seq: int) -> str:
        return ref_of(self.generation, seq)

    def since(self, seq: int) -> "Turn":
        entries = [entry for entry in self.entries if entry.seq >= seq]
        return replace(self, entries=entries, seqs=self.seqs[bisect_left(self.seqs, seq) :])


class Use(Struct, frozen=True, gc=False):
    """A tool call that succeeded."""

    tool: str
    arguments: str
    cwd: str


class Brief(Struct, frozen=True):
    seq: int = 0
    text: str = ""
    edit: BriefEdit = BriefEdit()

    @property
    def additions(self) -> list[Entry]:
        """What the user wrote into it, if anything."""
        return [Entry(self.seq, "edit", self.edit.added)] if self.edit.added else []


class Transcript(Struct):
    generation: int
    workspace: str
    gauge: Gauge
    """As far as the log tells, and with DSH's default compaction settings."""
    brief: str = ""
    turns: list[Turn] = []
    uses: MutableSequence[Use] = []
    todos: Sequence[Todo] = ()
    todos_turn: int = 0
    """How many turns lay behind when the todos were written."""


def ref_of(generation: int, seq: int) -> str:
    """The pointer that `history` reads from."""
    return f"g{generation}:{seq}"


def read(log: Path, generation: int) -> Transcript:
    """Keeps only what a brief could show, so that a long log takes little memory."""
    reader = _Reader(log, generation)
    turns, answers = reader.transcript.turns, dict[int, Entry]()
    latest = deque[tuple[Turn, Entry]](maxlen=_LATEST_ENTRIES)
    for entry in reader.entries():
        if entry.kind == "edit":  # It belongs to no turn.
            continue
        turn = reader.turn
        if not turn.seqs:  # A turn counts once it holds something, which leaves out the seeded one and any refused one.
            turns.append(turn)
        turn.seqs.append(entry.seq)
        latest.append((turn, entry))
        if entry.kind == "user":
            turn.entries.append(entry)
        elif entry.kind == "agent":
            answers[turn.number] = entry
    for turn, entry in (*((turns[number - 1], answer) for number, answer in answers.items()), *latest):
        turn.entries.append(entry)
    for turn in turns:
        turn.entries = sorted(set(turn.entries), key=lambda entry: entry.seq)
    reader.transcript.gauge = Gauge(**reader.gauge, tokens=sum(astuple(reader.usage)))
    return reader.transcript


def entries_in(log: Path, generation: int) -> Iterator[Entry]:
    """All of them, one at a time."""
    reader = _Reader(log, generation)
    reader.transcript.uses = deque(maxlen=0)
    return reader.entries()


def brief_in(log: Path) -> Brief:
    """The message that a handoff put first in the session."""
    for event, first in logs.read(log, events.UserMessage):
        if first.is_from_reins:
            return Brief(event.seq, first.text, first.source.reins_edit or BriefEdit())
        break
    return Brief()


class _Reader:
    def __init__(self, log: Path, generation: int) -> None:
        head = logs.header(log)
        self.transcript = Transcript(generation, head.cwd, Gauge(session=head.id))
        self.turn = Turn(generation, 1)
        self.gauge: dict[str, Any] = {"session": head.id}
        self.usage = Usage()
        self._log, self._cwd, self._step = log, head.cwd, 0
        self._calls: dict[str, Use] = {}

    def entries(self) -> Iterator[Entry]:
        for event, data in logs.read(self._log, *_CONVERSATION, *_STATE):
            # Compaction's replacements only repeat, in short, what is there.
            if not event.replaces and (entry := self._take(event.seq, data)):
                self._step = entry.step
                yield entry

    def _take(self, seq: int, data: events.Data) -> Entry | None:
        if isinstance(data, events.AssistantMessage):
            self.usage = data.usage or self.usage
            text = data.message.text
            return Entry(seq, "agent", text, data.step) if text else None
        if isinstance(data, events.ToolCall):
            self._calls[data.call_id] = Use(data.name, data.arguments, self._cwd)
            return Entry(seq, "call", data.arguments, data.step, data.name)
        if isinstance(data, events.ToolResult):
            message = data.message
            use = self._calls.pop(message.tool_call_id, None)
            if use and not message.is_error:
                self.transcript.uses.append(use)
            return Entry(seq, "result", message.text, data.step, use.tool if use else "", message.is_error)
        if isinstance(data, events.UserMessage):
            return self._message(seq, data)
        self._follow(data)
        return None

    def _follow(self, data: events.Data) -> None:
        transcript = self.transcript
        match data:
            case events.TurnStart():
                self.turn, self._step = Turn(transcript.generation, len(transcript.turns) + 1), 0
            case events.TurnEnd():
                self.turn.ending = data.reason.kind
            case events.InnerCallEnd(is_error=False):
                transcript.uses.append(Use(data.name, data.arguments, self._cwd))
            case events.TodoWrite():
                transcript.todos, transcript.todos_turn = data.todos, len(transcript.turns)
            case events.DirectoryChange():
                self._cwd = data.cwd or transcript.workspace
            case events.RequestHeader():
                self.gauge["reserved"] = data.header.config.max_tokens
            case events.RequestContext():
                self.gauge["window"] = data.context_window
            case events.Title():
                self.gauge["title"] = data.title

    def _message(self, seq: int, said: events.UserMessage) -> Entry | None:
        if said.is_typed:
            attached = (f"[{block.type} not carried over]" for block in said.content if block.type != "text")
            return Entry(seq, "user", "\n".join(filter(None, (said.text, *attached))))
        if said.is_notice:
            return Entry(seq, "notice", said.text, self._step, said.source.kind)
        if said.is_from_reins and said.id.endswith(CARRY_ON):
            self.turn.resumed = True
        elif said.is_from_reins and self.transcript.generation > 1 and not self.transcript.brief:
            self.transcript.brief = said.text
            if (edit := said.source.reins_edit) and edit.added:
                return Entry(seq, "edit", edit.added)
        return None
