"""The first step of a local verdict: reading a tool call into a trace of all that it would do."""

from msgspec import Struct

from dsh_reins.dsh.calls import Call
from dsh_reins.review import paths
from dsh_reins.review.programs import dsh_tools
from dsh_reins.review.run import Run
from dsh_reins.review.shell import terminals
from dsh_reins.review.shell.commands import read_command
from dsh_reins.review.shell.state import State
from dsh_reins.review.trace import Trace
from dsh_reins.review.values import TooLarge


class ShellChange(Struct, frozen=True):
    """What a call would do to a shell that outlives it."""

    name: str
    before: terminals.Shell
    after: terminals.Shell


def read_call(trace: Trace, call: Call, shells: terminals.Terminals, *, happens: bool) -> ShellChange | None:
    """Fill in the trace. Only a call that `happens`, unlike a dry run or a replay, is remembered in `shells`."""
    cwd = trace.place.workspace
    if call.cwd not in ("", call.workspace):
        cwd = trace.follow(paths.normal(call.cwd))
    run = Run(trace, (cwd,), (call.tool,))
    arguments = call.arguments if isinstance(call.arguments, dict) else {}
    try:
        if call.tool == "terminal_send":
            return _read_keys(run, arguments, call.session, shells)
        if call.tool in ("bash", "pwsh"):
            # The `minimal` preset's shell has the same name, takes only a command, and lives on.
            lives_on = happens and arguments.keys() == {"command"}
            return _read_shell(run, arguments, call.session, shells if lives_on else None)
        dsh_tools.trace_tool(run, arguments)
        if call.tool == "terminal_open" and happens:
            shells.opened(call.session, run.locate(dsh_tools.path(run, arguments, "cwd", "."))[0])
    except dsh_tools.BadArguments as error:
        trace.flag("bad-arguments", str(error))
    except TooLarge:
        trace.flag("too-large", "")
    return None


def _read_keys(run: Run, arguments: dsh_tools.Arguments, session: str, shells: terminals.Terminals) -> ShellChange:
    name = "terminal " + dsh_tools.text(arguments, "sessionId")
    before = shells.find(session, name, run.cwds[0])
    language = "pwsh" if run.trace.place.windows else "bash"
    text, submit = dsh_tools.text(arguments, "text"), arguments.get("submit") is not False
    return ShellChange(name, before, terminals.send(run.trace, language, before, text, submit=submit))


def _read_shell(
    run: Run, arguments: dsh_tools.Arguments, session: str, shells: terminals.Terminals | None
) -> ShellChange | None:
    shell, command = run.program, dsh_tools.text(arguments, "command")
    state = State(run.cwds)
    if arguments.get("workdir"):
        state = State(tuple(run.locate(dsh_tools.path(run, arguments, "workdir"))))
    if shells is None:
        read_command(run.trace, shell, command, state)
        return None
    before = shells.get(session, shell) or terminals.Shell(state)
    return ShellChange(shell, before, terminals.Shell(read_command(run.trace, shell, command, before.state)))
