"""Reading the task files of just, mise, Task, tox and their kin into the commands that each task runs."""

import configparser
import json
import re
import shlex
import tomllib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from dsh_reins.review.values import UNKNOWN, unmarked

_JUST_RECIPE = re.compile(r"@?([\w-]+)[^:\n]*:(?!=)(.*)")
_TEMPLATE = re.compile(r"\{\{.*?\}\}")
_TOX_ARGUMENTS = re.compile(r"\{(?:posargs|tty)(?::[^{}]*)?\}")
_TASK_HEAD = re.compile(r"""(?m)^[ \t]*(?:def\s+|task[\s(]+[:"']?)([\w-]+)""")
_STARTS = re.compile(r"""(?:\bsh|\bsystem|\.run)[ (]\s*((?:f?(?:"[^"\n]*"|'[^'\n]*'),?\s*)+)""")
_STRING = re.compile(r"""(["'])(.*?)\1""")
_SOME_VALUE = "${unknown:?}"


class Task(NamedTuple):
    needs: list[str]
    commands: list[str]
    """UNKNOWN stands for a part of the file that we cannot follow."""


Tasks = dict[str, Task]
"""The first is the default. The task with no name runs whatever the target."""


class TaskFile(NamedTuple):
    text: str
    given: dict[str, str]
    """The variables that the command line sets."""
    included: Callable[[str], list[str]]
    """The text of each file that a name or a pattern in it stands for."""


def just(file: TaskFile) -> Tasks:
    tasks, current = {"": Task([], [])}, Task([], [])
    for line in file.text.replace("\\\n", " ").split("\n"):
        if line[:1] in (" ", "\t"):
            current.commands.append(_TEMPLATE.sub(_SOME_VALUE, line).strip().lstrip("@-"))
        elif recipe := _JUST_RECIPE.fullmatch(line):
            current = tasks.setdefault(recipe[1], Task(re.findall(r"[\w-]+", recipe[2]), []))
        elif re.match(r"import|mod |set (?:windows-)?shell|[^#]*(?:`|shell\()", line):
            tasks[""].commands.append(UNKNOWN)
    for _, commands in tasks.values():
        if commands and commands[0].startswith("#!"):  # The whole recipe is one script.
            commands[:] = ["\n".join(commands) if re.search(r"\b(?:ba)?sh\b", commands[0]) else UNKNOWN]
    return tasks


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _text(item: object, key: str = "") -> str:
    """An item may be a table that holds its text under `key`."""
    text = item.get(key) if isinstance(item, dict) else item
    return unmarked(text) if isinstance(text, str) else UNKNOWN


def _tables(tables: dict[str, Any], needs: Sequence[str], commands: Sequence[str]) -> Tasks:
    tasks = {}
    for name, body in tables.items():
        table = body if isinstance(body, dict) else {commands[0]: body}
        task = tasks[name] = Task([_text(need, "task") for key in needs for need in _as_list(table.get(key))], [])
        for step in (step for key in commands for step in _as_list(table.get(key))):
            if isinstance(step, dict) and _text(step, "task") in tables:
                task.needs.append(step["task"])
            else:
                task.commands.append(_TEMPLATE.sub(_SOME_VALUE, _text(step, "cmd")))
        task.commands.extend([UNKNOWN] * ("dir" in table))
    return tasks


def mise(file: TaskFile) -> Tasks:
    return _tables(tomllib.loads(file.text).get("tasks", {}), ("depends", "depends_post"), ("run", "file"))


def taskfile(file: TaskFile) -> Tasks:
    try:
        return _tables(YAML(typ="safe").load(file.text).get("tasks", {}), ("deps",), ("cmds", "cmd"))
    except YAMLError as error:
        raise ValueError from error


def deno(file: TaskFile) -> Tasks:
    return _tables(json.loads(file.text).get("tasks", {}), ("dependencies",), ("command",))


def composer(file: TaskFile) -> Tasks:
    tasks = {}
    for name, body in json.loads(file.text).get("scripts", {}).items():
        lines = [re.sub(r"^@(php|composer) ", r"\1 ", line) for line in map(_text, _as_list(body))]
        tasks[name] = Task([line[1:] for line in lines if line[:1] == "@"], [line for line in lines if line[:1] != "@"])
    return tasks


def tox(text: str) -> Tasks:
    """The environments that have a section of their own. The others run the tests."""
    sections = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        sections.read_string(text)
    except configparser.Error:
        return {"": Task([], [UNKNOWN])}
    tasks: Tasks = {}
    for title, section in sections.items():
        if title.startswith("testenv:"):
            script = "\n".join(section.get(key, "") for key in ("commands_pre", "commands", "commands_post"))
            script = _TOX_ARGUMENTS.sub("", script.replace("\\\n", " "))
            script = re.sub(r"\{tox_?(?:inidir|root)\}", ".", re.sub(r"\{env_?python\}", "python", script))
            lines = [re.sub(r"^(?:[\w,!-]+: )?[-! ]*", "", line) for line in script.split("\n") if line]
            commands = [UNKNOWN if line[:1] == "{" else re.sub(r"\{[^{}]*\}", _SOME_VALUE, line) for line in lines]
            tasks |= dict.fromkeys(re.findall(r"[\w.-]+", title.partition(":")[2]), Task([], commands))
    return tasks


def pyproject(text: str, tool: str) -> Tasks:
    """The scripts of Poe, PDM, Hatch or Pixi. Hatch's are named as in its default environment, or as `env:name`."""
    try:
        own = tomllib.loads(text).get("tool", {}).get(tool, {})
        tables = own.get("tasks", {}) | own.get("scripts", {})
        for name, environment in own.get("envs", {}).items():
            prefix = "" if name == "default" else f"{name}:"
            tables |= {prefix + script: body for script, body in environment.get("scripts", {}).items()}
    except (ValueError, TypeError, AttributeError, RecursionError):
        return {}
    tasks = _tables(tables, ("deps", "depends-on"), ("cmd", "shell", "sequence", "composite"))
    for name, (needs, commands) in tasks.items():  # A step may be the name of another script.
        others = [each for each in commands if each != name and each in tasks]
        needs += others
        commands[:] = [re.sub(r"\{args[^{}]*\}", "", each) for each in commands if each not in others]
    return tasks


def in_code(text: str) -> Tasks:
    """The commands that are spelled out in each task of a Rakefile, a noxfile or Invoke's `tasks.py`."""
    tasks: Tasks = {}
    parts = _TASK_HEAD.split(text)
    for name, body in zip(parts[1::2], parts[2::2], strict=True):
        for arguments in _STARTS.findall(body):
            given = [found[2] for found in _STRING.finditer(arguments)]
            command = given[0] if len(given) == 1 else shlex.join(given)
            tasks.setdefault(name, Task([], [])).commands.append(re.sub(r"#?\{[^{}]+\}", _SOME_VALUE, command))
    return tasks
