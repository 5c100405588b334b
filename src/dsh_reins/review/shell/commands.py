"""Where a trace starts, and how a shell command is read into it."""

from msgspec.structs import replace

from dsh_reins.review.disk.facts import Facts
from dsh_reins.review.place import Place
from dsh_reins.review.programs import table
from dsh_reins.review.programs.launch import has_row, launch
from dsh_reins.review.shell import cmd
from dsh_reins.review.shell.bash import walk as bash
from dsh_reins.review.shell.pwsh import walk as pwsh
from dsh_reins.review.shell.state import State
from dsh_reins.review.trace import Catalog, Trace
from dsh_reins.review.values import TooLarge, unmarked

_CATALOG = Catalog(launch, has_row, table.PACKAGES, {"bash": bash.read, "pwsh": pwsh.read, "cmd": cmd.read})


def new_trace(place: Place, facts: Facts, *, confined: bool) -> Trace:
    return Trace(place, facts, confined, _CATALOG)


def read_command(trace: Trace, shell: str, command: str, state: State) -> State:
    """Note all that a command would do, and give the state that it leaves its shell in."""
    try:
        if shell == "bash":
            after = bash.Walk(trace).text(unmarked(command), state)
        else:
            after = pwsh.Walk(trace, state).text(unmarked(command))
    except (TooLarge, RecursionError):
        # What we cannot read to its end could hide anything from the hard guard.
        trace.accesses.clear()
        trace.effects.clear()
        trace.questions.clear()
        trace.flag("too-large", "")
        return state
    return replace(after, made=frozenset()) if after.made else after
