"""The .NET members that only compute. Any other call is not understood."""

from dsh_reins.review import environment, paths
from dsh_reins.review.run import Run
from dsh_reins.review.shell.pwsh.binding import Values
from dsh_reins.review.values import MAYBE, UNKNOWN, words
from dsh_reins.review.wildcards import has_wildcard

_PLAIN_TYPES = words(
    "string int long double decimal float bool char byte array datetime timespan version guid regex math convert void"
    " pscustomobject hashtable ordered int32 int64 text.encoding text.utf8encoding io.path stringcomparison xml"
)
_PLAIN_METHODS = words(
    "trim trimstart trimend split substring tolower toupper tolowerinvariant tostring contains startswith endswith"
    " indexof lastindexof padleft padright equals containskey gettype adddays addhours addminutes tochararray"
)
_FILE_METHODS = words("exists readalltext readalllines readallbytes readlines writealltext writealllines appendalltext")
_SAME_PATH = words("fullname path pspath providerpath [")


def cast(run: Run, kind: str) -> None:
    if kind not in _PLAIN_TYPES:  # A cast can open a file, as one to `IO.StreamWriter` does.
        run.flag("not-understood", f"[{kind}]")


def static(run: Run, kind: str, name: str, arguments: list[Values]) -> Values:
    first = arguments[0] if arguments else []
    if (kind, name) == ("io.path", "gettemppath"):
        return [run.trace.place.temps[0] + "/"]
    if (kind in _PLAIN_TYPES and name != "gettempfilename") or (kind, name) in (
        ("environment", "newline"),
        ("environment", "osversion"),
    ):
        return [UNKNOWN]
    if (kind, name) == ("environment", "getfolderpath") and [each.lower() for each in first] == ["userprofile"]:
        return [run.trace.place.home]
    if kind == "io.file" and name in _FILE_METHODS and first:
        for path in first:
            _file_method(run, name, path)
        return [UNKNOWN]
    if (kind, name) == ("environment", "getenvironmentvariable") and UNKNOWN not in "".join(first):
        return [environment.inherited(run.trace, each.upper()) for each in first]
    run.flag("not-understood", f"[{kind}]::{name}")
    for path in first if kind in ("io.file", "io.directory") else ():
        if name == "delete":
            run.delete(path, tree=len(arguments) > 1)
        elif name.startswith(("get", "enumerate")) and len(arguments) > 2:
            run.search(path, content=False)
        elif name.startswith(("write", "append", "create", "move", "copy", "open", "replace")):
            run.write(path)
    return [UNKNOWN]


def _file_method(run: Run, name: str, path: str) -> None:
    # A relative path counts from the process's folder, which `Set-Location` does not move.
    if name.startswith(("write", "append")):
        run.trace.copied_out |= run.trace.just_read  # What was read is in a variable by now.
        run.output(path, append=name.startswith("append"))
        if not paths.is_absolute(path):
            run.flag("unknown-path", path)
    elif paths.is_absolute(path) or run.cwds == (run.trace.place.workspace,):
        run.read(path)
    else:
        run.read(UNKNOWN)


def instance(run: Run, owners: Values, name: str, is_call: bool) -> Values:
    if name == "[" and len(owners) == 1 and MAYBE not in owners[0]:
        return [UNKNOWN]  # One letter of a string.
    if name in _SAME_PATH and all(paths.is_absolute(owner.lstrip(MAYBE)) for owner in owners):
        return owners
    if name == "root" and all(owner.lstrip(MAYBE) == paths.root(owner.lstrip(MAYBE)) for owner in owners):
        return owners
    if name == "name" and all(paths.is_absolute(owner) and has_wildcard(owner) for owner in owners):
        return [paths.name(owner) for owner in owners]
    # A file object has a `Replace` too, which overwrites another file.
    on_text = name == "replace" and not any(paths.is_absolute(owner.lstrip(MAYBE)) for owner in owners)
    if is_call and name != "[" and name not in _PLAIN_METHODS and not on_text:
        run.flag("not-understood", f".{name}()")
        for owner in owners if name == "delete" else ():
            run.delete(owner, tree=True)
    elif name in ("environment", "environmentvariables"):
        run.flag("secret", f".{name}")
    return [UNKNOWN]
