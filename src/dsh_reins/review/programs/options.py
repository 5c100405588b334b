"""Splitting arguments into options and operands, as getopt does, and checking them against what a row knows."""

import re
from collections.abc import Sequence

from dsh_reins.review.run import Run
from dsh_reins.review.values import LOOSE, MAYBE, UNKNOWN, words

_NONE: frozenset[str] = frozenset()
_LOOKS_LIKE_AN_OPTION = re.compile(r"--?[A-Za-z]")


class Syntax:
    """The options that a row has accounted for. Any other option sends the run to review.

    In `listed`, `-ab` is two flags, `-cd=` are two options that take a value, `-e?` takes one only in the same
    argument, and `-#` is a number. `--name=` takes a value. `--name` may have one after `=`, and covers `--no-name`.
    Without `clusters`, `-ab` is one option. Only the value of one of the `patterns` may itself look like an option.
    `joins` matches the values that may follow a short option in the same argument. Elsewhere `-Lo` may be two options.
    """

    def __init__(self, listed: str = "", *, clusters: bool = True, patterns: str = "", joins: str = "") -> None:
        self.clusters, self.patterns, self.joins = clusters, words(patterns), joins
        by_ending: dict[str, set[str]] = {"": {"--help", "--version"}, "=": set(), "?": set()}
        for entry in listed.replace("#", "0123456789").split():
            name = entry.rstrip("=?")
            is_cluster = clusters and not name.startswith("--")
            by_ending[entry[len(name) :]].update([f"-{letter}" for letter in name[1:]] if is_cluster else [name])
        self.valued, self.attached = frozenset(by_ending["="]), frozenset(by_ending["?"])
        negated = {f"--no-{name[2:]}" for name in by_ending[""] if name.startswith("--")}
        self.known = self.valued | self.attached | by_ending[""] | negated


class Options:
    """An option that takes no value, as far as we know, is a flag. So a value that we miss is judged as an operand."""

    __slots__ = ("_attached", "_joined", "_joins", "_known", "_valued", "dashes", "given", "operands")

    def __init__(
        self,
        run: Run,
        syntax: Syntax | frozenset[str] = frozenset(),
        args: Sequence[str] | None = None,
        *,
        stop: bool = False,
        clusters: bool = True,
        joins: bool = False,
    ) -> None:
        """Only a `Syntax` accounts for a run's arguments. A handler that raises a concern whatever they are may give
        just the options that take a value. With `stop`, options end at the first operand. With `joins`, `-Cdir` is
        `-C dir` even where there are no `clusters`."""
        self._joins = joins
        self.given: list[tuple[str, str]] = []
        self.operands: list[str] = []
        self.dashes: int | None = None
        """How many operands came before `--`."""
        self._joined: tuple[str, ...] = ()
        args = run.args if args is None else args
        if not isinstance(syntax, Syntax):
            self._valued, self._attached, self._known = syntax, _NONE, _NONE
            self._split(run, args, stop, clusters)
            return
        self._valued, self._attached, self._known = syntax.valued, syntax.attached, syntax.known
        self._split(run, args, stop, syntax.clusters)
        if not stop:
            run.understood()
        for name, value in self.given:
            # Were the option a flag in this version of the program, its value would be another option.
            is_doubtful = value[:1] == "-" and name not in syntax.patterns and value in args
            is_joined = name in self._joined and syntax.joins and not re.fullmatch(syntax.joins, value)
            if name not in syntax.known or is_joined or (is_doubtful and _LOOKS_LIKE_AN_OPTION.match(value)):
                run.flag("unknown-argument", f"{run.name} {name}", options=[name])

    def _split(self, run: Run, args: Sequence[str], stop: bool, clusters: bool) -> None:
        at = 0
        while at < len(args):
            arg = args[at]
            at += 1
            if UNKNOWN in arg and (LOOSE in arg or arg.lstrip(MAYBE + "-").startswith(UNKNOWN)):
                run.flag("unknown-argument")
            if arg == "--":
                self.dashes = len(self.operands)
                self.operands += args[at:]
                break
            if arg[:1] != "-" or arg == "-":
                self.operands.append(arg)
                if stop:
                    self.operands += args[at:]
                    break
            elif self._option(arg, args[at] if at < len(args) else "", clusters):
                if at < len(args) and LOOSE in args[at]:
                    run.flag("unknown-argument")
                at += 1

    def _option(self, arg: str, following: str, clusters: bool) -> bool:
        """True when the option takes the next argument as its value."""
        if arg in self._valued:
            self.given.append((arg, following))
            return True
        if arg[1] == "-" or not (clusters or (self._joins and arg[:2] in self._valued)):
            name, equals, value = arg.partition("=")
            # A shortened name may take a value or be another option, so the next argument counts as both.
            if not equals and self._may_be_shortened(name) and any(each.startswith(name) for each in self._valued):
                value = following
            self.given.append((name, value))
            return False
        for index, letter in enumerate(arg[1:], 2):
            name = f"-{letter}"
            if name in self._attached:
                self.given.append((name, arg[index:]))
                return False
            if name in self._valued:
                self.given.append((name, arg[index:] or following))
                self._joined += (name,) * (index < len(arg))
                return index == len(arg)
            self.given.append((name, ""))
        return False

    def _may_be_shortened(self, given: str) -> bool:
        return given not in self._known and len(given) > 2 and given[1] == "-"

    def values(self, *names: str) -> list[str]:
        """The values of these options, under any shortened spelling too."""
        if not self.given:
            return []
        return [
            value
            for given, value in self.given
            if given in names or (self._may_be_shortened(given) and any(name.startswith(given) for name in names))
        ]

    def has(self, *names: str) -> bool:
        return bool(self.given and self.values(*names))

    def spelled(self, *names: str) -> bool:
        """For an option that makes a command safer, which only its exact name may vouch for."""
        return any(given in names for given, _ in self.given)

    def only(self, names: frozenset[str]) -> bool:
        return all(given in names for given, _ in self.given)
