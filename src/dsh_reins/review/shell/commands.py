"""Where a trace starts, and how a shell command is read into it."""

from dsh_reins.review.code.added_lines import screen_added_lines
from dsh_reins.review.disk.facts import Facts
from dsh_reins.review.place import Place
from dsh_reins.review.programs import windows
from dsh_reins.review.programs.launch import launch
from dsh_reins.review.shell.bash import walk as bash
from dsh_reins.review.shell.state import State
from dsh_reins.review.trace import Reader, Run, Trace
from dsh_reins.review.values import TooLarge, unmarked


def _read_pwsh(run: Run, text: str) -> str:
    from dsh_reins.review.shell.pwsh import walk  # Most machines never need it.

    return walk.read(run, text)


_READERS: dict[str, Reader] = {"bash": bash.read, "pwsh": _read_pwsh, "cmd": windows.read}


def new_trace(place: Place, facts: Facts, *, confined: bool) -> Trace:
    return Trace(place, facts, confined, launch, _READERS)


def read_command(trace: Trace, shell: str, command: str, state: State) -> State:
    """Note all that a command would do, and give the state that it leaves its shell in."""
    try:
        if shell == "bash":
            after = bash.Walk(trace).text(unmarked(command), state)
        else:
            from dsh_reins.review.shell.pwsh import walk

            after = walk.Walk(trace, state).text(unmarked(command))
        screen_added_lines(trace)
    except (TooLarge, RecursionError):
        # What we cannot read to its end could hide anything from the hard guard.
        trace.accesses.clear()
        trace.effects.clear()
        trace.flag("too-large", "")
        return state
    return after
