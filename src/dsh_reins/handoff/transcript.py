"""One generation's log as turns: what was said and done, and which files were touched."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from dsh_reins.dsh import logs
from dsh_reins.dsh.host.handoff import Gauge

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
        return f"g{self.generation}:{entry.seq}"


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


def read(log: Path, generation: int) -> Transcript:
    head = logs.header(log)
    reader = _Reader(Transcript(generation, head.cwd, Gauge(session=head.id)))
    for event in logs.events(log, _TYPES):
        if event.surface_op in (None, "append"):  # Compaction's replacements only repeat, in short, what is there.
            reader.take(event)
    return reader.finish()


def brief_in(log: Path) -> str:
    """The message that a handoff put first in the session."""
    first = next(logs.events(log, ("user/message",)), None)
    return logs.text_of(first.data["content"]) if first and first.data["source"]["kind"] == OURS else ""


def entries_of(transcript: Transcript) -> Iterator[tuple[Turn, Entry]]:
    return ((turn, entry) for turn in transcript.turns for entry in turn.entries)


class _Reader:
    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._turn = Turn(transcript.generation, 0)
        self._cwd = transcript.workspace
        self._calls: dict[str, Use] = {}
        self._gauge: dict[str, Any] = {"session": transcript.gauge.session}

    def finish(self) -> Transcript:
        self._transcript.gauge = Gauge(**self._gauge)
        return self._transcript

    def take(self, event: logs.Event) -> None:
        data, seq, transcript = event.data, event.seq, self._transcript
        match event.type:
            case "assistant/message":
                if text := logs.text_of(data["message"]["content"]):
                    self._add(Entry(seq, "agent", text, data["step"]))
                if usage := data.get("usage"):
                    self._gauge["tokens"] = sum(usage.get(key, 0) for key in _USAGE)
            case "tool/call":
                self._calls[data["callId"]] = Use(data["name"], data["arguments"], self._cwd)
                self._add(Entry(seq, "call", data["arguments"], data["step"], data["name"]))
            case "tool/result":
                message = data["message"]
                use, failed = self._calls.pop(message["toolCallId"], None), bool(message.get("isError"))
                text = logs.text_of(message["content"])
                self._add(Entry(seq, "result", text, data["step"], use.tool if use else "", failed))
                if use and not failed:
                    transcript.uses.append(use)
            case "user/message":
                self._message(seq, data)
            case "turn/start":
                self._turn = Turn(transcript.generation, len(transcript.turns) + 1)
            case "turn/end":
                self._turn.ending = data["reason"]["kind"]
            case "tool/ptc-dispatch" if not data.get("isError"):
                transcript.uses.append(Use(data["name"], json.dumps(data["arguments"]), self._cwd))
            case "todo/write":
                transcript.todos = [Todo(todo["content"], todo["status"]) for todo in data["todos"]]
                transcript.todos_turn = len(transcript.turns)
            case "working-directory/change":
                self._cwd = data["cwd"]
            case "request/header":
                self._gauge["reserved"] = data["header"]["config"].get("maxTokens", 0)
            case "request/context":
                self._gauge["window"] = data.get("contextWindow", 0)
            case "session/title":
                self._gauge["title"] = data["title"]

    def _message(self, seq: int, data: dict[str, Any]) -> None:
        kind = data["source"]["kind"]
        if kind == "user":
            attached = (f"[{block['type']} not carried over]" for block in data["content"] if block["type"] != "text")
            self._add(Entry(seq, "user", "\n".join(filter(None, (logs.text_of(data["content"]), *attached)))))
        elif kind in _NOTICES:
            step = self._turn.entries[-1].step if self._turn.entries else 0
            self._add(Entry(seq, "notice", logs.text_of(data["content"]), step, kind))
        elif kind == OURS and data["id"].endswith(CARRY_ON):
            self._turn.resumed = True
        elif kind == OURS and self._transcript.generation > 1 and not self._transcript.brief:
            self._transcript.brief = logs.text_of(data["content"])

    def _add(self, entry: Entry) -> None:
        """A turn counts once it holds something, which leaves out the seeded one and any that was refused."""
        if not self._turn.entries:
            self._transcript.turns.append(self._turn)
        self._turn.entries.append(entry)


_USAGE = ("inputTokens", "cacheReadTokens", "cacheWriteTokens", "outputTokens")
