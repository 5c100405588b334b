"""What an installed bundle must know before the worker runs: how to start it, and the system prompt's lines."""

import json
import os
import subprocess
import threading
from contextlib import suppress

import dsh_reins
from dsh_reins.review.prompt import PROMPT
from dsh_reins.worker.installation import Installation, running

PROTOCOL = 2
"""Raise this whenever a bundle and a worker from either side of a change could misread each other."""

_BOOT = "import sys; sys.path += sys.argv[1:]; from dsh_reins.worker.main import main; main()"


def worker_argv(installation: Installation | None = None) -> list[str]:
    """`-I -S` leaves only the standard library, and the folders named here bring back our own install.

    So a venv, pipx and `--user` all work, and the working folder, PYTHONPATH and .pth files count for nothing.
    """
    python, folders = installation or running()
    return [python, "-I", "-S", "-X", "utf8", "-c", _BOOT, *folders]


def manifest(installation: Installation | None = None) -> bytes:
    installation = installation or running()
    fields = {
        "protocol": PROTOCOL,
        "version": dsh_reins.__version__,
        "worker": worker_argv(installation),
        "packageFile": str(installation.package_file),
        "prompt": PROMPT,
    }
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
