"""Following a command line of cmd.exe."""

import re

from dsh_reins.review import environment, paths
from dsh_reins.review.programs import files, rows
from dsh_reins.review.programs.windows import folder_of, split_switches
from dsh_reins.review.run import Run
from dsh_reins.review.shell.state import State, change_folder, either
from dsh_reins.review.values import UNKNOWN, shown, words

_BUILTINS = words("rd rmdir del erase dir type md mkdir copy move mklink set ren rename echo rem cls exit")
_TOKEN = re.compile(r'&&|\|\||[&|\n()]|\d?>&\d|\d?>>?|<|(?:"[^"\n]*"?|[^\s&|<>()"])+')


def read(outer: Run, text: str) -> str:
    """Follow a command line of cmd.exe. Its quoting is too loose to be sure of, so only the plainest may be allowed."""
    trace = outer.trace
    if re.search(rf'["^%!(){UNKNOWN}]', text):
        trace.flag("not-understood", text)
    text = re.sub(r"%([\w()]+)%", lambda found: _native(environment.inherited(trace, found[1])), text.replace("^", ""))
    if text.startswith('"') and text.endswith('"') and text.count('"') % 4 != 0:
        text = text[1:-1]
    state, redirect = State(outer.cwds), ""
    command: list[str] = []
    for token in [*_TOKEN.findall(text), "&"]:
        word = token.replace('"', "")
        if redirect:
            run = Run(trace, state.cwds)
            (run.read if redirect == "<" else run.write if redirect.endswith(">>") else run.overwrite)(word)
            redirect = ""
        elif re.fullmatch(r"\d?>>?|<", token):
            redirect = token
        elif token in ("&&", "||", "&", "|", "\n", "(", ")"):
            trace.spend()
            state, command = _command(Run(trace, state.cwds, command), state) if command else state, []
        elif ">&" not in token:
            # `rd/s/q` needs no spaces.
            command += re.split(r"(?=/)", word, maxsplit=1) if not command and word[:1].isalpha() else [word]
    return UNKNOWN


def _native(value: str) -> str:
    return value.replace("/", "\\")


def _command(run: Run, state: State) -> State:
    name = run.program.lower().lstrip("@")
    run.argv = (name, *map(shown, run.args))
    switches, operands = split_switches(run)
    if name in ("cd", "chdir", "pushd"):
        return either(*change_folder(run.trace, state, " ".join(operands) or ".")) or state
    if name in ("if", "for", "call", "start", "do", "else"):
        run.flag("not-understood")
        rest = [arg.lower() for arg in run.args]
        start = next((at for at, arg in enumerate(rest) if arg in ("rd", "rmdir", "del", "dir", "cmd")), len(rest))
        return _command(Run(run.trace, run.cwds, run.args[start:]), state) if rest[start:] else state
    if name not in _BUILTINS:
        run.trace.launch(run)
        return state
    run.trace.commands.append(run.argv)
    run.effect("run", name)
    if name in ("copy", "move", "mklink") and len(operands) == 2 and "+" not in "".join(operands):
        source, target = reversed(operands) if name == "mklink" else operands
        files.place(run, [source], target, "link" if name == "mklink" else name)
    elif name in ("copy", "move", "mklink", "set", "ren", "rename"):
        rows.concern(run, "secret" if name == "set" and "=" not in "".join(operands) else "not-understood")
    _files(run, switches, operands)
    return state


def _files(run: Run, switches: set[str], operands: list[str]) -> None:
    name = run.name
    for operand in operands or ["."] * (name == "dir"):
        if name == "dir" and "s" in switches:
            run.search(folder_of(operand), content=False)
            if not re.search(r"[\\/:]", operand):  # If it is no folder here, it is a name to look for.
                run.search(".", content=False)
        elif name in ("del", "erase") and "s" in switches:
            run.delete(f"{folder_of(operand)}/**/{paths.name(operand.replace(chr(92), '/'))}")
        elif name in ("rd", "rmdir", "del", "erase"):
            run.delete(operand, tree="s" in switches)
        elif name in ("md", "mkdir"):
            run.write(operand, None)
        elif name in ("dir", "type"):
            (run.look if name == "dir" else run.read)(operand)
