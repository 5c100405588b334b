"""Task runners: looking through make, just and their kin to the commands that a target runs."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from dsh_reins.review import names, paths
from dsh_reins.review.programs import makefiles, rows, scripts, task_files
from dsh_reins.review.programs.options import Options
from dsh_reins.review.programs.project_tools import goals
from dsh_reins.review.programs.task_files import TaskFile, Tasks
from dsh_reins.review.run import Run
from dsh_reins.review.values import MAYBE, UNKNOWN, words
from dsh_reins.review.wildcards import has_wildcard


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
    files: str, parse: Callable[[TaskFile], Tasks], valued: str = "", flags: str = "", *, one: bool = False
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
                _look_through(run, cwd, chosen, parse, given, targets[: 1 if one else None])

    return handle


def _included(run: Run, folder: str, name: str) -> list[str]:
    """Its commands count as those of the file that includes it, so one that the agent may have written is doubted."""
    trace, pattern, texts = run.trace, paths.normal(name, folder), []
    for path in map(trace.follow, sorted(trace.facts.matches(pattern)) if has_wildcard(pattern) else [pattern]):
        if names.is_secret(path):  # As in `include .env`. Its values must not turn up in a reason.
            texts.append("")
        elif trace.place.zone(path) != "workspace":
            texts.append(UNKNOWN)
        elif (text := trace.text(path)) is not None:
            texts += (text, UNKNOWN) if trace.is_fresh(path) else (text,)
    return texts


def _look_through(
    run: Run,
    folder: str,
    files: list[str],
    parse: Callable[[TaskFile], Tasks],
    given: dict[str, str],
    targets: list[str],
) -> None:
    trace = run.trace
    candidates = [paths.normal(file, top) for top in dict.fromkeys((folder, trace.place.workspace)) for file in files]
    path, text = next(((path, text) for path in candidates if (text := trace.text(path)) is not None), ("", None))
    if text is None:
        if trace.facts.live or "-" in files or any(trace.place.zone(path) != "workspace" for path in candidates):
            run.flag("unseen-code", files[0])
        return
    try:
        tasks = parse(TaskFile(text, given, partial(_included, run, folder)))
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
                if command == UNKNOWN:
                    run.flag("unseen-code", path)
                else:
                    scripts.look_through(run, path, command, partial(inner.shell, command))


def _walk_named(run: Run, file: str, parse: Callable[[str], Tasks], wanted: list[str]) -> bool:
    """For a tool that has tasks which its file does not show. False if the file has none of these."""
    found = False
    for path in run.locate(file) if wanted else ():
        tasks = parse(run.trace.text(path) or "")
        found |= any(name in tasks for name in wanted)
        _walk_tasks(run, path, tasks, wanted)
    return found


def named_goals(file: str, parse: Callable[[str], Tasks]) -> rows.Handler:
    """A goal is judged by its name, and by the commands that the file shows for it."""
    by_name = goals()

    def handle(run: Run) -> None:
        by_name(run)
        named = [name for arg in run.args for name in re.split("[,:=]", arg.removeprefix("-e")) if name[:1].isalnum()]
        _walk_named(run, file, parse, named)

    return handle


def python_script(otherwise: rows.Handler) -> rows.Handler:
    """It runs a script of `pyproject.toml`, if there is one of that name."""

    def handle(run: Run) -> str | None:
        if not _walk_named(run, "pyproject.toml", partial(task_files.pyproject, tool=run.name), list(run.args[:1])):
            return otherwise(run)
        rows.task(run, run.args[0], run.args[1:])
        return None

    return handle


make = runner(
    "GNUmakefile makefile Makefile",
    makefiles.parse,
    "-C --directory -f --file",
    "-j --jobs -k -s -B -n -w --no-print-directory --silent --keep-going --dry-run",
)
just = runner("justfile Justfile .justfile", task_files.just, flags="-l --list -q")
mise = runner("mise.toml .mise.toml", task_files.mise, one=True)
task = runner("Taskfile.yml Taskfile.yaml taskfile.yml", task_files.taskfile, flags="-l --list -s -v")
composer = runner("composer.json", task_files.composer, one=True)
deno = runner("deno.json deno.jsonc", task_files.deno, one=True)
