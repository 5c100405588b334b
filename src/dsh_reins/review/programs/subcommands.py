"""The shape of a row for a program with subcommands."""

from typing import Literal

from dsh_reins.review.programs import outputs, production
from dsh_reins.review.programs.options import Options, Syntax
from dsh_reins.review.programs.rows import (
    ASKS_ABOUT_ITSELF,
    Handler,
    concern,
    may_be_path,
    means_by_name,
    project,
    query,
)
from dsh_reins.review.reasons import REASONS, Reason
from dsh_reins.review.run import Run
from dsh_reins.review.values import words

Outcome = Reason | Literal["local", "query", "project"]
_OUTCOMES: dict[str, Outcome] = {name.replace("-", "_"): name for name in REASONS}
_OUTCOMES |= {"local": "local", "query": "query", "project": "project"}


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
    syntax = Syntax(reporting, joins=r"\d+")  # A letter that takes a value in one subcommand is a flag in another.
    # A framework's command line loads the application to list its commands.
    asks = () if other == "risky-script" else (*ASKS_ABOUT_ITSELF, *[("-V",)] * ("-V" not in leading))

    def handle(run: Run) -> str | None:
        if run.args in asks:
            run.understood()
            return None
        if run.args in ASKS_ABOUT_ITSELF:
            project(run)
            return None
        options = Options(run, takes, stop=True, clusters=False, joins=True)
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
                if may_be_path(value):
                    run.access("write", value, mode="mention")
            for folder in options.values("-C", "--directory")[-1:]:
                run = run.within(folder)
            run.args = rest[size:]
            return how(run)
        if how == "project":
            project(run)
        elif how == "local" or how == "query":
            # `version` with an operand sets it in some tools, and `help` starts the command that it is asked about.
            given = Options(run, syntax, rest[size:])
            if given.operands and rest[:size] in (("version",), ("help",)):
                run.flag("project-code" if rest[0] == "help" else "unknown-argument")
            query(run, network=how == "query" or given.spelled("--outdated", "--uptodate"))
        else:
            concern(run, how)
        return None

    return handle
