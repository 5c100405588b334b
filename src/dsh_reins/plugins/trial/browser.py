"""Loading DSH's page in an installed Chrome, Edge or Chromium, over its DevTools pipe."""

import itertools
import json
import os
import queue
import re
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from dsh_reins.plugins.trial.record import Job, Page
from dsh_reins.plugins.trial.watched import cleaned

_COMMANDS = ("google-chrome", "google-chrome-stable", "microsoft-edge", "chromium", "chromium-browser")
_MAC = ("Google Chrome", "Microsoft Edge", "Chromium")
_WINDOWS = (r"Google\Chrome\Application\chrome.exe", r"Microsoft\Edge\Application\msedge.exe")
_FLAGS = (
    *("--headless", "--remote-debugging-pipe", "--disable-gpu", "--no-first-run", "--no-default-browser-check"),
    *("--disable-background-networking", "--disable-component-update", "--disable-extensions", "--disable-sync"),
    *("--disable-breakpad", "--use-mock-keychain", "--password-store=basic", "--no-proxy-server"),
    *("--window-size=1280,800", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
)
_SETTLE = 1.0
_LAUNCH_SECONDS = 60
_STATE = """(() => {
  const boot = document.querySelector('[data-dsh-boot]')
  if (boot) return boot.querySelector('[data-dsh-boot-spinner]') ? ['hang', ''] : ['failed', boot.innerText]
  if (!location.href.startsWith('http') && !location.href.startsWith('chrome-error')) return ['hang', '']
  const text = document.body?.innerText.trim() ?? ''
  return [text && window.__ModuleLoader__ && document.querySelector('button') ? 'ok' : 'blank', text.slice(0, 300)]
})()"""
_JOINED = re.compile(r"/plugins/\?\?[^\s:)]+")  # One script for dozens of browser halves, each named in its URL.
_FROM_PLUGINS = """function () {
  return this.filter((error) => error.message && String(error.stack).includes('/plugins/')).map((error) => error.stack)
}"""


def find_browser() -> str | None:
    """`CHROME_PATH`, which other tools read too, comes first."""
    if given := os.environ.get("CHROME_PATH"):
        return shutil.which(given)
    places: list[str] = []
    if sys.platform == "win32":
        roots = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
        places = [os.path.join(root, name) for root in roots for name in _WINDOWS]
    elif sys.platform == "darwin":
        places = [
            f"{root}/Applications/{name}.app/Contents/MacOS/{name}" for name in _MAC for root in ("", Path.home())
        ]
    return next((found for found in map(shutil.which, (*places, *_COMMANDS)) if found and os.path.isabs(found)), None)


class _Gone(Exception):
    """The browser ended, or did not answer in time."""


class _DevTools:
    def __init__(self, argv: list[str], log: IO[bytes]) -> None:
        theirs_in, ours_out = os.pipe()
        ours_in, theirs_out = os.pipe()
        try:
            self.process = _spawn(argv, theirs_in, theirs_out, log)
        finally:
            os.close(theirs_in)
            os.close(theirs_out)
        self.errors: list[str] = []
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
        raise _Gone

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
                elif error := _error_in(message["method"], message.get("params", {})):
                    self.errors.append(error)
        self._answers.put(None)


def _spawn(argv: list[str], commands: int, answers: int, log: IO[bytes]) -> subprocess.Popen[bytes]:
    if sys.platform == "win32":
        import msvcrt

        handles = [msvcrt.get_osfhandle(end) for end in (commands, answers)]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        startup = subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles})
        pipes = f"--remote-debugging-io-pipes={handles[0]},{handles[1]}"
        return subprocess.Popen([*argv, pipes], startupinfo=startup, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    # The browser wants the pipes as descriptors 3 and 4.
    shell = ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh"]
    return subprocess.Popen([*shell, *argv], stdin=commands, stdout=answers, stderr=log)


def _error_in(method: str, params: dict[str, Any]) -> str:
    if method == "Runtime.exceptionThrown":
        details = params["exceptionDetails"]
        return str(details.get("exception", {}).get("description") or details["text"])
    if method == "Runtime.consoleAPICalled" and params["type"] == "error":
        return " ".join(str(part.get("description") or part.get("value", "")) for part in params["args"])
    return ""


class Browser:
    """Starts at once, so that it loads while DSH does."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.root = Path(job.root)
        self._log = (self.root / "browser.log").open("w+b")
        self._sandboxed = sys.platform == "win32" or os.getuid() != 0  # It refuses its sandbox to root.
        self._tools = self._launch()

    def _launch(self) -> _DevTools:
        argv = [str(self.job.browser), *_FLAGS, f"--user-data-dir={self.root / 'browser'}"]
        return _DevTools([*argv, *([] if self._sandboxed else ["--no-sandbox"]), "about:blank"], self._log)

    def close(self) -> None:
        self._tools.close()
        self._log.close()

    def load(self, url: str) -> Page:
        try:
            target = self._tools.call("Target.createTarget", _LAUNCH_SECONDS, url="about:blank")["targetId"]
            tab = self._tools.call("Target.attachToTarget", _LAUNCH_SECONDS, targetId=target, flatten=True)["sessionId"]
            self._tools.call("Runtime.enable", _LAUNCH_SECONDS, tab)
        except (_Gone, KeyError):
            if self._sandboxed and self.job.confined:  # Its own sandbox cannot always be set up inside ours.
                self._tools.close()
                self._sandboxed = False
                self._tools = self._launch()
                return self.load(url)
            self._log.seek(0)
            return Page("no-browser", cleaned(self._log.read().decode(errors="replace").strip(), self.root)[-300:])
        state, text = self._watch(tab, url)
        unprinted = self._held_errors(tab) if state == "failed" and ": failed" in text else []
        said = dict.fromkeys(_JOINED.sub("/plugins/…", error) for error in (*unprinted, *self._tools.errors))
        errors = [cleaned(error, self.root)[:1500] for error in said]
        crashes = tuple(error for error in errors if "slot entry crashed" in error)
        return Page(state, "\n".join([*errors[:5], cleaned(text, self.root)]) if state != "ok" else "", crashes[:5])

    def _held_errors(self, tab: str) -> list[str]:
        """Of a browser half that throws, DSH says only "failed". Its fiber keeps the error, so the heap has it."""

        def ask(method: str, **params: object) -> dict[str, Any]:
            return self._tools.call(f"Runtime.{method}", self.job.patience, tab, **params)

        with suppress(_Gone, KeyError):
            prototype = ask("evaluate", expression="Error.prototype")["result"]["objectId"]
            errors = ask("queryObjects", prototypeObjectId=prototype)["objects"]["objectId"]
            found = ask("callFunctionOn", objectId=errors, functionDeclaration=_FROM_PLUGINS, returnByValue=True)
            return [str(stack) for stack in found["result"]["value"]][:3]
        return []

    def _watch(self, tab: str, url: str) -> tuple[Any, str]:
        """The page's state, once it has held for a moment. A page is blank for a while as it loads, too."""
        deadline = time.monotonic() + self.job.patience * 1.5
        state, text, since = "hang", "", 0.0
        try:
            self._tools.call("Page.navigate", self.job.patience, tab, url=url)
            while (now := time.monotonic()) < deadline:
                wait = deadline - now + _SETTLE
                answer = self._tools.call("Runtime.evaluate", wait, tab, expression=_STATE, returnByValue=True)
                seen, text = answer.get("result", {}).get("value") or ("hang", "")
                if seen != state:
                    state, since = seen, time.monotonic()
                elif state in ("ok", "failed") and now - since > _SETTLE:
                    break
                time.sleep(0.1)
        except _Gone:
            return "hang", ""
        return state, text
