"""Follows a log as DSH does when it opens one: its turns, steps, tool calls, compactions and context."""

from dsh_reins.sessions import events
from dsh_reins.sessions.events import KNOWN, ROLES, Data, Event, Header, Message, Replacement, Splice

_IN_A_STEP = ("step/end", "system/message", "developer/message", "assistant/message", "assistant/attempt", "tool/call")
_IN_A_TURN = ("request/header", "request/context", "tool/ptc-dispatch", "tool/ptc-dispatch-start", "tool/result")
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

    def take(self, event: Event) -> None:
        if event.seq != self.seq:
            raise Broken("gap", found=event.seq)
        if event.type in ROLES:
            self._message(event)
        elif event.type == "agent/inbox/spliced":
            self._queue(events.decode_splice(event.data))
        elif event.type in KNOWN:
            _require(not event.surface_op, "context")
            self._relate(event.type, events.decode_data(event.data))
        else:
            _require(event.ignorable, "unknown_event")
        self.seq += 1

    def end(self) -> None:
        _require(not self._inherited, "fork")
        if self._foreign:
            raise Broken("copied")

    def _place(self, kind: str, data: Data) -> None:
        if kind in _IN_A_STEP:
            _require(self._in_step and (data.turn, data.step) == (self._turns, self._steps), "out_of_order")
        elif kind in _IN_A_TURN:
            _require(self._in_turn, "out_of_order")

    def _relate(self, kind: str, data: Data) -> None:
        self._place(kind, data)
        match kind:
            case "step/start":
                self._steps += 1
                is_next = (data.turn, data.step) == (self._turns, self._steps)
                _require(self._in_turn and not self._in_step and is_next, "out_of_order")
                self._in_step = True
            case "step/end":
                _require(not self._calls, "unanswered_call")
                self._in_step = False
            case "tool/call":
                _require(self._calls.get(data.call_id) == (data.name, data.arguments), "stray_call")
                _require(data.call_id not in self._started, "stray_call")
                self._started.add(data.call_id)
            case "turn/start":
                self._turns, self._steps = self._turns + 1, 0
                _require(not self._in_turn and data.turn == self._turns, "out_of_order")
                self._in_turn = True
            case "turn/end":
                _require(self._in_turn and not self._in_step and data.turn == self._turns, "out_of_order")
                self._in_turn = False
            case "command/run":
                _require(data.command_id not in self._commands, "unpaired")
                self._commands.add(data.command_id)
            case "command/done":
                _require(data.command_id in self._commands, "unpaired")
            case "compaction/start":
                _require(self._compaction is None, "unpaired")
                _require(data.turn == (self._turns if self._in_turn else None), "out_of_order")
                self._compaction = data.compaction_id
            case "compaction/summary" | "compaction/end":
                _require(self._compaction is not None and self._compaction == data.compaction_id, "unpaired")
                self._compaction = None if kind == "compaction/end" else self._compaction
            case "session/title" | "session/title-llm-request":
                _require(self._typed.issuperset(data.message_seqs), "title")
            case "session-log-deepseek/delivery-accepted" if data.session_format_version == events.FORMAT:
                _require(data.through_seq < self.seq, "out_of_order")
                self._foreign |= data.session_id != self._header.id
            case "session/end-seed":
                self._compaction = None
                if data.inherited is True:
                    _require(self._header.is_seeded, "fork")
                    self._inherited, self._foreign = False, self._foreign and not self._header.parent_session

    def _message(self, event: Event) -> None:
        kind = event.type
        spoken = None if kind == "user/message" else events.decode_spoken(event.data)
        message = spoken.message if spoken else events.decode_message(event.data)
        _require(message.id, "no_id")
        _require(message.source.kind != "plugin", "plugin_source")
        source = _SOURCES.get(message.role, message.source.kind)
        _require((message.role, message.source.kind) == (ROLES[kind], source), "role")
        if spoken:
            self._place(kind, spoken)
            if kind == "tool/result" and event.surface_op == "append":
                self._place("tool/call", spoken)
                self._answer(message, spoken)
        if kind == "assistant/message":
            self._ask(message)
        elif kind == "system/message" and not self._headed:
            _require(not self._context, "before_system")
            self._headed = True
        elif message.source.kind == "user":
            self._typed.add(event.seq)
        elif message.source.kind == "compact-checkpoint" and event.surface_op != "append":
            _require(self._compaction, "unpaired")
        self._enter(event)

    def _ask(self, message: Message) -> None:
        for block in message.content:
            if block.type == "tool-call":
                _require(block.id not in self._calls, "stray_call")
                self._calls[block.id] = (block.name, block.arguments)

    def _answer(self, message: Message, data: Data) -> None:
        _require(message.tool_call_id == message.source.call_id, "stray_call")
        _require(self._calls.pop(message.tool_call_id, None), "stray_call")
        # DSH itself answers, with an error, for a call that never ran.
        _require(message.tool_call_id in self._started or data.error, "stray_call")
        self._started.discard(message.tool_call_id)

    def _queue(self, splice: Splice) -> None:
        _require(splice.start + splice.removed_count <= self._waiting[splice.target], "queue")
        self._waiting[splice.target] += len(splice.inserted) - splice.removed_count

    def _enter(self, event: Event) -> None:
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
