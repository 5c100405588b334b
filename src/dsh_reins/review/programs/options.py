"""Splitting arguments into options and operands, as getopt does."""

from collections.abc import Sequence

from dsh_reins.review.trace import Run
from dsh_reins.review.values import LOOSE, MAYBE, UNKNOWN


class Options:
    """An option that is not in `valued` is taken for a flag, so a value that we miss is judged as an operand."""

    __slots__ = ("dashes", "given", "operands")

    def __init__(
        self,
        run: Run,
        valued: frozenset[str] = frozenset(),
        args: Sequence[str] | None = None,
        *,
        stop: bool = False,
        clusters: bool = True,
    ) -> None:
        """With `stop`, options end at the first operand. Without `clusters`, `-abc` is one option."""
        self.given: list[tuple[str, str]] = []
        self.operands: list[str] = []
        self.dashes: int | None = None
        """How many operands came before `--`."""
        args = run.args if args is None else args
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
            elif self._option(arg, args[at] if at < len(args) else "", valued, clusters):
                if at < len(args) and LOOSE in args[at]:
                    run.flag("unknown-argument")
                at += 1

    def _option(self, arg: str, following: str, valued: frozenset[str], clusters: bool) -> bool:
        """True when the option takes the next argument as its value."""
        if arg in valued:
            self.given.append((arg, following))
            return True
        if arg[1] == "-" or not clusters:
            name, equals, value = arg.partition("=")
            # A shortened name may take a value or be another option, so the next argument counts as both.
            shortened = not equals and name[1:2] == "-" and any(each.startswith(name) for each in valued)
            self.given.append((name, following if shortened else value))
            return False
        for index, letter in enumerate(arg[1:], 2):
            if f"-{letter}" in valued:
                self.given.append((f"-{letter}", arg[index:] or following))
                return index == len(arg)
            self.given.append((f"-{letter}", ""))
        return False

    def values(self, *names: str) -> list[str]:
        """The values of these options, under any shortened spelling too."""
        if not self.given:
            return []
        return [
            value
            for given, value in self.given
            if given in names or (len(given) > 2 and given[1] == "-" and any(name.startswith(given) for name in names))
        ]

    def has(self, *names: str) -> bool:
        return bool(self.given and self.values(*names))

    def spelled(self, *names: str) -> bool:
        """For an option that makes a command safer, which only its exact name may vouch for."""
        return any(given in names for given, _ in self.given)

    def only(self, names: frozenset[str]) -> bool:
        return all(given in names for given, _ in self.given)
