"""The projects that the live benchmark works on, one text file each.

A file begins with the shell script that makes the project. Each `=== ` line then starts a task with the user's words,
and the agent's calls follow. A call runs on to the next mark:

    $ a shell command
    ! a shell command that is meant to fail, such as a test before its fix
    & a shell command that runs in the background
    @ tool {"its": "arguments"}

`{{port}}` is a free port, `{{tmp}}` a scratch folder in the temporary directory, `{{job}}` the task's background job.
"""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple


class Call(NamedTuple):
    tool: str
    arguments: dict[str, Any]
    meant_to_fail: bool = False


class Task(NamedTuple):
    request: str
    calls: list[Call]


class Project(NamedTuple):
    name: str
    setup: str
    tasks: list[Task]


def projects() -> list[Project]:
    return [_project(path) for path in sorted(Path(__file__).parent.glob("*.txt"))]


def _project(path: Path) -> Project:
    setup, *tasks = re.split(r"(?m)^=== ", path.read_text(encoding="utf-8"))
    return Project(path.stem, setup, [_task(text) for text in tasks])


def _task(text: str) -> Task:
    request, *parts = re.split(r"(?m)^([$!&@]) ", text)
    calls = [_call(mark, body.strip()) for mark, body in zip(parts[::2], parts[1::2], strict=True)]
    return Task(request.strip(), calls)


def _call(mark: str, body: str) -> Call:
    if mark == "@":
        tool, arguments = body.split(" ", 1)
        return Call(tool, json.loads(arguments))
    background = {"run_in_background": True} if mark == "&" else {}
    return Call("bash", {"description": "Run a command", "command": body, **background}, meant_to_fail=mark == "!")
