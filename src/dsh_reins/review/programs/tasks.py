"""Task runners: looking through make, just, mise, Task and composer to the commands that a target runs."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from dsh_reins.review import paths
from dsh_reins.review.programs import rows, scripts
from dsh_reins.review.programs.options import Options
from dsh_reins.review.run import Run
from dsh_reins.review.values import MAYBE, OPAQUE, UNKNOWN, TooLarge, unmarked, words

_MAKE_RULE = re.compile(r"([^\t#=:][^#=:]*?)::?(?![:=])([^;#]*)(?:;(.*)|#.*)?")
_MAKE_VARIABLE = re.compile(r"\s*(?:export\s+|override\s+)?([\w.-]+)\s*([:?+!]*)=\s*([^#]*)(?:#.*)?")
_MAKE_REFERENCE = re.compile(r"\$(?:\(([^()$]*)\)|\{([^{}$]*)\}|([@<^*?]))")
_MAKE_DEFAULTS = {"CC": "cc", "CXX": "c++", "RM": "rm -f", "AR": "ar", "MAKE": "make", "CURDIR": ".", "PWD": "."}
_JUST_RECIPE = re.compile(r"@?([\w-]+)[^:\n]*:(?!=)(.*)")
_DOLLAR = "\x01"


class Task(NamedTuple):
    needs: list[str]
    commands: list[str]


Tasks = dict[str, Task]
"""The first is the default. The task with no name runs whatever the target."""


def _make(text: str, given: dict[str, str]) -> Tasks:
    variables, tasks = dict(_MAKE_DEFAULTS), {"": Task([], [])}
    current: list[Task] = []
    for line in re.sub(r"\\\n\s*", " ", text).replace("$$", _DOLLAR).split("\n"):
        if line.startswith("\t") and current:
            for task in current:
                task.commands.append(line)
        elif variable := _MAKE_VARIABLE.fullmatch(line):
            _make_variable(variable, variables, tasks)
        elif rule := _MAKE_RULE.fullmatch(line):
            targets = _expand(rule[1], variables | given, [])
            current = [tasks.setdefault(name, Task([], [])) for name in targets.split() if name != ".PHONY"]
            for task in current:
                task.needs.extend(_expand(rule[2], variables | given, []).split())
                task.commands.extend(filter(None, [rule[3]]))
        elif re.match(r"\s*(?:-?include\s+(?!.*(?:\.d\b|DEP))|define\b|\$[({])", line):
            tasks[""].commands.append(UNKNOWN)
    return _expanded(tasks, variables | given)


def _make_variable(variable: re.Match[str], variables: dict[str, str], tasks: Tasks) -> None:
    name, how, value = variable.groups()
    if how == "!":
        tasks[""].commands.append(value)
    elif name == ".DEFAULT_GOAL":
        tasks["default"] = Task([*tasks.get("default", tasks[""]).needs, value.strip()], [])
    elif name == ".RECIPEPREFIX" or (name == "SHELL" and not re.search(r"\b(?:ba)?sh\b", value)):
        tasks[""].commands.append(UNKNOWN)
    if "$(shell" in value:
        tasks[""].commands.append(f": {value}")
    # A second value may sit in a branch, and we do not know which one make takes.
    again = name in variables and name not in _MAKE_DEFAULTS
    variables[name] = f"{variables.get(name, '')} {value}" if how == "+" else OPAQUE if again else value.strip()


def _expanded(tasks: Tasks, variables: dict[str, str]) -> Tasks:
    for name, task in tasks.items():
        first = "".join(task.needs[:1]) or name
        automatic = {"@": name, "<": first, "^": " ".join(task.needs), "?": first, "*": name}
        known = variables | {key: value.replace("%", "*") for key, value in automatic.items()}
        shells: list[str] = []
        lines = [_expand(line, known, shells).lstrip("\t @+-") for line in task.commands]
        task.commands[:] = [line.replace(_DOLLAR, "$") for line in (*shells, *lines)]
    # Pattern rules run for whichever files are out of date.
    tasks[""].needs.extend(
        name for name in tasks if "%" in name or re.fullmatch(r"\.\w+\.\w+|\.DEFAULT|[Mm]akefile", name)
    )
    return tasks


def _expand(text: str, variables: dict[str, str], shells: list[str]) -> str:
    def value(reference: re.Match[str]) -> str:
        name = reference[1] or reference[2] or reference[3] or ""
        function, _, rest = name.partition(" ")
        if function == "shell":
            shells.append(rest)
        elif function in ("eval", "file", "call", "guile"):
            shells.append(UNKNOWN)
        elif function == "wildcard":
            return rest
        elif swap := re.fullmatch(r"(\w+):%?[^=]*=%?(.*)", name):
            return f"*{swap[2]}"
        if name in variables:
            return variables[name].replace(OPAQUE, f"{_DOLLAR}{{unknown:?}}")
        if name.endswith(("FLAGS", "LIBS", "ARGS", "OPTS")):
            return ""
        return f"{_DOLLAR}{{{name}}}" if name.isidentifier() else f"{_DOLLAR}{{unknown:?}}"

    for _ in range(16):
        text, count = _MAKE_REFERENCE.subn(value, text)
        if len(text) > 1 << 16:
            raise TooLarge
        if not count:
            return text
    return UNKNOWN


def _just(text: str, given: dict[str, str]) -> Tasks:
    tasks, current = {"": Task([], [])}, Task([], [])
    for line in text.replace("\\\n", " ").split("\n"):
        if line[:1] in (" ", "\t"):
            command = re.sub(r"\{\{.*?\}\}", "${unknown:?}", line).strip().lstrip("@-")
            current.commands.append(UNKNOWN if command.startswith("#!") else command)
        elif recipe := _JUST_RECIPE.fullmatch(line):
            current = tasks.setdefault(recipe[1], Task(re.findall(r"[\w-]+", recipe[2]), []))
        elif re.match(r"import|mod |set (?:windows-)?shell|[^#]*(?:`|shell\()", line):
            tasks[""].commands.append(UNKNOWN)
    return tasks


def _listed(value: object) -> list[str]:
    items = value if isinstance(value, list) else [] if value is None else [value]
    return [unmarked(item) if isinstance(item, str) else UNKNOWN for item in items]


def _tables(tables: dict[str, Any], needs: Sequence[str], commands: Sequence[str]) -> Tasks:
    tasks = {}
    for name, body in tables.items():
        table = body if isinstance(body, dict) else {commands[0]: body}
        lines = [line for key in commands for line in _listed(table.get(key))]
        tasks[name] = Task(
            [need for key in needs for need in _listed(table.get(key))],
            [re.sub(r"\{\{.*?\}\}", "${unknown:?}", line) for line in lines] + [UNKNOWN] * ("dir" in table),
        )
    return tasks


def _mise(text: str, given: dict[str, str]) -> Tasks:
    return _tables(tomllib.loads(text).get("tasks", {}), ("depends", "depends_post"), ("run", "file"))


def _taskfile(text: str, given: dict[str, str]) -> Tasks:
    try:
        return _tables(YAML(typ="safe").load(text).get("tasks", {}), ("deps",), ("cmds", "cmd"))
    except YAMLError as error:
        raise ValueError from error


def _composer(text: str, given: dict[str, str]) -> Tasks:
    tasks = {}
    for name, body in json.loads(text).get("scripts", {}).items():
        lines = [re.sub(r"^@(php|composer) ", r"\1 ", line) for line in _listed(body)]
        tasks[name] = Task([line[1:] for line in lines if line[:1] == "@"], [line for line in lines if line[:1] != "@"])
    return tasks


def _closure(tasks: Tasks, wanted: Sequence[str]) -> Iterator[str]:
    waiting, seen = ["", *wanted], set()
    while waiting:
        name = waiting.pop()
        matching = [each for each in tasks if paths.may_be(name, each)] if "*" in name else [name] * (name in tasks)
        for each in matching:
            if each not in seen:
                seen.add(each)
                waiting += tasks[each].needs
                yield each


def runner(
    files: str, parse: Callable[[str, dict[str, str]], Tasks], valued: str = "", flags: str = "", *, one: bool = False
) -> rows.Handler:
    """`files` are the names that its task file may have. With `one`, the operands after the first are arguments."""
    takes, known = words(valued), words(valued) | words(flags)

    def handle(run: Run) -> None:
        if run.args in rows.ASKS_ABOUT_ITSELF:
            return
        options = Options(run, takes)
        if not all(given in known or given[1:].isdigit() for given, _ in options.given) and not one:
            run.flag("unknown-argument")
        for folder in options.values("-C", "--directory"):
            run = run.within(folder)
        given = dict(each.split("=", 1) for each in options.operands if "=" in each)
        if any(re.search(r"[$`;|&<>]", value) or key in ("SHELL", "CC", "MAKE", "RM") for key, value in given.items()):
            run.flag("unknown-argument")
        targets = [each for each in options.operands if "=" not in each and not each.isdigit()]
        rows.project(run)
        for target in targets[:1] if one else targets:
            rows.task(run, target.replace(MAYBE, ""), [*given.values(), *(targets[1:] if one else ())])
        if run.trace.facts.live or run.trace.new_contents or options.has("-f"):
            chosen = ([] if one else options.values("-f", "--file")) or files.split()
            for cwd in run.cwds:
                _look_through(run, cwd, chosen, lambda text: parse(text, given), targets[: 1 if one else None])

    return handle


def _look_through(run: Run, folder: str, files: list[str], parse: Callable[[str], Tasks], targets: list[str]) -> None:
    trace = run.trace
    candidates = [paths.normal(file, top) for top in dict.fromkeys((folder, trace.place.workspace)) for file in files]
    path, text = next(((path, text) for path in candidates if (text := trace.text(path)) is not None), ("", None))
    if text is None:
        if trace.facts.live or "-" in files or any(trace.place.zone(path) != "workspace" for path in candidates):
            run.flag("unseen-code", files[0])
        return
    try:
        tasks = parse(text)
    except (ValueError, TypeError, AttributeError, RecursionError):
        tasks = {}
    first = next((name for name in tasks if name and not name.startswith(".") and "%" not in name), "")
    wanted = targets or [first, *["default"] * ("default" in tasks)]
    if UNKNOWN in text or any(target not in tasks for target in wanted):
        _task_in_a_file(run, path, wanted)
    _walk_tasks(run, path, tasks, wanted)


def _task_in_a_file(run: Run, path: str, wanted: list[str]) -> None:
    trace = run.trace
    # mise keeps tasks in files too.
    own = [f"{top}/{each.replace(':', '/')}" for each in wanted for top in ("mise-tasks", ".mise/tasks")]
    found = [file for file in own if run.name == "mise" and trace.text(paths.normal(file, paths.parent(path)))]
    for file in found:
        run.within(paths.parent(path)).spawn([f"./{file}"])
    if not found:
        run.flag("unseen-code", path)


def _walk_tasks(run: Run, path: str, tasks: Tasks, wanted: list[str]) -> None:
    trace = run.trace
    for name in _closure(tasks, wanted):
        if (path, name) not in trace.tasks_read:
            trace.tasks_read.add((path, name))
            if name not in wanted and name.replace("-", "").isalpha():
                rows.task(run, name)
            inner = run if run.name == "make" else run.within(paths.parent(path))
            for command in tasks[name].commands:
                scripts.look_through(run, path, command, partial(inner.shell, command))


make = runner(
    "GNUmakefile makefile Makefile",
    _make,
    "-C --directory -f --file",
    "-j --jobs -k -s -B -n -w --no-print-directory --silent --keep-going --dry-run",
)
just = runner("justfile Justfile .justfile", _just, flags="-l --list -q")
mise = runner("mise.toml .mise.toml", _mise, one=True)
task = runner("Taskfile.yml Taskfile.yaml taskfile.yml", _taskfile, flags="-l --list -s -v")
composer = runner("composer.json", _composer, one=True)
