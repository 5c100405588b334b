"""What an installed bundle must know before the worker runs: how to start it, and the system prompt's lines."""

import json
import os
import site
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import dsh_reins
from dsh_reins.review.prompt import PROMPT

PROTOCOL = 1
"""Raise this whenever a bundle and a worker from either side of a change could misread each other."""

_BOOT = "import sys; sys.path += sys.argv[1:]; from dsh_reins.worker.main import main; main()"


def worker_argv() -> list[str]:
    """`-I -S` leaves only the standard library, and the folders named here bring back our own install.

    So a venv, pipx and `--user` all work, and the working folder, PYTHONPATH and .pth files count for nothing.
    """
    sites = {*site.getsitepackages(), site.getusersitepackages()}
    folders = [str(Path(dsh_reins.__file__).parents[1]), *(entry for entry in sys.path if entry in sites)]
    return [sys.executable, "-I", "-S", "-X", "utf8", "-c", _BOOT, *dict.fromkeys(folders)]


def manifest() -> bytes:
    fields = {"protocol": PROTOCOL, "version": dsh_reins.__version__, "worker": worker_argv(), "prompt": PROMPT}
    return json.dumps(fields, indent=2).encode()


def probe(argv: list[str]) -> str | None:
    """Start a worker and shake hands with it. Returns the fault, if there is one."""
    hello = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "reins.hello"}).encode() + b"\n"
    pipe = subprocess.PIPE
    try:
        with subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=pipe, cwd=os.path.abspath(os.sep)) as worker:
            answer, errors = _exchange(worker, hello)
    except OSError as error:
        return str(error)
    try:
        protocol = json.loads(answer)["result"]["protocol"]
    except (ValueError, LookupError, TypeError):
        return (errors or answer).decode(errors="replace").strip().rpartition("\n")[2] or "no answer"
    return None if protocol == PROTOCOL else f"protocol {protocol}, not {PROTOCOL}"


def _exchange(worker: subprocess.Popen[bytes], line: bytes) -> tuple[bytes, bytes]:
    assert worker.stdin and worker.stdout
    watchdog = threading.Timer(20, worker.kill)
    watchdog.start()
    with suppress(OSError):  # It may have died already; its stderr says why.
        os.write(worker.stdin.fileno(), line)
    answer = worker.stdout.readline()
    errors = worker.communicate()[1]
    watchdog.cancel()
    return answer, errors
