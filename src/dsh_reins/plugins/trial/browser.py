"""Loading DSH's page in an installed Chrome, Edge or Chromium."""

import json
import os
import queue
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from dsh_reins.plugins.findings import place_in
from dsh_reins.plugins.trial.devtools import DevTools, Gone
from dsh_reins.plugins.trial.frames import Frames
from dsh_reins.plugins.trial.process import PROFILE, cleaned, home_in
from dsh_reins.plugins.trial.record import Job, Page
from dsh_reins.plugins.trial.turn import PROMPT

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
_PAUSE_SECONDS = 3
# A confined browser has only loopback, and so counts as offline. The page would then never connect to its DSH.
_ONLINE = "Object.defineProperty(Navigator.prototype, 'onLine', { get: () => true })"
_STATE = """(() => {
  const boot = document.querySelector('[data-dsh-boot]')
  if (boot) return boot.querySelector('[data-dsh-boot-spinner]') ? ['hang', ''] : ['failed', boot.innerText]
  if (!location.href.startsWith('http') && !location.href.startsWith('chrome-error')) return ['hang', '']
  if (document.readyState !== 'complete' && !document.querySelector('button')) return ['hang', '']
  const text = document.body?.innerText.trim() ?? ''
  return [text && window.__ModuleLoader__ && document.querySelector('button') ? 'ok' : 'blank', text.slice(0, 5000)]
})()"""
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


class Browser:
    """Starts at once, so that it loads while DSH does."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.root = Path(job.root)
        self._log = (self.root / "browser.log").open("w+b")
        self._sandboxed = sys.platform == "win32" or os.getuid() != 0  # It refuses its sandbox to root.
        self._tools = self._launch()

    def _launch(self) -> DevTools:
        argv = [str(self.job.browser), *_FLAGS, f"--user-data-dir={self.root / 'browser'}"]
        return DevTools([*argv, *([] if self._sandboxed else ["--no-sandbox"]), "about:blank"], self._log)

    def close(self) -> None:
        self._tools.close()
        self._log.close()

    def load(self, url: str, session: str) -> Page:
        """First as a new user sees it, then with this session open, if there is one: many slots exist only there."""
        try:
            target = self._tools.call("Target.createTarget", _LAUNCH_SECONDS, url="about:blank")["targetId"]
            tab = self._tools.call("Target.attachToTarget", _LAUNCH_SECONDS, targetId=target, flatten=True)["sessionId"]
            self._tools.call("Runtime.enable", _LAUNCH_SECONDS, tab)
            self._tools.call("Debugger.enable", _LAUNCH_SECONDS, tab)  # A page that is stuck no longer hears this.
            self._tools.call("Debugger.setBreakpointsActive", _LAUNCH_SECONDS, tab, active=False)
        except (Gone, KeyError):
            if self._sandboxed and self.job.confined:  # Its own sandbox cannot always be set up inside ours.
                self._tools.close()
                self._sandboxed = False
                self._tools = self._launch()
                return self.load(url, session)
            self._log.seek(0)
            return Page("no-browser", cleaned(self._log.read().decode(errors="replace").strip(), self.root)[-300:])
        state, text = self._watch(tab, url)
        if state == "ok" and session:
            state, text = self._watch_session(tab, url, session)
        frames = Frames(url, home_in(self.root).profile(PROFILE), self.job.patience)
        said = [error for error in self._tools.errors if state != "ok" or "slot entry crashed" in error]
        held = self._held_errors(tab) if state == "failed" and ": failed" in text else self._stack(tab, state)
        # The heap has DSH's own harmless errors too.
        errors = [error for error in map(frames.placed, held) if place_in(error)[0]] + [*map(frames.placed, said)]
        errors = [cleaned(error, self.root)[:1500] for error in dict.fromkeys(errors)]
        errors.sort(key=lambda error: not place_in(error)[0])
        crashes = tuple(error for error in errors if "slot entry crashed" in error)
        return Page(
            state, "\n".join([*errors[:5], cleaned(text, self.root)[:300]]) if state != "ok" else "", crashes[:5]
        )

    def _stack(self, tab: str, state: str) -> list[str]:
        """Where a page that hangs is busy, if it is."""
        if state == "hang":
            with suppress(Gone, queue.Empty):
                self._tools.call("Debugger.pause", _PAUSE_SECONDS, tab)
                return [self._tools.paused.get(timeout=_PAUSE_SECONDS)]
        return []

    def _held_errors(self, tab: str) -> list[str]:
        """Of a browser half that throws, DSH says only "failed". Its fiber keeps the error, so the heap has it."""

        def ask(method: str, **params: object) -> dict[str, Any]:
            return self._tools.call(f"Runtime.{method}", self.job.patience, tab, **params)

        with suppress(Gone, KeyError):
            prototype = ask("evaluate", expression="Error.prototype")["result"]["objectId"]
            errors = ask("queryObjects", prototypeObjectId=prototype)["objects"]["objectId"]
            found = ask("callFunctionOn", objectId=errors, functionDeclaration=_FROM_PLUGINS, returnByValue=True)
            return [str(stack) for stack in found["result"]["value"]]
        return []

    def _watch_session(self, tab: str, url: str, session: str) -> tuple[Any, str]:
        choose = f"localStorage['dsh.sessions.current'] = {json.dumps(json.dumps({'sessionId': session}))}"
        with suppress(Gone):
            self._tools.call("Page.enable", self.job.patience, tab)
            for script in (_ONLINE, choose):
                self._tools.call("Page.addScriptToEvaluateOnNewDocument", self.job.patience, tab, source=script)
            return self._watch(tab, url, PROMPT)
        return "hang", ""

    def _watch(self, tab: str, url: str, awaited: str = "") -> tuple[Any, str]:
        """The page's state, once it has held for a moment. A page is blank for a while as it loads, too.

        A page that works is watched until it shows the `awaited` text. One that never does has a theme of its own.
        """
        deadline = time.monotonic() + self.job.patience * 1.5
        state, text, since = "hang", "", 0.0
        try:
            self._tools.call("Page.navigate", self.job.patience, tab, url=url)
            while (now := time.monotonic()) < deadline:
                wait = deadline - now + _SETTLE
                answer = self._tools.call("Runtime.evaluate", wait, tab, expression=_STATE, returnByValue=True)
                seen, text = answer.get("result", {}).get("value") or ("hang", "")
                if seen == "ok" and awaited not in text and now < deadline - self.job.patience / 2:
                    state = "hang"
                elif seen != state:
                    state, since = seen, time.monotonic()
                elif state != "hang" and now - since > (self.job.patience / 3 if state == "blank" else _SETTLE):
                    break
                time.sleep(0.1)
        except Gone:
            return "hang", ""
        return state, text
