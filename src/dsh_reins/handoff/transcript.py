"""One generation's log as turns: what was said and done, and which files were touched."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from dsh_reins.dsh import logs
from dsh_reins.dsh.host.handoff import Gauge
from dsh_reins.errors import Refused

OURS = "plugin:reins"
CARRY_ON = "carry-on"
"""How the id of the message that resumes a turn in a new session ends."""

Kind = Literal["user", "agent", "call", "result", "notice"]

_NOTICES = ("tool-jobs", "subagent-settled", "agent-message", "schedule", "user-question-reply")
_TYPES = frozenset(
    (
        *("turn/start", "turn/end", "user/message", "assistant/message", "tool/call", "tool/result"),
        *("tool/ptc-dispatch", "todo/write", "working-directory/change", "request/header", "request/context"),
        "session/title",
    )
)
_FIELDS = (
    *("id", "source", "content", "message", "step", "usage", "callId", "name", "arguments", "isError", "reason"),
    *("todos", "cwd", "header", "contextWindow", "title"),
)
_USAGE = {"inputTokens", "cacheReadTokens", "cacheWriteTokens", "outputTokens"}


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
    ending: str = ""
    """DSH's reason, such as `completed` or `aborted`. Empty while the turn runs."""
    resumed: bool = False
    """It began in the generation before."""

    def ref(self, entry: Entry) -> str:
        return ref_of(self.generation, entry.seq)


class Use(Struct, frozen=True, gc=False):
    """A tool call that succeeded."""

    tool: str
    arguments: str
    cwd: str


class Todo(Struct, frozen=True):
    content: str
    status: str


class Transcript(Struct):
    generation: int
    workspace: str
    gauge: Gauge
    """As far as the log tells, and with DSH's default compaction settings."""
    brief: str = ""
    turns: list[Turn] = []
    uses: list[Use] = []
    todos: list[Todo] = []
    todos_turn: int = 0
    """How many turns lay behind when the todos were written."""


def ref_of(generation: int, seq: int) -> str:
    """The pointer that `history` reads from."""
    return f"g{generation}:{seq}"


def read(log: Path, generation: int) -> Transcript:
    reader = _Reader(log, generation)
    for entry in reader.entries():
        # A turn counts once it holds something, which leaves out the seeded one and any that was refused.
        if not reader.turn.entries:
            reader.transcript.turns.append(reader.turn)
        reader.turn.entries.append(entry)
    reader.transcript.gauge = Gauge(**reader.gauge)
    return reader.transcript


def entries_in(log: Path, generation: int) -> Iterator[Entry]:
    """One at a time, so that a log of any size takes little memory."""
    return _Reader(log, generation).entries()


def brief_in(log: Path) -> str:
    """The message that a handoff put first in the session."""
    first = next(logs.events(log, ("user/message",)), None)
    return logs.text_of(first.data["content"]) if first and first.data["source"]["kind"] == OURS else ""


class _Reader:
    def __init__(self, log: Path, generation: int) -> None:
        head = logs.header(log)
        self.transcript = Transcript(generation, head.cwd, Gauge(session=head.id))
        self.turn = Turn(generation, 0)
        self.gauge: dict[str, Any] = {"session": head.id}
        self._log, self._cwd = log, head.cwd
        self._calls: dict[str, Use] = {}

    def entries(self) -> Iterator[Entry]:
        try:
            for event in logs.events(self._log, _TYPES, _FIELDS):
                # Compaction's replacements only repeat, in short, what is there.
                if event.surface_op in (None, "append") and (entry := self._take(event)):
                    yield entry
        except (LookupError, TypeError, AttributeError) as error:  # Another DSH's events may have other shapes.
            raise Refused("base.bad_log", path=self._log, error=repr(error)) from error

    def _take(self, event: logs.Event) -> Entry | None:
        data, seq, transcript = event.data, event.seq, self.transcript
        match event.type:
            case "assistant/message":
                if usage := data.get("usage"):
                    self.gauge["tokens"] = sum(map(usage.get, usage.keys() & _USAGE))
                if text := logs.text_of(data["message"]["content"]):
                    return Entry(seq, "agent", text, data["step"])
            case "tool/call":
                self._calls[data["callId"]] = Use(data["name"], data["arguments"], self._cwd)
                return Entry(seq, "call", data["arguments"], data["step"], data["name"])
            case "tool/result":
                message = data["message"]
                use, failed = self._calls.pop(message["toolCallId"], None), bool(message.get("isError"))
                if use and not failed:
                    transcript.uses.append(use)
                text = logs.text_of(message["content"])
                return Entry(seq, "result", text, data["step"], use.tool if use else "", failed)
            case "user/message":
                return self._message(seq, data)
            case "turn/start":
                self.turn = Turn(transcript.generation, len(transcript.turns) + 1)
            case "turn/end":
                self.turn.ending = data["reason"]["kind"]
            case "tool/ptc-dispatch" if not data.get("isError"):
                transcript.uses.append(Use(data["name"], json.dumps(data["arguments"]), self._cwd))
            case "todo/write":
                transcript.todos = [Todo(todo["content"], todo["status"]) for todo in data["todos"]]
                transcript.todos_turn = len(transcript.turns)
            case "working-directory/change":
                self._cwd = data["cwd"]
            case "request/header":
                self.gauge["reserved"] = data["header"]["config"].get("maxTokens", 0)
            case "request/context":
                self.gauge["window"] = data.get("contextWindow", 0)
            case "session/title":
                self.gauge["title"] = data["title"]
        return None

    def _message(self, seq: int, data: dict[str, Any]) -> Entry | None:
        kind = data["source"]["kind"]
        if kind == "user":
            attached = (f"[{block['type']} not carried over]" for block in data["content"] if block["type"] != "text")
            return Entry(seq, "user", "\n".join(filter(None, (logs.text_of(data["content"]), *attached))))
        if kind in _NOTICES:
            step = self.turn.entries[-1].step if self.turn.entries else 0
            return Entry(seq, "notice", logs.text_of(data["content"]), step, kind)
        if kind == OURS and data["id"].endswith(CARRY_ON):
            self.turn.resumed = True
        elif kind == OURS and self.transcript.generation > 1 and not self.transcript.brief:
            self.transcript.brief = logs.text_of(data["content"])
        return None
