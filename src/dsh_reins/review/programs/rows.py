"""The shapes of a row in the program table. Each gives a handler, which notes a run's effects and gives its output."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from dsh_reins.effects import Action
from dsh_reins.needs import Credential
from dsh_reins.review import environment, names, paths
from dsh_reins.review.programs import hosts, logins, outputs, production
from dsh_reins.review.programs.options import Options, Syntax
from dsh_reins.review.reasons import REASONS, Reason
from dsh_reins.review.trace import Run
from dsh_reins.review.values import MAYBE, SOME, UNKNOWN, words

Handler = Callable[[Run], str | None]
"""None stands for output that we cannot foresee."""

Outcome = Reason | Literal["local", "query", "project"]
_OUTCOMES: dict[str, Outcome] = {name.replace("-", "_"): name for name in REASONS}
_OUTCOMES |= {"local": "local", "query": "query", "project": "project"}
ASKS_ABOUT_ITSELF = (("--version",), ("--help",))
_NAMES_A_TEST = re.compile(
    r"(?i:(?<![a-z])(?:py|unit|vi|ct|nex|run|e|c)?tests?|(?<![a-z])(?:r?specs?|e2e|jest|mocha))(?![a-z])|Test"
)
_NAMES_A_RELEASE = re.compile(r"(?i)deploy|publish|release")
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
    """With no arguments but these it only reports."""
    known = words(arguments)
    return lambda run: run.understood() if known.issuperset(run.args) else concern(run, "system")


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
        if _may_be_path(value) and UNKNOWN not in value:
            run.access("write", run.trace.place.expand(value), mode="mention")


def _may_be_path(value: str) -> bool:
    if "\n" in value or "://" in value or (" " in value and not paths.is_absolute(value)):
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
    reading, writing = reads.split(), writes.split()
    syntax = Syntax(" ".join((listed, *(f"{name}=" for name in (*reading, *writing)))))

    def handle(run: Run) -> str | None:
        options = Options(run, syntax)
        if options.given:
            for value in options.values(*reading):
                run.read(value)
            for value in options.values(*writing):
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


def project(run: Run, args: Sequence[str] | None = None) -> None:
    """Note a run of the project's own code, which may do anything with the paths that it is given."""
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
        elif previous not in _NOT_PATHS and _may_be_path(value):
            # Windows tools spell options as `/p:Name=Value`.
            is_switch = place.windows and value[:1] == "/" and value.count("/") == 1 and len(value) > 1
            if not is_switch:
                run.access("write", place.expand(value), mode="mention")
        previous = arg


def task(run: Run, name: str, args: Sequence[str] = ()) -> None:
    """Note a run of a project script or target, judged by its name."""
    project(run, args)
    means_by_name(run, name, *args[:1])
    production.note(run)
    if word := names.risky_word(name, tuple(args)):
        run.flag("risky-script", f"{name} ({word})" if word != name else name)


def checker(refuse: str = "") -> Handler:
    """A test runner, compiler or linter. It loads the project's code or settings. `refuse` are words that do more."""
    refused = words(refuse)

    def handle(run: Run) -> None:
        project(run)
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


def verbs(
    valued: str = "",
    *,
    flags: str = "",
    refuse: str = "",
    reporting: str = "",
    other: Reason | Handler = "unknown-program",
    special: dict[str, Handler] | None = None,
    **by_rule: str,
) -> Handler:
    """A program with subcommands.

    Each keyword lists the subcommands, with `.` between their words, that raise that rule. `local` ones only print,
    `query` ones only read from the network, and `project` ones run project code. `-` stands for none.
    `flags` and `valued` are the options that may come before the subcommand, and `reporting` is the `Syntax` of what
    may follow a `local` or `query` one. A `special` handler is given the arguments after its subcommand.
    """
    known: dict[tuple[str, ...], Outcome | Handler] = {
        tuple(verb.split(".")): _OUTCOMES[rule] for rule, listed in by_rule.items() for verb in listed.split()
    }
    known |= {tuple(verb.split(".")): how for listed, how in (special or {}).items() for verb in listed.split()}
    takes, leading, refused = words(valued), words(flags) | words(valued), words(refuse)
    syntax = Syntax(reporting)
    # A framework's command line loads the application to list its commands.
    asks = () if other == "risky-script" else (*ASKS_ABOUT_ITSELF, *[("-V",)] * ("-V" not in leading))

    def handle(run: Run) -> str | None:
        if run.args in asks:
            run.understood()
            return None
        if run.args in ASKS_ABOUT_ITSELF:
            project(run)
            return None
        options = Options(run, takes, stop=True, clusters=False)
        rest = tuple(options.operands)
        size = next((size for size in (3, 2, 1) if len(rest) >= size and rest[:size] in known), 0)
        how = known[rest[:size]] if size else other if rest else known.get(("-",), other)
        # After an option that we do not know, the first operand may be its value and not the subcommand.
        doubtful = [name for name, _ in options.given if name not in leading]
        if doubtful := doubtful + [arg for arg in run.args if arg.partition("=")[0] in refused]:
            run.flag("unknown-argument" if how in ("local", "query") else "risky-script", options=doubtful)
        if how == "project":
            means_by_name(run, *rest[:size])
            outputs.note_rewriting(run)
            if other == "risky-script":
                production.note(run)
        if not isinstance(how, str):
            for _, value in options.given:
                if _may_be_path(value):
                    run.access("write", value, mode="mention")
            run.args = rest[size:]
            return how(run)
        if how == "project":
            project(run)
        elif how == "local" or how == "query":
            # `version` with an operand sets it in some tools, and `help` starts the command that it is asked about.
            if Options(run, syntax, rest[size:]).operands and rest[:size] in (("version",), ("help",)):
                run.flag("project-code" if rest[0] == "help" else "unknown-argument")
            query(run, network=how == "query")
        else:
            concern(run, how)
        return None

    return handle


def query(run: Run, *, network: bool) -> None:
    """Note a command that changes nothing. Text of unknown origin must not ride out on it."""
    if any(UNKNOWN in arg for arg in run.args):
        run.flag("unknown-argument")
    if network:
        run.effect("network", "")
