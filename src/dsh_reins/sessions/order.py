"""Follows a log as DSH does when it opens one: its turns, steps, tool calls, compactions and context."""

import msgspec

from dsh_reins.dsh import events
from dsh_reins.dsh.events import Data, Message
from dsh_reins.sessions.log_format import FORMAT, Header, Line, Replacement

_ROLES: dict[type[Data], str] = {
    events.UserMessage: "user",
    events.SystemMessage: "system",
    events.DeveloperMessage: "developer",
    events.AssistantMessage: "assistant",
    events.ToolResult: "tool",
}
_IN_A_TURN = (events.RequestHeader, events.RequestContext, events.InnerCall, events.ToolResult)
_SOURCES = {"system": "system-prompt", "assistant": "model", "tool": "tool"}


class Broken(Exception):
    """DSH would stop here. `code` names a cause in the locale."""

    def __init__(self, code: str, /, **params: object) -> None:
        self.code, self.params = code, params


def _require(holds: object, code: str) -> None:
    if not holds:
        raise Broken(code)


class Order:
    def __init__(self, header: Header) -> None:
        self._header = header
        self.seq = 0
        """Of the next event."""
        self._turns = self._steps = 0
        self._in_turn = self._in_step = self._headed = False
        self._inherited = header.is_seeded
        """Still within what a fork copied from its parent."""
        self._foreign = False
        self._calls: dict[object, tuple[object, object]] = {}
        """Those asked for and not answered, with each one's tool and arguments."""
        self._started: set[object] = set()
        self._waiting = {"next-turn": 0, "next-step": 0}
        self._commands: set[object] = set()
        self._compaction: object = None
        self._context: list[int] = []
        self._typed: set[int] = set()

    def take(self, event: Line) -> None:
        if event.seq != self.seq:
            raise Broken("gap", found=event.seq)
        decode = events.DECODERS.get(event.type)
        data = decode(event.data) if decode else None
        if isinstance(data, events.UserMessage | events.Spoken):
            self._message(event, data)
        elif isinstance(data, events.InboxSplice):
            self._queue(data)
        elif event.type in events.KNOWN:
            _require(not event.surface_op, "context")
            self._place(data)
            self._advance(data)
            self._pair(data)
        else:
            _require(event.ignorable, "unknown_event")
        self.seq += 1

    def end(self) -> None:
        _require(not self._inherited, "fork")
        if self._foreign:
            raise Broken("copied")

    def _place(self, data: Data | None) -> None:
        if isinstance(data, _IN_A_TURN):
            _require(self._in_turn, "out_of_order")
        elif isinstance(data, events.InStep) and not isinstance(data, events.StepStart):
            self._require_step(data)

    def _require_step(self, data: events.InStep) -> None:
        _require(self._in_step and (data.turn, data.step) == (self._turns, self._steps), "out_of_order")

    def _advance(self, data: Data | None) -> None:
        """Turns, steps and calls."""
        match data:
            case events.StepStart():
                self._steps += 1
                is_next = (data.turn, data.step) == (self._turns, self._steps)
                _require(self._in_turn and not self._in_step and is_next, "out_of_order")
                self._in_step = True
            case events.StepEnd():
                _require(not self._calls, "unanswered_call")
                self._in_step = False
            case events.ToolCall():
                _require(self._calls.get(data.call_id) == (data.name, data.arguments), "stray_call")
                _require(data.call_id not in self._started, "stray_call")
                self._started.add(data.call_id)
            case events.TurnStart():
                self._turns, self._steps = self._turns + 1, 0
                _require(not self._in_turn and data.turn == self._turns, "out_of_order")
                self._in_turn = True
            case events.TurnEnd():
                _require(self._in_turn and not self._in_step and data.turn == self._turns, "out_of_order")
                self._in_turn = False

    def _pair(self, data: Data | None) -> None:
        """Events that refer to an earlier one."""
        match data:
            case events.CommandRun():
                _require(data.command_id not in self._commands, "unpaired")
                self._commands.add(data.command_id)
            case events.CommandDone():
                _require(data.command_id in self._commands, "unpaired")
            case events.Compaction():
                self._compact(data)
            case events.TitleRequest():
                _require(self._typed.issuperset(data.message_seqs), "title")
            case events.LogDelivered() if data.session_format_version == FORMAT:
                _require(data.through_seq < self.seq, "out_of_order")
                self._foreign |= data.session_id != self._header.id
            case events.SeedEnd():
                self._compaction = None
                if data.inherited:
                    _require(self._header.is_seeded, "fork")
                    self._inherited, self._foreign = False, self._foreign and not self._header.parent_session

    def _compact(self, data: events.Compaction) -> None:
        if isinstance(data, events.CompactionStart):
            _require(self._compaction is None, "unpaired")
            _require(data.turn == (self._turns if self._in_turn else None), "out_of_order")
            self._compaction = data.compaction_id
            return
        _require(self._compaction is not None and self._compaction == data.compaction_id, "unpaired")
        if isinstance(data, events.CompactionEnd):
            self._compaction = None

    def _message(self, event: Line, data: events.UserMessage | events.Spoken) -> None:
        message = data.message if isinstance(data, events.Spoken) else data
        _require(message.id, "no_id")
        _require(message.source.kind != "plugin", "plugin_source")
        source = _SOURCES.get(message.role, message.source.kind)
        _require(source and (message.role, message.source.kind) == (_ROLES[type(data)], source), "role")
        self._place(data)
        match data:
            case events.ToolResult() if event.surface_op == "append":
                self._require_step(data)
                self._answer(data)
            case events.AssistantMessage():
                self._ask(message)
            case events.SystemMessage() if not self._headed:
                _require(not self._context, "before_system")
                self._headed = True
            case events.UserMessage(is_typed=True):
                self._typed.add(event.seq)
            case events.UserMessage(is_compaction=True) if event.surface_op != "append":
                _require(self._compaction, "unpaired")
        self._enter(event)

    def _ask(self, message: Message) -> None:
        for block in message.tool_calls:
            _require(block.id not in self._calls, "stray_call")
            self._calls[block.id] = (block.name, msgspec.json.decode(block.arguments))

    def _answer(self, result: events.ToolResult) -> None:
        call = result.message.tool_call_id
        _require(call == result.message.source.call_id, "stray_call")
        _require(self._calls.pop(call, None), "stray_call")
        _require(call in self._started or result.error, "stray_call")
        self._started.discard(call)

    def _queue(self, splice: events.InboxSplice) -> None:
        _require(splice.start + splice.removed_count <= self._waiting[splice.target], "queue")
        self._waiting[splice.target] += len(splice.inserted) - splice.removed_count

    def _enter(self, event: Line) -> None:
        """A message joins the context, or replaces a stretch of it that it cites whole."""
        if not isinstance(change := event.surface_op, Replacement):
            _require(change, "context")
            self._context.append(event.seq)
            return
        try:
            start = self._context.index(change.start_seq)
            end = self._context.index(change.end_seq, start) + 1
        except ValueError:
            raise Broken("context") from None
        spans = ((each, each) if isinstance(each, int) else each for each in event.source_event_seqs)
        cited = {seq for first, last in spans for seq in range(max(first, 0), min(last, event.seq) + 1)}
        _require(cited.issuperset(self._context[start:end]), "context")
        self._context[start:end] = [event.seq]
