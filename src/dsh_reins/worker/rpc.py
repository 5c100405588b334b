"""JSON-RPC 2.0 in both directions, one object on each line.

One thread reads. It serves notifications itself, in order, so a request sees every event sent before it. Each request
gets a thread of its own, so a slow job never delays a verdict.
"""

import itertools
import json
import os
import queue
import re
import sys
import threading
import traceback
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import IO, Any, TypeVar

import msgspec
from msgspec import Raw, Struct

from dsh_reins.dsh.host import HostError, tell
from dsh_reins.errors import BadInput, Cancelled, Problem, Refused
from dsh_reins.locale import Text
from dsh_reins.redact import redact

T = TypeVar("T")
Dispatch = Callable[[str, Raw], object]

_IDLE_THREADS = 4
_LEADING_ID = re.compile(rb'\{"jsonrpc":"2.0","id":(\d+),"method"')


class _Failure(Struct):
    message: str = ""
    data: dict[str, Any] = {}


class _Message(Struct):
    id: int | None = None
    method: str = ""
    params: Raw = Raw(b"null")
    result: Raw = Raw(b"null")
    error: _Failure | None = None


class _Served:
    """A request from DSH that a thread is working on."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.cancelled = False
        self.waiting: queue.SimpleQueue[_Message | None] | None = None


def _encodable(value: object) -> object:
    return value.both() if isinstance(value, Text) else str(value)


_serving: ContextVar[_Served | None] = ContextVar("serving", default=None)
_decode = msgspec.json.Decoder(_Message).decode


def as_problem(error: Exception) -> Problem:
    """Any failure in the form that users see. An unexpected one also leaves its trace on DSH's terminal."""
    if isinstance(error, Problem):
        return error
    if isinstance(error, Cancelled):
        return Refused("base.cancelled")
    if isinstance(error, ImportError) or (isinstance(error, FileNotFoundError) and not os.path.exists(__file__)):
        return Refused("setup.files_gone", error=error)
    if isinstance(error, OSError):
        return Refused("base.system", error=error)
    print(redact("".join(traceback.format_exception(error))), file=sys.stderr)
    return Refused("base.internal", error=f"{type(error).__name__}: {error}")


class Rpc:
    def __init__(self, output: IO[bytes]) -> None:
        self._output = output
        self._writing = threading.Lock()
        self._numbers = itertools.count(1)
        self._awaited: dict[int, queue.SimpleQueue[_Message | None]] = {}
        self._served: dict[int, _Served] = {}
        self._idle: list[queue.SimpleQueue[Callable[[], object]]] = []

    def serve(self, lines: Iterable[bytes], dispatch: Dispatch) -> None:
        """Until DSH closes the pipe."""
        for line in lines:
            try:
                self._receive(_decode(line), dispatch)
            except (msgspec.DecodeError, RecursionError) as error:
                if match := _LEADING_ID.match(line):
                    self._fail(int(match[1]), BadInput("base.bad_request", method="Reins", error=error))

    def call(self, method: str, params: object, kind: type[T], timeout: float = 30) -> T:
        number, inbox, served = next(self._numbers), queue.SimpleQueue[_Message | None](), _serving.get()
        self._awaited[number] = inbox
        if served:
            served.waiting = inbox
        try:
            self.check_cancelled()
            self.extend(timeout)
            self._send({"id": number, "method": method, "params": params})
            reply = inbox.get(timeout=timeout)
        except queue.Empty:
            self.notify("$/cancel", number)
            raise HostError(method, "timeout", f"no answer in {timeout:g} s") from None
        finally:
            del self._awaited[number]
        if reply is None:
            self.notify("$/cancel", number)
            raise Cancelled
        if reply.error:
            raise HostError(method, str(reply.error.data.get("kind")), reply.error.message)
        try:
            return msgspec.json.decode(reply.result, type=kind)
        except msgspec.DecodeError as error:
            raise HostError(method, "malformed", str(error)) from error

    def notify(self, method: str, params: object) -> None:
        self._send({"method": method, "params": params})

    def extend(self, seconds: float) -> None:
        if served := _serving.get():
            self.notify("$/extend", {"id": served.number, "seconds": seconds})

    def check_cancelled(self) -> None:
        if (served := _serving.get()) and served.cancelled:
            raise Cancelled

    def spawn(self, job: Callable[[], object]) -> None:
        self._start(lambda: self._reported(job))

    def _receive(self, message: _Message, dispatch: Dispatch) -> None:
        if not message.method:
            if inbox := self._awaited.get(message.id or 0):
                inbox.put(message)
        elif message.method == "$/ping":
            self.notify("$/pong", None)
        elif message.method == "$/cancel":
            if served := self._served.get(msgspec.json.decode(message.params, type=int)):
                served.cancelled = True
                if served.waiting:
                    served.waiting.put(None)
        elif message.id is None:
            self._reported(lambda: dispatch(message.method, message.params))
        else:
            request = self._served[message.id] = _Served(message.id)
            self._start(lambda: self._answer(request, message, dispatch))

    def _answer(self, request: _Served, message: _Message, dispatch: Dispatch) -> None:
        token = _serving.set(request)
        try:
            self._send({"id": request.number, "result": dispatch(message.method, message.params)})
        except Exception as error:
            self._fail(request.number, as_problem(error))
        finally:
            _serving.reset(token)
            del self._served[request.number]

    def _fail(self, number: int, problem: Problem) -> None:
        data = {"kind": problem.code, "text": problem.text}
        self._send({"id": number, "error": {"code": -32000, "message": str(problem), "data": data}})

    def _reported(self, job: Callable[[], object]) -> None:
        """Work with nobody waiting for it: its failure goes to the user."""
        try:
            job()
        except Exception as error:
            tell(self, as_problem(error).text, "fail")

    def _start(self, job: Callable[[], object]) -> None:
        try:
            self._idle.pop().put(job)
        except IndexError:
            inbox = queue.SimpleQueue[Callable[[], object]]()
            inbox.put(job)
            threading.Thread(target=self._work, args=(inbox,), daemon=True).start()

    def _work(self, inbox: queue.SimpleQueue[Callable[[], object]]) -> None:
        while True:
            inbox.get()()
            if len(self._idle) >= _IDLE_THREADS:
                return
            self._idle.append(inbox)

    def _send(self, message: dict[str, object]) -> None:
        message = {"jsonrpc": "2.0", **message}
        try:
            line = msgspec.json.encode(message, enc_hook=_encodable)
        except UnicodeEncodeError:  # A file name or command line that is not UTF-8. JSON can still spell it.
            line = json.dumps(msgspec.to_builtins(message, enc_hook=_encodable)).encode()
        with self._writing:
            self._output.write(line + b"\n")
            self._output.flush()
