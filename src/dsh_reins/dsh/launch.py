"""Starting a DSH, watching what it prints, and stopping it."""

import os
import re
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

from dsh_reins.dsh.home import Home
from dsh_reins.dsh.runtime import Runtime
from dsh_reins.errors import Refused

KEPT_LINES = 2000
LINE_BYTES = 16384
GRACE = 7.0
"""Seconds. DSH gives its own shutdown five."""

_URL = re.compile(r"dsh web: (https?://\S+)")
# What a process needs to run at all. None of it is a secret.
_PLAIN_VARIABLES = (
    *("PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR", "TEMP", "TMP", "LD_LIBRARY_PATH"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROGRAMFILES", "PROGRAMDATA"),
)


def scratch_env(home: Home, user_home: Path, model_url: str) -> dict[str, str]:
    """The environment for a throw-away DSH: none of the user's keys or folders, no telemetry, the given model."""
    user_home.mkdir(parents=True, exist_ok=True)
    env = {name: os.environ[name] for name in _PLAIN_VARIABLES if name in os.environ}
    if sys.platform == "win32":
        env |= {name: str(user_home) for name in ("USERPROFILE", "APPDATA", "LOCALAPPDATA")}
    return env | {
        "HOME": str(user_home),
        "DSH_HOME": str(home.path),
        "DSH_TELEMETRY_DISABLED": "1",
        "DEEPSEEK_API_KEY": "scripted",
        "DEEPSEEK_BASE_URL": model_url,
    }


def url_in(line: str) -> str | None:
    return found[1] if (found := _URL.match(line)) else None


def spawn(command: list[str] | str, env: Mapping[str, str], cwd: Path | None = None) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        command, env=env, cwd=cwd, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )


class RunningDsh:
    """One running DSH. Its stdout and stderr are read as one stream; `on_line` is called from another thread."""

    def __init__(self, process: subprocess.Popen[bytes], on_line: Callable[[str], None] | None = None) -> None:
        self.url: str | None = None
        self._lines: deque[str] = deque(maxlen=KEPT_LINES)
        self._on_line = on_line
        self._settled = threading.Event()
        self._exited = threading.Event()
        self._process = process
        self._reader = threading.Thread(target=self._read, name="dsh-output", daemon=True)
        self._reader.start()
        threading.Thread(target=self._reap, name="dsh-exit", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def returncode(self) -> int | None:
        return self._process.returncode

    @property
    def output(self) -> str:
        """The last lines, as printed: the URL's token and any secret are still in them."""
        return "\n".join(self._lines.copy())

    def wait_url(self, timeout: float | None) -> str | None:
        """None if DSH ended first (see `returncode`) or time ran out. A URL can still precede a crash."""
        self._settled.wait(timeout)
        return self.url

    def require_url(self, timeout: float) -> str:
        if url := self.wait_url(timeout):
            return url
        raise Refused("setup.no_url", output=self.output)

    def wait(self, timeout: float | None = None) -> int | None:
        """The exit status, once the output is read too; None if time ran out."""
        return self.returncode if self._exited.wait(timeout) else None

    def stop(self, grace: float = GRACE, *, spare_children: bool = False) -> None:
        """Ask DSH to end, then end it and what it started.

        With `spare_children`, whatever a clean exit of DSH leaves running is left alone: it is the user's.
        """
        if self.returncode is not None:
            return

        try:
            children = psutil.Process(self.pid).children(recursive=True)
        except psutil.Error:
            children = []
        self._process.terminate()
        if self.wait(grace) is None:
            self._process.kill()
            self.wait()
        elif self._reader.is_alive():  # We ended only a wrapper script: the real DSH still holds the pipe.
            for child in children:
                with suppress(psutil.Error):
                    child.terminate()
            self._reader.join(grace)
        if spare_children and not self._reader.is_alive():
            return
        for child in children:
            with suppress(psutil.Error):  # psutil checks the start time, so a reused pid is safe.
                child.kill()

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as stream:
            while raw := stream.readline(LINE_BYTES):
                line = raw.decode(errors="replace").rstrip("\r\n")
                self._lines.append(line)
                if self._on_line:
                    with suppress(OSError):  # A closed terminal must not leave DSH blocked on a full pipe.
                        self._on_line(line)
                if not self.url and (url := url_in(line)):
                    self.url = url
                    self._settled.set()

    def _reap(self) -> None:
        self._process.wait()
        self._reader.join(1)  # A surviving child may keep the pipe open.
        self._exited.set()
        self._settled.set()


class DshProcess(RunningDsh):
    """A DSH that starts now."""

    def __init__(
        self,
        runtime: Runtime,
        args: Sequence[str],
        *,
        env: Mapping[str, str],
        cwd: Path | None = None,
        on_line: Callable[[str], None] | None = None,
    ) -> None:
        super().__init__(spawn(runtime.command(args), env, cwd), on_line)
