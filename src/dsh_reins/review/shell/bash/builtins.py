"""The commands that change the shell itself."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from dsh_reins.review import environment
from dsh_reins.review.run import Run
from dsh_reins.review.shell.state import Outcome, State, change_folder, merge
from dsh_reins.review.values import MAYBE, UNKNOWN, words

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_QUIET_OPTIONS = re.compile(r"[-+][euxvEoC]+|pipefail|errexit|nounset|xtrace|errtrace|noclobber")
_QUIET_SHOPTS = words("-s -u -q globstar failglob")


def _cd(run: Run, state: State) -> Outcome:
    operands = [arg for arg in run.args if arg not in ("-L", "-P", "-e", "--")]
    target = operands[0] if operands else state.variables.get("HOME", run.trace.place.home)
    if len(operands) > 1 or (target.startswith(("-", "+")) and target != "-"):
        return replace(state, cwds=(UNKNOWN,)), state
    if target == "-":
        target = state.variables.get("OLDPWD", UNKNOWN)
    if run.name == "pushd" and not operands:
        return replace(state, cwds=(UNKNOWN,), stack=()), state
    moved, stayed = change_folder(run.trace, state, target)
    if moved:
        moved = moved.assign("OLDPWD", state.cwd)
        moved = replace(moved, stack=(*state.stack, state.cwds)) if run.name == "pushd" else moved
    return moved, stayed


def _popd(run: Run, state: State) -> Outcome:
    if run.args or not state.stack:
        return replace(state, cwds=(UNKNOWN,), stack=()), state
    return replace(state, cwds=state.stack[-1], stack=state.stack[:-1]), None


def _declare(run: Run, state: State) -> Outcome:
    options = "".join(arg for arg in run.args if arg.startswith(("-", "+")))
    operands = [arg for arg in run.args if not arg.startswith(("-", "+"))]
    exported = run.name == "export" or "x" in options
    if not operands or "p" in options:
        run.flag("secret", run.name)
    elif re.search(r"[^-xra]", options) or (
        not run.trace.source.path and (options.strip("-x") or run.name == "readonly")
    ):
        run.flag("not-understood")  # Later assignments then fail, or land elsewhere, or are evaluated.
    for operand in operands:
        name, equals, value = operand.partition("=")
        if not _NAME.fullmatch(name):
            run.flag("not-understood")
            continue
        if equals or run.name != "export":
            # Outside a function, `local` fails and assigns nothing.
            state = state.assign(name, UNKNOWN if run.name == "local" and state.arguments is None else value)
        environment.assigned(run, name, state.variables.get(name, UNKNOWN), exported=exported)
        if exported:
            state = replace(state, exported=state.exported | {name})
    return state, state


def _unset(run: Run, state: State) -> Outcome:
    for name in run.args:
        if _NAME.fullmatch(name):
            environment.assigned(run, name, "", exported=False)
            state = state.assign(name, UNKNOWN if "-f" in run.args else "")
        elif name not in ("-v", "-f"):
            run.flag("not-understood")
    return state, state


def _read(run: Run, state: State) -> Outcome:
    names = [arg for arg in run.args if arg not in ("-r", "-d", "", "-t")] or ["REPLY"]
    listed = run.stdin is not None and run.stdin.startswith(MAYBE) and "\n" not in run.stdin.strip()
    line = (run.stdin or "").strip(MAYBE + "\n") if listed and len(names) == 1 and run.name == "read" else UNKNOWN
    failed = state
    for name in names:
        if _NAME.fullmatch(name):
            environment.assigned(run, name, UNKNOWN, exported=False)
            state, failed = state.assign(name, line), failed.assign(name, UNKNOWN)
        else:
            run.flag("not-understood")
    return state, failed


def _set(run: Run, state: State) -> Outcome:
    if not run.args:
        run.flag("secret", "set")
    elif run.args[0] == "--":
        state = replace(state, arguments=((state.arguments or (UNKNOWN,))[0], *run.args[1:]))
    elif not all(map(_QUIET_OPTIONS.fullmatch, run.args)):
        run.flag("not-understood")
    return state, state


def _shopt(run: Run, state: State) -> Outcome:
    if not _QUIET_SHOPTS.issuperset(run.args):
        run.flag("not-understood")
    return state, state


def _shift(run: Run, state: State) -> Outcome:
    known = state.arguments
    shifted = replace(state, arguments=known[:1] + known[2:] if known and not run.args else None)
    return shifted, merge(shifted, state)


BUILTINS: dict[str, Callable[[Run, State], Outcome]] = {
    "cd": _cd,
    "pushd": _cd,
    "popd": _popd,
    **dict.fromkeys(("export", "declare", "typeset", "local", "readonly"), _declare),
    "unset": _unset,
    **dict.fromkeys(("read", "mapfile", "readarray"), _read),
    "set": _set,
    "shopt": _shopt,
    "shift": _shift,
}
