"""What cmdlets do. Any other command is a native program, and goes to the program table."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from dsh_reins.review.local import environment, paths
from dsh_reins.review.local.programs import files, rows, windows
from dsh_reins.review.local.pwsh.binding import Invocation, Values
from dsh_reins.review.local.state import change_folder
from dsh_reins.review.local.trace import Run
from dsh_reins.review.local.values import MAYBE, SOME, UNKNOWN, has_wildcard, shown, words

Cmdlet = Callable[[Invocation], Values | None]

_ALIASES = {
    alias: name
    for name, aliases in {
        "get-childitem": "gci ls dir",
        "get-content": "gc cat type",
        "get-item": "gi",
        "get-itemproperty": "gp",
        "select-string": "sls",
        "set-location": "cd sl chdir",
        "push-location": "pushd",
        "pop-location": "popd",
        "get-location": "pwd gl",
        "remove-item": "rm ri del erase rd rmdir",
        "copy-item": "cp copy cpi",
        "move-item": "mv move mi",
        "rename-item": "ren rni",
        "new-item": "ni",
        "mkdir": "md",
        "add-content": "ac",
        "clear-content": "clc",
        "tee-object": "tee",
        "where-object": "where ?",
        "foreach-object": "foreach %",
        "select-object": "select",
        "sort-object": "sort",
        "group-object": "group",
        "measure-object": "measure",
        "compare-object": "compare diff",
        "format-table": "ft",
        "format-list": "fl",
        "write-output": "echo write",
        "start-sleep": "sleep",
        "get-command": "gcm",
        "get-member": "gm",
        "get-process": "ps gps",
        "stop-process": "kill spps",
        "start-process": "start saps",
        "resolve-path": "rvpa",
        "invoke-expression": "iex",
        "invoke-webrequest": "iwr",
        "invoke-restmethod": "irm",
        "clear-host": "cls clear",
    }.items()
    for alias in aliases.split()
}
RUN_BLOCKS = words(
    "where-object foreach-object select-object sort-object group-object format-table format-list measure-command"
)
_FILTERS = "literalpath filter include exclude"
_SETS_A_VARIABLE = re.compile(r"(?:out|error|warning|information|pipeline)v|[oewip]v$|pi|computer|cim|online|show")


def canonical(program: str) -> str:
    name = re.sub(r"^microsoft\.powershell\.\w+\\", "", program.lower())
    return _ALIASES.get(name, name)


def path(run: Run, text: str) -> str:
    """Cmdlets expand `~`, and take either slash on every system."""
    return run.trace.place.expand(text.replace(MAYBE, "")).replace("\\", "/")


def invoke(call: Invocation, name: str) -> Values:
    run = call.run
    if name not in _CMDLETS:
        run.args = tuple(run.trace.place.expand(word) for word in call.words())
        if name == "timeout" and re.fullmatch(r"/t \d+(?: /nobreak)?", " ".join(run.args).lower()):
            run.program, run.args = "sleep", ()
        run.program = run.trace.place.expand(run.program)
        return run.trace.launch(run).rstrip("\n").split("\n")
    run.args = tuple(call.words())
    run.argv = (name, *map(shown, run.args))
    run.trace.commands += (run.argv, (run.program.lower(), *run.argv[1:]))
    run.effect("run", name)
    if any(_SETS_A_VARIABLE.match(given.parameter.lower()) for given in call.given):
        run.flag("not-understood")
    printed = _CMDLETS[name](call)
    return [UNKNOWN] if printed is None else printed


def _paths(call: Invocation, default: str = "") -> Values:
    given = call.bound.get("path", call.piped)
    return [path(call.run, each) for each in given] if given is not None else [default] * bool(default)


def _is_environment(call: Invocation, text: str, *, changes: bool = False) -> bool:
    drive, _, name = text.partition(":")
    if drive.lower() != "env":
        return False
    name = name.lstrip("/").upper()
    if not name or has_wildcard(name) or UNKNOWN in name:
        call.run.flag("secret", "Env:")
    elif changes:
        environment.assigned(call.run, name, "", exported=False)
        call.state = call.state.assign(f"env:{name.lower()}", "")
    else:
        environment.inherited(call.run.trace, name)
    return True


def _items(call: Invocation, text: str) -> Values:
    return [MAYBE + each for each in call.run.locate(text, last=False)]


def _children(call: Invocation) -> Values:
    switches = "recurse force name file directory hidden readonly system"
    call.bind("path filter", f"{_FILTERS} depth attributes", switches)
    run, bound, found = call.run, call.bound, []
    recursive = bound.get("depth") != ["0"] and ("recurse" in bound or "depth" in bound)
    for text in _paths(call, "."):
        if _is_environment(call, text):
            continue
        patterns = bound.get("filter") or bound.get("include") or ["*"]
        if recursive:
            # Its last name may be a pattern for every depth below the folder before it.
            folder = text if run.trace.place.zone(run.locate(text)[0]) == "workspace" else windows.folder_of(text)
            folder = paths.fixed_part(run.locate(text)[0]) if has_wildcard(paths.name(text)) else folder
            run.search(folder, content=False)
            names = patterns if folder == text or patterns != ["*"] else [paths.name(text)]
            found += [item for name in names for item in _items(call, f"{folder}/**/{name}")]
        else:
            run.look(text)
            is_leaf = has_wildcard(paths.name(text)) or "." in paths.name(text).strip(".")
            found += [item for name in patterns for item in _items(call, text if is_leaf else f"{text}/{name}")]
        if "." in paths.name(text).strip(".") or paths.name(text).startswith("."):
            run.access("read", text, manner="mention")  # It may be a file, and be piped to a reader.
    return [UNKNOWN] if "name" in bound else found


def _reader(valued: str = "", switches: str = "", *, names: bool = False) -> Cmdlet:
    def handle(call: Invocation) -> Values | None:
        call.bind("path", f"{_FILTERS} {valued}", f"force {switches}")
        found = []
        for text in _paths(call):
            if not _is_environment(call, text):
                (call.run.look if names else call.run.read)(text)
                found += _items(call, text)
            for name in call.bound.get("include", []) + call.bound.get("filter", []):
                call.run.access("read", name, manner="mention")
        return found if call.run.name in ("get-item", "resolve-path") else None

    return handle


def _select_string(call: Invocation) -> None:
    switches = "simplematch casesensitive quiet list notmatch allmatches raw noemphasis"
    call.bind("pattern path", "literalpath include exclude encoding context inputobject", switches)
    # Piped text is searched as it is; piped files are read.
    piped = [
        each for each in (call.piped or []) + call.bound.get("inputobject", []) if paths.is_absolute(each.lstrip(MAYBE))
    ]
    for text in call.bound.get("path", piped):
        call.run.read(path(call.run, text))
    for name in call.bound.get("include", ()):
        call.run.access("read", name, manner="mention")


def _location(call: Invocation) -> Values:
    call.bind("path", "literalpath", "passthru")
    state, run = call.state, call.run
    if run.name == "pop-location":
        call.state = replace(state, cwds=state.stack[-1] if state.stack else (UNKNOWN,), stack=state.stack[:-1])
        return []
    targets = _paths(call, "~" if run.name == "set-location" else ".")
    target = path(run, targets[0]) if len(targets) == 1 and targets[0] not in ("-", "+") else UNKNOWN
    if run.name == "push-location":
        state = replace(state, stack=(*state.stack, state.cwds))
    call.outcome = change_folder(run.trace, state, target)
    return []


def _remove(call: Invocation) -> Values:
    call.bind("path", _FILTERS, "recurse force")
    for text in _paths(call):
        if not _is_environment(call, text, changes=True):
            call.run.delete(text, tree="recurse" in call.bound)
    return []


def _transfer(call: Invocation) -> Values:
    call.bind("path destination", f"{_FILTERS} newname", "recurse force passthru container")
    run, sources = call.run, _paths(call)
    for target in call.bound.get("destination", call.bound.get("newname", ["."])):
        if run.name == "rename-item":
            for source in sources:
                files.place(run, [source], f"{source}/../{path(run, target)}", "move")
        else:
            how = "copy" if run.name == "copy-item" else "move"
            files.place(run, sources, path(run, target), how, tree="recurse" in call.bound)
    return []


def _new(call: Invocation) -> None:
    call.bind("path", "name itemtype value", "force")
    run, kind = call.run, "".join(call.bound.get("itemtype", ["d"] * (call.run.name == "mkdir"))).lower()
    value = call.bound.get("value", call.piped or [])
    for folder in [path(run, each) for each in call.bound.get("path", ["."])]:
        for text in [f"{folder}/{path(run, name)}" for name in call.bound.get("name", ())] or [folder]:
            if kind[:1] in ("", "f", "d"):
                run.write(text, None if kind[:1] == "d" else "\n".join(value))
            else:
                files.place(run, [path(run, each) for each in value or [UNKNOWN]], text, "link")


def _write(call: Invocation) -> Values:
    switches = "force append nonewline noclobber notypeinformation passthru asbytestream"
    run = call.run
    call.bind("path value", "literalpath filepath encoding width inputobject delimiter variable", switches)
    content = call.bound.get("value", call.bound.get("inputobject", call.piped or []))
    targets = call.bound.get("path")
    if targets is None and "variable" not in call.bound:
        run.flag("not-understood")
    for text in targets or ():
        run.write(path(run, text), "\n".join(content), append=run.name == "add-content" or "append" in call.bound)
    for name in call.bound.get("variable", ()):
        call.state = call.state.assign(name.lower(), UNKNOWN)
    return content if run.name == "tee-object" else []


def _join_path(call: Invocation) -> Values:
    call.bind("path childpath additionalchildpath", "", "resolve")
    below = "/".join(call.bound.get("childpath", []) + call.bound.get("additionalchildpath", []))
    return [f"{UNKNOWN if MAYBE in each else each}/{below}" for each in call.bound.get("path", call.piped or [])]


def _for_each(call: Invocation) -> Values | None:
    # Without a block it calls the member of that name on each item.
    named = [value.lower() for given in call.given for value in given.values or ()]
    if any(given.parameter for given in call.given) or not words("name fullname line path length trim").issuperset(
        named
    ):
        call.run.flag("not-understood")
    return call.piped if named == ["fullname"] else None if named else call.from_blocks


def _select(call: Invocation) -> Values | None:
    """Some of the same items, or their properties."""
    named = [value.lower() for given in call.given for value in given.values or () if not value.isdigit()]
    same = call.run.name != "select-object" or named in ([], ["fullname"])
    items = [MAYBE + each.lstrip(MAYBE) for each in call.piped or ()]
    return items if same else [*items, UNKNOWN]


def _stop_process(call: Invocation) -> Values:
    call.bind("id", "name processname", "force passthru")
    call.run.flag("signal")
    for name in call.bound.get("name", []) + call.bound.get("processname", []):
        call.run.effect("signal", name, "name")
    for target in call.bound.get("id", call.piped or []):
        by_name = target.startswith("process:")
        call.run.effect("signal", target.removeprefix("process:"), "name" if by_name else "pid")
    return []


def _processes(call: Invocation) -> Values:
    named = [value for given in call.given for value in given.values or () if not value.isdigit()]
    return [f"process:{name}" for name in named] or [UNKNOWN]


def _start_process(call: Invocation) -> None:
    call.bind("filepath argumentlist", "verb workingdirectory windowstyle args", "wait nonewwindow passthru")
    call.run.flag("privilege" if "verb" in call.bound else "system")
    arguments = " ".join(call.bound.get("argumentlist", call.bound.get("args", [])))
    call.run.spawn([*call.bound.get("filepath", [UNKNOWN]), *arguments.replace('"', "").split()])


def _evaluate(call: Invocation) -> None:
    call.bind("command", "", "")
    call.run.flag("not-understood")
    call.evaluates = "\n".join(call.bound.get("command", call.piped or []))


def _web(call: Invocation) -> None:
    rows.concern(call.run, "network")
    for name, following in zip(call.run.args, call.run.args[1:], strict=False):
        if name.lower().startswith("-outf"):
            call.run.write(path(call.run, following))


def _each(names: str, cmdlet: Cmdlet) -> dict[str, Cmdlet]:
    return dict.fromkeys(names.split(), cmdlet)


_CMDLETS: dict[str, Cmdlet] = {
    "get-childitem": _children,
    "get-content": _reader("totalcount tail encoding readcount delimiter", "raw wait asbytestream"),
    **_each("get-item get-filehash import-csv format-hex", _reader("algorithm delimiter encoding header count")),
    **_each("test-path resolve-path get-acl get-itemproperty", _reader("pathtype name", "relative", names=True)),
    "select-string": _select_string,
    **_each("set-location push-location pop-location", _location),
    "get-location": lambda call: [call.state.cwd],
    "remove-item": _remove,
    **_each("copy-item move-item rename-item", _transfer),
    **_each("new-item mkdir", _new),
    **_each("set-content add-content clear-content out-file tee-object export-csv", _write),
    "join-path": _join_path,
    "foreach-object": _for_each,
    **_each("where-object select-object sort-object get-unique", _select),
    "write-output": lambda call: call.words() or call.piped or [],
    **_each("out-null write-host write-warning write-error write-verbose start-sleep clear-host", lambda call: []),
    **_each("get-random new-guid", lambda call: None if call.given or call.piped else [SOME]),
    **_each(
        "measure-object group-object compare-object format-table format-list format-wide out-string out-host get-date"
        " convertto-json convertfrom-json convertto-csv convertfrom-csv split-path get-command get-member get-service"
        " get-nettcpconnection measure-command set-strictmode get-psdrive get-module get-alias get-executionpolicy"
        " get-culture get-host join-string new-timespan",
        lambda call: None,
    ),
    "get-process": _processes,
    "stop-process": _stop_process,
    "start-process": _start_process,
    "invoke-expression": _evaluate,
    **_each("invoke-webrequest invoke-restmethod", _web),
}
