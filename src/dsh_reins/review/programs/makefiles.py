"""Reading a Makefile into the commands that each target runs."""

import re
from collections.abc import Iterator
from itertools import takewhile

from dsh_reins.review.programs.task_files import Task, TaskFile, Tasks
from dsh_reins.review.values import OPAQUE, UNKNOWN, TooLarge

_RULE = re.compile(r"([^\t#=:][^#=:]*?)::?(?![:=])([^;#]*)(?:;(.*)|#.*)?")
_VARIABLE = re.compile(r"\s*(?:export\s+|override\s+)?([\w.-]+)\s*([:?+!]*)=\s*([^#]*)(?:#.*)?")
_REFERENCE = re.compile(r"\$(?:\(([^()$]*)\)|\{([^{}$]*)\}|([@<^*?]))")
_DEFAULTS = {"CC": "cc", "CXX": "c++", "RM": "rm -f", "AR": "ar", "MAKE": "make", "CURDIR": ".", "PWD": "."}
_DEFINE = re.compile(r"\s*(?:export\s+|override\s+)?define\s+([\w.-]+).*")
_INCLUDE = re.compile(r"\s*([-s]?)include\s+([^#=]*)(?:#.*)?")
_BARE_FUNCTION = re.compile(r"\s*\$[({](?!(?:info|warning|error) (?!.*shell))")
_PARAMETER = re.compile(r"\$[({]([1-9])[)}]|\$([1-9])")
_MAX_INCLUDES = 32
_DOLLAR = "\x01"


def parse(file: TaskFile) -> Tasks:
    variables, tasks = dict(_DEFAULTS), {"": Task([], [])}
    current: list[Task] = []
    lines = _lines(file, file.text, variables, set())
    for line in lines:
        if line.startswith("\t") and current:
            for task in current:
                task.commands.append(line)
        elif defined := _DEFINE.fullmatch(line):
            body = "\n".join(takewhile(lambda each: each.split()[:1] != ["endef"], lines))
            variables[defined[1]] = f"{variables[defined[1]]}\n{body}" if defined[1] in variables else body
        elif variable := _VARIABLE.fullmatch(line):
            _assign(variable, variables, tasks)
        elif line == UNKNOWN or (_BARE_FUNCTION.match(line) and not _RULE.fullmatch(line)):
            tasks[""].commands.append(UNKNOWN)
        elif rule := _RULE.fullmatch(line):
            targets = _expand(rule[1], variables | file.given, [])
            current = [tasks.setdefault(name, Task([], [])) for name in targets.split() if name != ".PHONY"]
            for task in current:
                task.needs.extend(_expand(rule[2], variables | file.given, []).split())
                task.commands.extend(filter(None, [rule[3]]))
    return _expanded(tasks, variables | file.given)


def _lines(file: TaskFile, text: str, variables: dict[str, str], seen: set[str]) -> Iterator[str]:
    """With the lines of each included file in the place of its name, or UNKNOWN."""
    for line in re.sub(r"\\\n\s*", " ", text).replace("$$", _DOLLAR).split("\n"):
        if not (include := _INCLUDE.fullmatch(line)):
            yield line
        elif not re.search(r"\.d\b|DEP", line):  # A compiler's list of headers has no commands.
            for name in _expand(include[2], variables | file.given, []).split():
                if name not in seen:
                    seen.add(name)
                    texts = [UNKNOWN] if _DOLLAR in name or len(seen) > _MAX_INCLUDES else file.included(name)
                    for inner in texts or [UNKNOWN] * (not include[1]):
                        yield from _lines(file, inner, variables, seen)


def _assign(variable: re.Match[str], variables: dict[str, str], tasks: Tasks) -> None:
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
    again = name not in _DEFAULTS and variables.get(name, value.strip()) != value.strip()
    variables[name] = f"{variables.get(name, '')} {value}" if how == "+" else OPAQUE if again else value.strip()


def _expanded(tasks: Tasks, variables: dict[str, str]) -> Tasks:
    for name, task in tasks.items():
        first = "".join(task.needs[:1]) or name
        automatic = {"@": name, "<": first, "^": " ".join(task.needs), "?": first, "*": name}
        known = variables | {key: value.replace("%", "*") for key, value in automatic.items()}
        shells: list[str] = []
        expanded = "\n".join(_expand(line, known, shells) for line in task.commands)
        lines = [line.lstrip("\t @+-") for line in expanded.split("\n") if line]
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
        elif function == "call" and (given := rest.split(","))[0].strip() in variables:
            given += [""] * 9
            return _PARAMETER.sub(lambda found: given[int(found[1] or found[2])], variables[given[0].strip()])
        elif function in ("info", "warning", "error"):
            return ""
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
        text, count = _REFERENCE.subn(value, text)
        if len(text) > 1 << 16:
            raise TooLarge
        if not count:
            return text
    return UNKNOWN
