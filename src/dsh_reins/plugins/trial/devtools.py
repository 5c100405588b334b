"""A browser's DevTools protocol, over its pipe."""

import itertools
import json
import os
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Any

if sys.platform == "win32":
    import msvcrt


class Gone(Exception):
    """The browser ended, or did not answer in time."""


class DevTools:
    def __init__(self, argv: list[str], log: IO[bytes]) -> None:
        theirs_in, ours_out = os.pipe()
        ours_in, theirs_out = os.pipe()
        try:
            self.process = _spawn(argv, theirs_in, theirs_out, log)
        finally:
            os.close(theirs_in)
            os.close(theirs_out)
        self.errors: list[str] = []
        self.paused: queue.Queue[str] = queue.Queue()
        """The page's stack, each time that it is paused."""
        self._scripts: dict[str, str] = {}
        self._out = ours_out
        self._ids = itertools.count(1)
        self._answers: queue.Queue[dict[str, Any] | None] = queue.Queue()
        threading.Thread(target=self._read, args=(ours_in,), daemon=True).start()

    def call(self, method: str, timeout: float, session: str | None = None, **params: object) -> dict[str, Any]:
        message = {"id": next(self._ids), "method": method, "params": params}
        with suppress(OSError, queue.Empty):
            os.write(self._out, json.dumps(message | ({"sessionId": session} if session else {})).encode() + b"\0")
            while answer := self._answers.get(timeout=max(timeout, 0)):
                if answer["id"] == message["id"]:
                    return dict(answer.get("result", {}))
        raise Gone

    def close(self) -> None:
        os.close(self._out)
        self.process.kill()
        self.process.wait()

    def _read(self, pipe: int) -> None:
        rest = b""
        while chunk := os.read(pipe, 1 << 16):
            *whole, rest = (rest + chunk).split(b"\0")
            for message in map(json.loads, whole):
                if "id" in message:
                    self._answers.put(message)
                else:
                    self._hear(message["method"], message.get("params", {}))
        self._answers.put(None)

    def _hear(self, method: str, params: dict[str, Any]) -> None:
        if method == "Debugger.scriptParsed":
            self._scripts[params["scriptId"]] = params["url"]
        elif method == "Debugger.paused":
            self.paused.put("\n".join(self._frame(frame["location"]) for frame in params["callFrames"][:10]))
        elif method == "Runtime.exceptionThrown":
            details = params["exceptionDetails"]
            error = str(details.get("exception", {}).get("description") or details["text"])
            self.errors.append(error if "\n    at " in error else f"{error}\n{self._frame(details)}")  # Bad syntax.
        elif method == "Runtime.consoleAPICalled" and params["type"] == "error":
            self.errors.append(
                " ".join(str(part.get("description") or part.get("value", "")) for part in params["args"])
            )

    def _frame(self, place: dict[str, Any]) -> str:
        return f"    at {place.get('url') or self._scripts.get(place.get('scriptId', ''))}:{place['lineNumber'] + 1}"


def _spawn(argv: list[str], commands: int, answers: int, log: IO[bytes]) -> subprocess.Popen[bytes]:
    if sys.platform == "win32":
        handles = [msvcrt.get_osfhandle(end) for end in (commands, answers)]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        startup = subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles})
        pipes = f"--remote-debugging-io-pipes={handles[0]},{handles[1]}"
        return subprocess.Popen([*argv, pipes], startupinfo=startup, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    # The browser wants the pipes as descriptors 3 and 4.
    shell = ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh"]
    return subprocess.Popen([*shell, *argv], stdin=commands, stdout=answers, stderr=log)
