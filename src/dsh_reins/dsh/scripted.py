"""A scripted model on loopback, speaking the streamed Messages protocol. Tests, plugin trials and the demo use it."""

import itertools
import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from dsh_reins.dsh.logs import text_of


@dataclass(frozen=True)
class Request:
    body: dict[str, Any]
    headers: dict[str, str]
    size: int
    arrived: float

    @property
    def session(self) -> str:
        return self.headers.get("x-deepseek-harness-session-id", "")

    @property
    def compacting(self) -> bool:
        return "x-deepseek-harness-compact" in self.headers

    @property
    def from_agent(self) -> bool:
        """Titles, reviews and summaries are asked for without tools, or marked as compaction."""
        return bool(self.body.get("tools")) and not self.compacting

    @property
    def system(self) -> str:
        return _text(self.body.get("system"))

    @property
    def text(self) -> str:
        """The text of every message, without tool calls and results."""
        return "\n".join(_text(message["content"]) for message in self.body["messages"])

    @property
    def results(self) -> list[str]:
        """The text of each tool result, oldest first."""
        contents = (message["content"] for message in self.body["messages"] if isinstance(message["content"], list))
        return [
            _text(block.get("content")) for blocks in contents for block in blocks if block["type"] == "tool_result"
        ]


@dataclass(frozen=True)
class Reply:
    text: str = ""
    calls: tuple[tuple[str, dict[str, Any]], ...] = ()
    thinking: str = ""
    input_tokens: int = 10
    """Report many to put the session under context pressure."""
    stop: str = ""
    status: int = 200
    """Any other status sends `text` as the provider's error."""
    pace: float = 0
    """Seconds between words."""
    hold: threading.Event | None = None
    """The stream stays open, after its text, until this is set."""


Step = Reply | str | Callable[[Request], Reply | str]


def call(tool: str, /, **arguments: Any) -> Reply:
    return Reply(calls=((tool, arguments),))


def bash(command: str, **arguments: Any) -> Reply:
    return call("bash", command=command, **{"description": "Run a command", **arguments})


class ScriptedModel:
    """The script is chosen by the request alone, so any number of sessions can share one model."""

    def __init__(self) -> None:
        self.requests: list[Request] = []
        self.record = True
        self.otherwise: Step = "Done."
        """Answers an agent that no script covers, or whose script has run out."""
        self.side: Step = "Scripted session"
        """Answers every request that is not an agent's step."""
        self.rules: Step = '{"rules": []}'
        """Answers the requests to list standing rules, which any user message may set off at any moment."""
        self.rule_requests: list[Request] = []
        """Those are recorded here, and not in `requests`."""
        self._scripts: dict[str, tuple[Step, ...]] = {}
        self._call_ids = itertools.count(time.time_ns() // 1000 % 10**12)
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.model = self

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self._server.server_address[1]}"

    def on(self, cue: str, *steps: Step) -> str:
        """After a user message that contains `cue`, give these replies in turn. Returns the cue, to send."""
        self._scripts = {**self._scripts, cue: steps}
        return cue

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request: Request) -> Reply:
        if request.system.startswith("You list the standing rules"):
            step, log = self.rules, self.rule_requests
        else:
            step, log = self._step(request) if request.from_agent else self.side, self.requests
        if self.record:
            log.append(request)
        reply = step(request) if callable(step) else step
        return Reply(reply) if isinstance(reply, str) else reply

    def _step(self, request: Request) -> Step:
        taken = 0
        for message in reversed(request.body["messages"]):
            if message["role"] == "assistant":
                taken += 1
                continue
            text = _without_context(message["content"])
            if cues := [cue for cue in self._scripts if cue in text]:
                steps = self._scripts[max(cues, key=lambda cue: (text.rfind(cue) + len(cue), len(cue)))]
                return steps[taken] if taken < len(steps) else self.otherwise
        return self.otherwise

    def frames(self, reply: Reply) -> Iterator[dict[str, Any]]:
        yield {"type": "message_start", "message": {"usage": {"input_tokens": reply.input_tokens}}}
        indexes = itertools.count()
        if reply.thinking:
            delta = {"type": "thinking_delta", "thinking": reply.thinking}
            yield from _block(next(indexes), {"type": "thinking", "thinking": ""}, iter([delta]))
        if reply.text:
            yield from _block(next(indexes), {"type": "text", "text": ""}, _words(reply))
        if reply.hold:
            reply.hold.wait(300)
        for name, arguments in reply.calls:
            start = {"type": "tool_use", "id": f"call_{next(self._call_ids)}", "name": name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
            yield from _block(next(indexes), start, iter([delta]))
        stop = reply.stop or ("tool_use" if reply.calls else "end_turn")
        yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 7}}
        yield {"type": "message_stop"}


def _text(content: Any) -> str:
    return content if isinstance(content, str) else text_of(content)


def _without_context(content: Any) -> str:
    """After a compaction DSH's runtime context repeats the user's earlier messages, whose cues are spent."""
    blocks = [content] if isinstance(content, str) else [_text([block]) for block in content]
    return "\n".join(text for text in blocks if not text.startswith("Current runtime context"))


def _block(index: int, start: dict[str, Any], deltas: Iterator[dict[str, str]]) -> Iterator[dict[str, Any]]:
    yield {"type": "content_block_start", "index": index, "content_block": start}
    for delta in deltas:
        yield {"type": "content_block_delta", "index": index, "delta": delta}
    yield {"type": "content_block_stop", "index": index}


def _words(reply: Reply) -> Iterator[dict[str, str]]:
    for number, word in enumerate(reply.text.split(" ") if reply.pace else [reply.text]):
        yield {"type": "text_delta", "text": " " * bool(number) + word}
        time.sleep(reply.pace)


class _Server(ThreadingHTTPServer):
    model: ScriptedModel
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if not self.path.endswith("/messages"):
            return self.send_error(404)
        arrived = time.time()
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.model.answer(Request(json.loads(body), headers, len(body), arrived))
        with suppress(ConnectionError):  # DSH hangs up when a turn is cancelled.
            self.send_response(reply.status)
            self.send_header("content-type", "text/event-stream" if reply.status == 200 else "application/json")
            self.end_headers()
            if reply.status == 200:
                for frame in self.server.model.frames(reply):
                    self.wfile.write(f"event: {frame['type']}\ndata: {json.dumps(frame)}\n\n".encode())
            else:
                error = {"type": "api_error" if reply.status >= 500 else "invalid_request_error", "message": reply.text}
                self.wfile.write(json.dumps({"type": "error", "error": error}).encode())
        return None

    def log_message(self, format: str, *args: Any) -> None:
        pass
