"""A stage in a temporary folder, for the demo and for `reins doctor --try`."""

import os
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import psutil

from dsh_reins.app import App
from dsh_reins.demo.stage import RunningWeb, Stage
from dsh_reins.dsh.runtime import Runtime
from dsh_reins.dsh.scripted import ScriptedModel
from dsh_reins.errors import Refused
from dsh_reins.locale import Text
from dsh_reins.plugins.layout import delete

PYTHON = Path(sys.executable).name
"""How the agent names our Python on a scratch stage."""


@contextmanager
def scratch_stage(runtime: Runtime | None = None) -> Iterator[Stage]:
    """With Reins installed. Leaving deletes every file."""
    with ExitStack() as stack:
        # A sandbox has a /tmp of its own, so a home there would be hidden whether or not Reins works.
        parent = "/var/tmp" if tempfile.gettempdir() == "/tmp" and os.access("/var/tmp", os.W_OK) else None
        root = Path(tempfile.mkdtemp(prefix="reins-demo-", dir=parent)).resolve()
        stack.callback(delete, root)
        stage = Stage(root, stack.enter_context(ScriptedModel()), runtime)
        (root / "tmp").mkdir()
        stage.env |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(root / "tmp")) | {
            "PYTHONDONTWRITEBYTECODE": "1",
            "GIT_CEILING_DIRECTORIES": str(root),
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]),
        }
        stage.install()
        yield stage


def free_port(wanted: int = 0) -> int:
    try:
        with socket.create_server(("127.0.0.1", wanted)) as listener:
            port: int = listener.getsockname()[1]
            return port
    except OSError as error:
        raise Refused("demo.no_port", port=wanted, error=error.strerror) from error


def children_of(web: RunningWeb) -> list[psutil.Process]:
    children: list[psutil.Process] = psutil.Process(web.process.pid).children(recursive=True)
    return children


def end(processes: list[psutil.Process]) -> None:
    """A DSH that crashed has left its children running."""
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
    psutil.wait_procs(processes, timeout=3)


def sandbox_fault(stage: Stage) -> Text | None:
    """Why the tight sandbox is off on this machine, if it is."""
    app = App(stage.home)
    with closing(app.store):
        return app.sandbox.status.fault()
