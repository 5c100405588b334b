"""What cmdlets do. Any other command is a native program, and goes to the program table."""

import re

from dsh_reins.review import paths
from dsh_reins.review.programs import rows, scripts, web
from dsh_reins.review.run import MAX_ARGUMENTS
from dsh_reins.review.shell.pwsh import items
from dsh_reins.review.shell.pwsh.binding import Cmdlet, Invocation, Values
from dsh_reins.review.values import MAYBE, SOME, UNKNOWN, TooLarge, shown, words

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
_PLAIN_CLASSES = words(
    "win32_operatingsystem win32_computersystem win32_processor win32_logicaldisk win32_videocontroller win32_process"
)
_MODULE = re.compile(r"^microsoft\.powershell\.\w+\\")
_SETS_A_VARIABLE = re.compile(r"(?:out|error|warning|information|pipeline)v|[oewip]v$|pi|computer|cim|online|show")


def canonical(program: str, *, windows: bool) -> str:
    name = _MODULE.sub("", program.lower())
    if not windows and name in ("sort", "diff"):  # There they are the system's own programs, and `sort -o` writes.
        return name
    return _ALIASES.get(name, name)


def invoke(call: Invocation, name: str) -> Values:
    run = call.run
    if len(call.words()) > MAX_ARGUMENTS:
        raise TooLarge
    if name not in CMDLETS:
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
    printed = CMDLETS[name](call)
    return [UNKNOWN] if printed is None else printed


def _for_each(call: Invocation) -> Values | None:
    # Without a block it calls the member of that name on each item.
    named = [value.lower() for given in call.given for value in given.values or ()]
    if any(given.parameter.lower() not in ("", "begin", "process", "end") for given in call.given) or not words(
        "name fullname line path length trim"
    ).issuperset(named):
        call.run.flag("not-understood")
    return call.piped if named == ["fullname"] else None if named else call.from_blocks


def _select(call: Invocation) -> Values | None:
    """Some of the same items, or their properties."""
    named = [value.lower() for given in call.given for value in given.values or () if not value.isdigit()]
    same = call.run.name != "select-object" or named in ([], ["fullname"])
    kept = [MAYBE + each.lstrip(MAYBE) for each in call.piped or ()]
    return kept if same else [*kept, UNKNOWN]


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


def _system_facts(call: Invocation) -> None:
    """Asking for some classes has effects: `Win32_Product` repairs each installed package."""
    call.bind("classname", "filter property", "")
    if not _PLAIN_CLASSES.issuperset(each.lower() for each in call.bound.get("classname", [UNKNOWN])):
        call.run.flag("system")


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
    plain = "uri method timeoutsec headers outfile useragent usebasicparsing skipcertificatecheck skiphttperrorcheck"
    call.bind(
        "uri",
        "method timeoutsec headers outfile useragent body form infile contenttype custommethod",
        "usebasicparsing skipcertificatecheck skiphttperrorcheck",
    )
    bound = call.bound
    for file in bound.get("outfile", ()):
        call.run.overwrite(items.path(call.run, file))
    for file in bound.get("infile", ()):
        call.run.read(items.path(call.run, file))
    methods = {each.lower() for each in bound.get("method", []) + bound.get("custommethod", [])}
    is_plain = bound.keys() <= words(f"{plain} erroraction verbose")
    web.request(call.run, bound.get("uri", [UNKNOWN]), reads=methods <= {"get", "head"}, is_plain=is_plain)


def _pester(call: Invocation) -> None:
    """It runs the project's `*.Tests.ps1` files, and any script that it is handed."""
    run = call.run
    rows.project(run)
    run.means("test")
    for file in run.args:
        if file.lower().endswith(".ps1") and not file.lower().endswith(".tests.ps1"):
            scripts.interpret(run, items.path(run, file), "pwsh", ())


def _each(names: str, cmdlet: Cmdlet) -> dict[str, Cmdlet]:
    return dict.fromkeys(names.split(), cmdlet)


CMDLETS: dict[str, Cmdlet] = {
    "get-childitem": items.children,
    "get-content": items.reader("totalcount tail encoding readcount delimiter", "raw wait asbytestream"),
    **_each("get-item get-filehash import-csv format-hex", items.reader("algorithm delimiter encoding header count")),
    **_each(
        "test-path resolve-path convert-path get-acl get-itemproperty",
        items.reader("pathtype name", "relative", names=True),
    ),
    **_each("select-xml test-json", items.reader("xpath")),
    "select-string": items.select_string,
    **_each("set-location push-location pop-location", items.location),
    "get-location": lambda call: [call.state.cwd],
    "remove-item": items.remove,
    **_each("copy-item move-item rename-item", items.transfer),
    **_each("new-item mkdir", items.new),
    **_each("set-content add-content clear-content out-file tee-object export-csv", items.write),
    "join-path": items.join_path,
    "split-path": items.split_path,
    **_each("compress-archive expand-archive", items.archive),
    **_each("get-ciminstance get-wmiobject", _system_facts),
    "foreach-object": _for_each,
    **_each("where-object select-object sort-object get-unique", _select),
    "write-output": lambda call: call.words() or call.piped or [],
    **_each("out-null start-sleep clear-host", lambda call: []),
    **_each(
        "write-host write-warning write-error write-verbose write-debug write-information write-progress",
        lambda call: [],
    ),
    **_each("get-random new-guid", lambda call: None if call.given or call.piped else [SOME]),
    **_each(
        "measure-object group-object compare-object format-table format-list format-wide out-string out-host get-date"
        " convertto-json convertfrom-json convertto-csv convertfrom-csv get-command get-member get-service"
        " get-nettcpconnection measure-command set-strictmode get-module get-alias get-executionpolicy"
        " get-help get-culture get-host join-string new-timespan get-computerinfo get-volume get-disk get-timezone"
        " get-netipaddress get-netadapter get-uptime",
        lambda call: None,
    ),
    "get-psdrive": lambda call: [MAYBE + paths.root(call.run.trace.place.home)],
    "get-process": _processes,
    "stop-process": _stop_process,
    "start-process": _start_process,
    "invoke-expression": _evaluate,
    **_each(
        "set-executionpolicy set-itemproperty new-itemproperty remove-itemproperty install-module uninstall-module"
        " start-service stop-service restart-service set-service stop-computer restart-computer",
        lambda call: rows.concern(call.run, "system"),
    ),
    "invoke-pester": _pester,
    "invoke-scriptanalyzer": lambda call: rows.project(call.run),
    **_each("invoke-webrequest invoke-restmethod", _web),
}
