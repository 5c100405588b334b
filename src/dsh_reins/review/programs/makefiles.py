"""Reading a Makefile into the commands that each target runs."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from dsh_reins.review.programs.task_files import Task, TaskFile, Tasks
from dsh_reins.review.values import UNKNOWN, TooLarge

_RULE = re.compile(r"([^\t#=:][^#=:]*?)::?(?![:=])([^;#]*)(?:;(.*)|#.*)?")
_VARIABLE = re.compile(r"\s*(?:export\s+|override\s+)?([\w.-]+)\s*([:?+!]*)=\s*([^#]*)(?:#.*)?")
_REFERENCE = re.compile(r"\$(?:\(([^()$]*)\)|\{([^{}$]*)\}|([@<^*?]))")
_DEFAULTS = {"CC": "cc", "CXX": "c++", "RM": "rm -f", "AR": "ar", "MAKE": "make", "CURDIR": ".", "PWD": "."}
_DEFINE = re.compile(r"\s*(?:export\s+|override\s+)?define\s+([\w.-]+).*")
_CONDITIONAL = re.compile(r" *(?:ifn?(?:eq|def)|(endif))(?![\w-])")
_INCLUDE = re.compile(r"\s*([-s]?)include\s+([^#=]*)(?:#.*)?")
_BARE_FUNCTION = re.compile(r"\s*\$[({](?!(?:info|warning|error) (?!.*shell))")
_PARAMETER = re.compile(r"\$[({]([1-9])[)}]|\$([1-9])")
_MAX_LINE = 1 << 16
_MAX_INCLUDES = 32
_MAX_BRANCHES = 4
_BRANCH = "="
"""The variable that says which reading this is. No Makefile can name it."""
_DOLLAR = "\x01"
_SOME_VALUE = f"{_DOLLAR}{{unknown:?}}"


def parse(file: TaskFile) -> Tasks:
    """We do not know which branch make takes, so the file is read once for each value that a variable is given."""
    assigned: Counter[str] = Counter()
    tasks = _parse(file, 0, assigned)
    for branch in range(1, min(max([2, *assigned.values()]), _MAX_BRANCHES)):
        for name, other in _parse(file, branch, Counter()).items():
            task = tasks.setdefault(name, other)
            task.needs.extend([each for each in other.needs if each not in task.needs])
            task.commands.extend([each for each in other.commands if each not in task.commands])
    return tasks


def _parse(file: TaskFile, branch: int, assigned: Counter[str]) -> Tasks:
    variables, tasks = _DEFAULTS | {_BRANCH: str(branch)}, {"": Task([], [])}
    current: list[Task] = []
    lines = _lines(file, file.text, variables, set())
    depth = 0
    for line in lines:
        if conditional := _CONDITIONAL.match(line):
            depth += -1 if conditional[1] else 1
        elif line.startswith("\t") and current:
            for task in current:
                task.commands.append(line)
        elif defined := _DEFINE.fullmatch(line):
            body = "\n".join(takewhile(lambda each: each.split()[:1] != ["endef"], lines))
            variables[defined[1]] = f"{variables[defined[1]]}\n{body}" if defined[1] in variables else body
        elif variable := _VARIABLE.fullmatch(line):
            _assign(variable, variables, tasks, assigned, is_certain=not depth)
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


def _assign(
    variable: re.Match[str], variables: dict[str, str], tasks: Tasks, assigned: Counter[str], *, is_certain: bool
) -> None:
    name, how, value = variable.groups()
    if how == "!":
        tasks[""].commands.append(value)
    elif name == ".DEFAULT_GOAL":
        tasks["default"] = Task([*tasks.get("default", tasks[""]).needs, value.strip()], [])
    elif name == ".RECIPEPREFIX" or (name == "SHELL" and not re.search(r"\b(?:ba)?sh\b", value)):
        tasks[""].commands.append(UNKNOWN)
    if "$(shell" in value:
        tasks[""].commands.append(f": {value}")
    before = variables.get(name, "")
    if how == "+" or f"$({name})" in value:
        variables[name] = f"{before} {value}" if how == "+" else value.replace(f"$({name})", before)
        return
    replaces = is_certain and how != "?" and assigned[name] > 0
    assigned[name] += not replaces
    if assigned[name] > _MAX_BRANCHES and not replaces:
        variables[name] = _SOME_VALUE
    elif replaces or assigned[name] <= int(variables[_BRANCH]) + 1:
        variables[name] = _SOME_VALUE if how == "!" else value.strip()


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
        elif (result := _plain_function(function, rest.split(",", 2), int(variables[_BRANCH]))) is not None:
            return result
        elif function in ("eval", "file", "call", "guile"):
            shells.append(UNKNOWN)
        elif swap := re.fullmatch(r"(\w+):%?[^=]*=%?(.*)", name):
            return f"*{swap[2]}"
        if name in variables:
            return variables[name]
        if name.endswith(("FLAGS", "LIBS", "ARGS", "OPTS")):
            return ""
        return f"{_DOLLAR}{{{name}}}" if name.isidentifier() else _SOME_VALUE

    for _ in range(16):
        text, count = _REFERENCE.subn(value, text)
        if len(text) > _MAX_LINE:
            raise TooLarge
        if not count:
            return text
    return UNKNOWN


def _plain_function(function: str, arguments: list[str], branch: int) -> str | None:
    match function, arguments:
        case "info" | "warning" | "error", _:
            return ""
        case "wildcard" | "strip" | "sort" | "abspath" | "realpath", [text]:
            return text
        case "addprefix", [prefix, listed]:
            return " ".join(prefix.strip() + each for each in listed.split())
        case "addsuffix", [suffix, listed]:
            return " ".join(each + suffix.strip() for each in listed.split())
        case "foreach", [name, listed, text] if len(listed.split()) * len(text) < _MAX_LINE:
            return " ".join(text.replace(f"{_DOLLAR}{{{name.strip()}}}", each) for each in listed.split())
        case "if", [_, then, *otherwise]:
            return "".join(otherwise) if branch % 2 else then
    return None
