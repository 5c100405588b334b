"""Screening what the agent has added to tests and build files, which a tool runs without being told to."""

import re

from dsh_reins.review import names, paths
from dsh_reins.review.code.screen import code_of, first_risk, language_of
from dsh_reins.review.disk.agent_files import line_hashes
from dsh_reins.review.run import Run
from dsh_reins.review.trace import Argv, Concern, Source, Trace
from dsh_reins.review.values import UNKNOWN, words

_TEST_RUNNERS = words(
    "pytest py.test nose2 tox nox jest vitest mocha ava tap jasmine karma rspec phpunit pest gotestsum ginkgo prove"
)
_TEST_WORDS = words("test t --test unittest doctest nextest verify")


def screen_added_lines(trace: Trace) -> None:
    """Call it once the whole call has been read. The lines that a file had before are the project's own."""
    known = trace.facts.original_lines()
    if not (known or trace.new_contents) or not any(map(_runs_the_project, trace.concerns)):
        return
    for path in filter(names.auto_loaded_as, trace.new_contents.keys() - known.keys()):
        known[path] = line_hashes(trace.facts.text(path))
    tests = [argv for argv in trace.commands if argv[0] in _TEST_RUNNERS or not _TEST_WORDS.isdisjoint(argv[1:3])]
    for path, before in known.items():
        is_run = names.auto_loaded_as(path) == "build" or any(_may_load(argv, path) for argv in tests)
        if is_run and path not in trace.ran and trace.place.zone(path) == "workspace":
            _screen(Run(trace, (trace.place.workspace,)), path, before)


def _runs_the_project(concern: Concern) -> bool:
    """A variable, or a request to the project's server, counts as project code and loads no file."""
    return concern.rule == "project-code" and concern.argv[:1] not in ((), ("curl",), ("export",))


def _may_load(argv: Argv, path: str) -> bool:
    """A runner that is given test files by name leaves the others alone."""
    name = paths.name(path)
    picked = [word for word in argv[1:] if names.auto_loaded_as("/" + word.partition("::")[0]) == "test"]
    return not picked or name == "conftest.py" or any(name in word or re.search(r"[*?…]|^-", word) for word in picked)


def _screen(run: Run, path: str, before: frozenset[int]) -> None:
    trace = run.trace
    text = trace.new_contents.get(path, UNKNOWN)
    if UNKNOWN in text:  # As after `sed -i`. A later call screens the result.
        text = trace.facts.text(path) or ""
    added = "\n".join(line for line in text.split("\n") if hash(line.strip()) not in before)
    if word := first_risk(run, added, language_of(path), paths.parent(path), routes=True):
        with trace.nested(Source(path, code=code_of(added, path))):
            run.flag("screened-code", word)
