"""The shapes of a row in the program table. Each gives a handler, which notes a run's effects and gives its output."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from dsh_reins.effects import Action
from dsh_reins.needs import Credential
from dsh_reins.review import environment, names, paths
from dsh_reins.review.programs import hosts, outputs, production
from dsh_reins.review.programs.options import Options, Syntax
from dsh_reins.review.reasons import Reason
from dsh_reins.review.run import Run
from dsh_reins.review.values import MAYBE, SOME, UNKNOWN, words

Handler = Callable[[Run], str | None]
"""None stands for output that we cannot foresee."""

ASKS_ABOUT_ITSELF = (("--version",), ("--help",))
_NAMES_A_TEST = re.compile(
    r"(?i:(?<![a-z])(?:py|unit|vi|ct|nex|run|e|c)?tests?|(?<![a-z])(?:r?specs?|e2e|jest|mocha))(?![a-z])|Test"
)
_NAMES_A_RELEASE = re.compile(r"(?i)deploy|publish|release")
# `\d+` and `\\w` are patterns. A network share has a server's name and then its own.
_REGULAR_EXPRESSION = re.compile(r"\\{1,2}[dDwWsSb.](?:$|[+*?{(\[$)|])")
_NOT_PATHS = words("-k -t -run -bench --grep -g --filter --testNamePattern --base --base-href --public-url")


class Row(Struct, frozen=True):
    programs: str
    """Their bare names, with spaces between."""
    handler: Handler
    examples: str
    """A line `RULE: COMMAND` for each, which a test checks: give one that is allowed, and its near misses. RULE is what
    `reins review check` prints, followed by `+ACTION` for each action that the command means."""
    means: Mapping[Action, str] = {}
    """The subcommands that mean each action, with `.` between their words, or `*` for every run. A shared handler
    such as `install` says its own meaning."""

    needs: Mapping[Credential, str] = {}
    """The subcommands that need each credential, written in the same way."""

    def note(self, run: Run) -> None:
        """Note what a run of this program means and needs."""
        if (self.means or self.needs) and run.args not in ASKS_ABOUT_ITSELF:
            operands = [arg for arg in run.args if not arg.startswith("-")][:4]
            given = {"*", *operands, *map(".".join, pairwise(operands))}
            run.means(*(action for action, listed in self.means.items() if not given.isdisjoint(words(listed))))
            run.needs(*(login for login, listed in self.needs.items() if not given.isdisjoint(words(listed))))


def each(programs: str, handler: Handler) -> dict[str, Handler]:
    return dict.fromkeys(programs.split(), handler)


def means_by_name(run: Run, *given: str) -> None:
    """A script, a goal or a subcommand that we cannot see into means what it is called."""
    named = [name for name in given if not name.startswith("-")]
    if any(map(_NAMES_A_TEST.search, named)):
        run.means("test")
    if any(map(_NAMES_A_RELEASE.search, named)):
        run.means("publish")


def inert(prints: str | None = None) -> Handler:
    """No argument makes it touch a file, on any system. `echo` is such a program, and few others are."""

    def handle(run: Run) -> str | None:
        run.understood()
        return prints

    return handle


def reports(listed: str = "", *, operands: bool = False, prints: str | None = None) -> Handler:
    """With these options it only prints. With `operands`, it takes words that are neither files nor commands."""
    syntax = Syntax(listed)

    def handle(run: Run) -> str | None:
        if Options(run, syntax).operands and not operands:
            run.flag("unknown-argument")
        return prints

    return handle


def only_reports(arguments: str) -> Handler:
    """With no arguments but these it only reports. `--name=` stands for that with any known value."""
    known = words(arguments)

    def handle(run: Run) -> None:
        if all("".join(arg.partition("=")[:2]) in known and UNKNOWN not in arg for arg in run.args):
            run.understood()
        else:
            concern(run, "system")

    return handle


def always(rule: Reason) -> Handler:
    def handle(run: Run) -> None:
        if run.args not in ASKS_ABOUT_ITSELF:
            concern(run, rule)

    return handle


def concern(run: Run, rule: Reason) -> None:
    """Raise a rule for a program whose use of its arguments we do not follow."""
    run.flag(rule)
    if rule == "publish":
        run.means("publish")
        run.needs("registry")
    elif rule in ("remote", "unknown-program", "risky-script"):
        means_by_name(run, *run.argv[:4])
    if rule in ("network", "remote", "publish"):
        run.effect("network", "")
        run.needs(hosts=hosts.in_urls(run.args))
    for arg in run.args:
        value = arg.rpartition("=")[2].lstrip("@")
        if may_be_path(value) and UNKNOWN not in value:
            run.access("write", run.trace.place.expand(value), mode="mention")


def may_be_path(value: str) -> bool:
    if "\n" in value or "://" in value or (" " in value and not paths.is_absolute(value)):
        return False
    if _REGULAR_EXPRESSION.match(value):
        return False
    return "." in value or "/" in value or "\\" in value or value[:1] == "~"


def tool(
    operands: Literal["read", "look", "write", "touch", "text"] = "read",
    listed: str = "",
    *,
    reads: str = "",
    writes: str = "",
    most: int | None = None,
    prints: Literal["lines", "count", ""] = "",
) -> Handler:
    """A program that reads its options as getopt does.

    `listed` are the harmless options, as for `Syntax`. `reads` and `writes` are those that take a file to read and a
    file to write. The operands after the first `most` are written.
    """
    inputs, results = reads.split(), writes.split()
    syntax = Syntax(" ".join((listed, *(f"{name}=" for name in (*inputs, *results)))))

    def handle(run: Run) -> str | None:
        options = Options(run, syntax)
        if options.given:
            for value in options.values(*inputs):
                run.read(value)
            for value in options.values(*results):
                (run.write if value in options.operands else run.overwrite)(value)
        files = options.operands
        for index, file in enumerate(files):
            if "://" in file:
                concern(run, "network")
            elif most is not None and index >= most:
                run.overwrite(file)
            elif operands == "write":
                run.write(file)
            elif operands == "touch":
                run.write(file, None)
            elif operands == "look":
                run.look(file)
            elif operands == "read":
                run.read(file)
        if prints == "lines" and not files and not options.has("-c", "--bytes", "--count"):
            return some_lines(run)
        return SOME if prints == "count" and not files else None

    return handle


def some_lines(run: Run) -> str | None:
    """The output of a filter. Part of a listing is still such a listing; part of other text could be anything."""
    return run.stdin if run.stdin and run.stdin.startswith(MAYBE) else None


def project(run: Run, args: Sequence[str] | None = None, *, only_reads: bool = False) -> None:
    """Note a run of the project's own code, which may do anything with the paths that it is given.

    With `only_reads`, it is known to leave those in the workspace as they are.
    """
    place = run.trace.place
    run.flag("project-code")
    if any(place.zone(cwd) == "outside" for cwd in run.cwds):
        run.flag("other-project")
    args, previous = run.args if args is None else args, ""
    outputs.note(run, args)
    for arg in args:
        value = arg.partition("=")[2] if "=" in arg else arg[2:] if arg[:1] == "-" and arg[1:2] != "-" else arg
        if UNKNOWN in arg:
            run.flag("unknown-argument")
        elif "://" in arg:
            if environment.remote_address(arg):
                run.flag("network")
                run.needs(hosts=hosts.in_urls([arg]))
        elif place.windows and " " not in arg and ("&" in arg or ">" in arg):
            run.flag("not-understood")  # Many tools are `.cmd` files, and cmd.exe reads their arguments again.
        elif previous not in _NOT_PATHS and may_be_path(value):
            # Windows tools spell options as `/p:Name=Value`.
            is_switch = place.windows and value[:1] == "/" and value.count("/") == 1 and len(value) > 1
            if not is_switch:
                _mention(run, place.expand(value), only_reads=only_reads)
        previous = arg


def _mention(run: Run, text: str, *, only_reads: bool) -> None:
    is_read = only_reads and all(run.trace.place.zone(path) == "workspace" for path in run.locate(text))
    run.access("read" if is_read else "write", text, mode="mention")


def task(run: Run, name: str, args: Sequence[str] = ()) -> None:
    """Note a run of a project script or target, judged by its name."""
    project(run, args)
    means_by_name(run, name, *args[:1])
    production.note(run)
    if word := names.risky_word(name, tuple(args)):
        run.flag("risky-script", f"{name} ({word})" if word != name else name)


def query(run: Run, *, network: bool) -> None:
    """Note a command that changes nothing. Text of unknown origin must not ride out on it."""
    if any(UNKNOWN in arg for arg in run.args):
        run.flag("unknown-argument")
    if network:
        run.effect("network", "")
