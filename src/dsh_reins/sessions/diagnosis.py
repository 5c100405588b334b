"""Why DSH would refuse to open a session's log. These are the common causes, not the whole of its validation."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from dsh_reins.dsh import logs
from dsh_reins.errors import Refused
from dsh_reins.locale import Text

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
_IN_A_STEP = ("step/end", "system/message", "assistant/message", "tool/call")
_IN_A_TURN = ("turn/end", "step/start", "request/header", "request/context")
_MESSAGES = ("user/message", "system/message", "assistant/message", "tool/result")


class Fault(Struct, frozen=True):
    code: str
    cause: Text
    listed: bool = True
    """DSH shows the session in its list, and fails only when it is opened."""


class _Source(Struct):
    kind: Any = None


class _Message(Struct):
    id: Any = None
    source: _Source | None = None


class _Data(_Message):
    """The few fields that are checked. The rest, which is most of a log, is skipped unparsed."""

    turn: Any = None
    message: _Message | None = None


class _Event(Struct):
    type: str
    seq: int
    data: msgspec.Raw = msgspec.Raw(b"{}")
    ignorable: bool = False


_event = msgspec.json.Decoder(_Event).decode
_data = msgspec.json.Decoder(_Data).decode


def _fault(code: str, /, **params: object) -> Fault:
    return Fault(code.replace("_", "-"), Text(f"sessions.cause_{code}", **params), listed=code != "header")


def diagnose(log: Path) -> Fault | None:
    """A torn tail is no fault: DSH mends it, and it is what a log looks like while it is being written."""
    try:
        header = logs.header(log)
    except Refused as problem:
        return _fault("header", error=problem.reason.params["error"])
    if header.version > FORMAT:
        return _fault("newer", found=header.version, known=FORMAT)
    if "~" not in log.parent.name and header.id != log.parent.name:  # DSH escapes an unusual id with a tilde.
        return _fault("misplaced", id=header.id)
    order, seq = _Order(), 0
    lines = logs.lines(log)
    try:
        next(lines)
        for line in lines:
            if header.version < FORMAT:
                msgspec.json.decode(line, type=msgspec.Raw)
            elif fault := order.take(_event(line), seq):
                return fault
            seq += 1
    except Refused as problem:
        return _fault("damaged", seq=seq, error=problem.reason.params["error"])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        return _fault("malformed", seq=seq, error=error)
    return None


class _Order:
    """Follows the turns and steps of a log."""

    def __init__(self) -> None:
        self._turns = 0
        self._in_turn = self._in_step = self._spoken = self._headed = False

    def take(self, event: _Event, seq: int) -> Fault | None:
        kind = event.type
        if event.seq != seq:
            return _fault("gap", seq=seq, found=event.seq)
        if kind not in KNOWN:
            return None if event.ignorable else _fault("unknown_event", seq=seq, type=kind)
        if kind in _MESSAGES and (fault := self._message(event)):
            return fault
        if kind == "turn/start":
            self._turns += 1
            misplaced = self._in_turn or _data(event.data).turn != self._turns
        else:
            misplaced = (kind in _IN_A_TURN and not self._in_turn) or (kind in _IN_A_STEP and not self._in_step)
            misplaced = misplaced or (kind in ("step/start", "turn/end") and self._in_step)
        self._in_turn = kind == "turn/start" or (self._in_turn and kind != "turn/end")
        self._in_step = kind == "step/start" or (self._in_step and kind != "step/end")
        return _fault("out_of_order", seq=seq, type=kind) if misplaced else None

    def _message(self, event: _Event) -> Fault | None:
        data = _data(event.data)
        message = data if event.type == "user/message" else data.message
        if not message or not message.id:
            return _fault("no_id", seq=event.seq)
        if message.source and message.source.kind == "plugin":
            return _fault("plugin_source", seq=event.seq)
        if event.type == "system/message" and not self._headed:
            self._headed = True
            return _fault("before_system", seq=event.seq) if self._spoken else None
        self._spoken = True
        return None
