"""The shapes of a row for a project's compilers, linters, frameworks and build tools."""

import re

from dsh_reins.review import names
from dsh_reins.review.programs import logins, outputs, production
from dsh_reins.review.programs.options import Options
from dsh_reins.review.programs.rows import (
    ASKS_ABOUT_ITSELF,
    Handler,
    means_by_name,
    project,
)
from dsh_reins.review.run import Run
from dsh_reins.review.values import words


def checker(refuse: str = "") -> Handler:
    """A test runner, compiler or linter. It loads the project's code or settings. `refuse` are words that do more."""
    refused = words(refuse)

    def handle(run: Run) -> None:
        project(run, only_reads=outputs.only_checks(run))
        outputs.note_rewriting(run)
        if found := [arg for arg in run.args if not refused.isdisjoint(arg.split("="))]:
            run.flag("risky-script", options=found)
            means_by_name(run, *refused.intersection(run.args))

    return handle


def framework(routine: str, refuse: str) -> Handler:
    """A framework's own tool. Its plugins add subcommands, so only those in `routine` count as project code."""
    check = checker(refuse)

    def handle(run: Run) -> None:
        check(run)
        if run.args and re.fullmatch(r"[a-z][\w:-]*", run.args[0]) and run.args[0] not in words(routine):
            run.flag("risky-script")

    return handle


def empties(handler: Handler, options: str) -> Handler:
    """Unasked, it empties the folder that one of these options names."""

    def handle(run: Run) -> str | None:
        for name, folder in outputs.named(run.args):
            if name in words(options):
                run.implies("delete", run.trace.place.expand(folder), tree=True)
        return handler(run)

    return handle


def sphinx(run: Run) -> None:
    """Its second operand is the output folder, which `-M clean` empties."""
    project(run)
    options = Options(run, words("-M -b --builder -c -d -D -A -j --jobs -t -w"))
    for folder in options.operands[1:2]:
        run.implies("delete" if "clean" in options.values("-M") else "write", folder, tree=True)


def system_wide_with(handler: Handler, arguments: str) -> Handler:
    """With one of these arguments, a project's tool changes the caches, servers or plugins that all projects share."""
    reaching = words(arguments)

    def handle(run: Run) -> str | None:
        if found := [name for arg in run.args if (name := arg.partition("=")[0]) in reaching]:
            run.flag("system", options=found)
        return handler(run)

    return handle


def fetches(handler: Handler) -> Handler:
    """A build tool that downloads the project's dependencies whenever it finds one missing."""

    def handle(run: Run) -> str | None:
        if run.args not in ASKS_ABOUT_ITSELF and "--offline" not in run.args:
            run.ask(logins.private_registry)
        return handler(run)

    return handle


def goals(valued: str = "", *, routine: str = "") -> Handler:
    """A build tool whose operands name the project's own goals. `routine` goals are harmless despite their names."""
    takes, harmless = words(valued), words(routine)

    def handle(run: Run) -> None:
        if run.args in ASKS_ABOUT_ITSELF:  # Even then, most of them load the project's settings or its launcher.
            project(run)
        else:
            # Bazel's `//src:app` is a label in the workspace.
            project(run, [arg.removeprefix("//") for arg in run.args] if run.name.startswith(("baz", "buck")) else None)
            for goal in Options(run, takes, clusters=False).operands:
                means_by_name(run, goal)
                if re.search(r"(?i)test|run|verify", goal):
                    production.note(run)
                if goal not in harmless and (":" in goal or "/" not in goal) and names.risky_word(goal):
                    run.flag("risky-script", goal)

    return handle
