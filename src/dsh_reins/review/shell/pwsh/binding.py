"""Binding a cmdlet's arguments to its parameters, by name, by a unique start of a name, or by position."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from dsh_reins.review.run import Run
from dsh_reins.review.shell.state import Outcome, State
from dsh_reins.review.values import words

Values = list[str]

_COMMON_VALUED = words("erroraction warningaction informationaction progressaction")
_COMMON_SWITCHES = words("verbose debug whatif confirm")
_ALIASES = {"ea": "erroraction", "wa": "warningaction", "lp": "literalpath", "pspath": "literalpath", "s": "recurse"}
_ALIASES |= {"r": "recurse", "re": "recurse", "fi": "filter"}
_ALIASES |= {"type": "itemtype", "target": "value", "head": "totalcount", "first": "totalcount", "last": "tail"}


class Given(NamedTuple):
    parameter: str
    """Empty for a positional argument."""
    values: Values | None


@dataclass
class Invocation:
    run: Run
    given: list[Given]
    piped: Values | None
    state: State
    from_blocks: Values
    """What its script blocks printed."""
    bound: dict[str, Values] = field(default_factory=dict)
    outcome: Outcome | None = None
    evaluates: str | None = None
    """Text that it hands back to the shell."""

    def words(self) -> Values:
        """The arguments as a native program gets them."""
        found: Values = []
        for parameter, values in self.given:
            if parameter:
                found.append(f"-{parameter}" if values is None else f"-{parameter}:{','.join(values)}")
            else:
                found += values or ()
        return found

    def bind(self, positional: str, valued: str, switches: str) -> None:
        takes, flags = words(positional) | words(valued), words(switches)
        loose: list[Values] = []
        waiting = ""
        for parameter, values in self.given:
            if not parameter and waiting:
                self.bound[waiting], waiting = values or [], ""
            elif not parameter:
                loose.append(values or [])
            else:
                name = self._resolve(parameter.lower(), takes | flags)
                waiting = name if values is None and (name in takes or name in _COMMON_VALUED) else ""
                if values != ["False"] or name in takes:
                    self.bound[name] = values or []
        for name in ("literalpath", "filepath"):
            if name in self.bound and "path" in takes:
                self.bound["path"] = self.bound.get("path", []) + self.bound[name]
        free = [name for name in positional.split() if name not in self.bound]
        self.bound.update(zip(free, loose, strict=False))
        if len(loose) > len(free):  # PowerShell would refuse, but on Linux `rm` and `ls` are the native programs.
            self.run.flag("not-understood")
            self.bound.setdefault("path", []).extend(value for values in loose[len(free) :] for value in values)

    def _resolve(self, spelled: str, own: frozenset[str]) -> str:
        alias = _ALIASES.get(spelled)
        if spelled in own or alias in own or alias in _COMMON_VALUED:
            return spelled if spelled in own else str(alias)
        for names in (own, _COMMON_VALUED | _COMMON_SWITCHES):
            found = [name for name in names if name.startswith(spelled)]
            if len(found) == 1:
                return found[0]
        self.run.flag("not-understood")
        return "recurse" if spelled in ("rf", "fr") else spelled


Cmdlet = Callable[[Invocation], Values | None]
"""Notes what an invocation does, and gives what it outputs, or None where we cannot foresee that."""
