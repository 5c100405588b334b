"""The cmdlets that work on files and folders."""

from msgspec.structs import replace

from dsh_reins.review import environment, paths
from dsh_reins.review.disk import secret_files
from dsh_reins.review.programs import archives, files, windows
from dsh_reins.review.run import Run
from dsh_reins.review.shell.pwsh.binding import Cmdlet, Invocation, Values
from dsh_reins.review.shell.state import change_folder, with_folders
from dsh_reins.review.values import MAYBE, UNKNOWN
from dsh_reins.review.wildcards import has_wildcard

_FILTERS = "literalpath filter include exclude"


def path(run: Run, text: str) -> str:
    """Cmdlets expand `~`, and take either slash on every system."""
    return run.trace.place.expand(text.replace(MAYBE, "")).replace("\\", "/")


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


def children(call: Invocation) -> Values:
    switches = "recurse force name file directory hidden readonly system"
    call.bind("path filter", f"{_FILTERS} depth attributes", switches)
    run, bound, found = call.run, call.bound, []
    recursive = bound.get("depth") != ["0"] and ("recurse" in bound or "depth" in bound)
    for text in _paths(call, "."):
        if _is_environment(call, text):
            continue
        patterns = bound.get("filter") or bound.get("include") or [".*" if "hidden" in bound else "*"]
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
            run.access("read", text, mode="mention")  # It may be a file, and be piped to a reader.
    return [UNKNOWN] if "name" in bound else found


def reader(valued: str = "", switches: str = "", *, names: bool = False) -> Cmdlet:
    def handle(call: Invocation) -> Values | None:
        call.bind("path", f"{_FILTERS} {valued}", f"force {switches}")
        found = []
        for text in _paths(call):
            if not _is_environment(call, text):
                (call.run.look if names else call.run.read)(text)
                found += _items(call, text)
            for name in call.bound.get("include", []) + call.bound.get("filter", []):
                call.run.access("read", name, mode="mention")
        return found if call.run.name in ("get-item", "resolve-path") else None

    return handle


def select_string(call: Invocation) -> None:
    switches = "simplematch casesensitive quiet list notmatch allmatches raw noemphasis"
    call.bind("pattern path", "literalpath include exclude encoding context inputobject", switches)
    # Piped text is searched as it is; piped files are read.
    piped = [
        each for each in (call.piped or []) + call.bound.get("inputobject", []) if paths.is_absolute(each.lstrip(MAYBE))
    ]
    pattern = "" if "notmatch" in call.bound else "|".join(call.bound.get("pattern", ()))
    secret_files.search_files(call.run, [path(call.run, text) for text in call.bound.get("path", piped)], pattern)
    for name in call.bound.get("include", ()):
        call.run.access("read", name, mode="mention")


def location(call: Invocation) -> Values:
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


def remove(call: Invocation) -> Values:
    call.bind("path", _FILTERS, "recurse force")
    for text in _paths(call):
        if not _is_environment(call, text, changes=True):
            call.run.delete(text, tree="recurse" in call.bound)
    return []


def transfer(call: Invocation) -> Values:
    call.bind("path destination", f"{_FILTERS} newname", "recurse force passthru container")
    run, sources = call.run, _paths(call)
    for target in call.bound.get("destination", call.bound.get("newname", ["."])):
        if run.name == "rename-item":
            for source in sources:
                files.place(run, [source], f"{source}/../{path(run, target)}", "move", clobbers=False)
        else:
            how = "copy" if run.name == "copy-item" else "move"
            clobbers = how == "copy" or "force" in call.bound
            files.place(run, sources, path(run, target), how, tree="recurse" in call.bound, clobbers=clobbers)
    return []


def new(call: Invocation) -> None:
    call.bind("path", "name itemtype value", "force")
    run, kind = call.run, "".join(call.bound.get("itemtype", ["d"] * (call.run.name == "mkdir"))).lower()
    value = call.bound.get("value", call.piped or [])
    for folder in [path(run, each) for each in call.bound.get("path", ["."])]:
        for text in [f"{folder}/{path(run, name)}" for name in call.bound.get("name", ())] or [folder]:
            if kind[:1] in ("", "f") and "force" in call.bound:
                run.overwrite(text, "\n".join(value))
            elif kind[:1] in ("", "f", "d"):
                run.write(text, None if kind[:1] == "d" else "\n".join(value))
                if kind[:1] == "d" and "whatif" not in call.bound:
                    call.state = with_folders(run.trace, call.state, [text], parents=True)
            else:
                files.place(
                    run, [path(run, each) for each in value or [UNKNOWN]], text, "link", clobbers="force" in call.bound
                )


def write(call: Invocation) -> Values:
    switches = "force append nonewline noclobber notypeinformation passthru asbytestream"
    run = call.run
    call.bind("path value", "literalpath filepath encoding width inputobject delimiter variable", switches)
    content = call.bound.get("value", call.bound.get("inputobject", call.piped or []))
    targets = call.bound.get("path")
    if targets is None and "variable" not in call.bound:
        run.flag("not-understood")
    if any(content):  # `(Get-Content a) -replace … | Set-Content a` is an edit.
        run.trace.copied_out |= run.trace.just_read
    for text in targets or ():
        run.output(path(run, text), "\n".join(content), append=run.name == "add-content" or "append" in call.bound)
    for name in call.bound.get("variable", ()):
        call.state = call.state.assign(name.lower(), UNKNOWN)
    return content if run.name == "tee-object" else []


def archive(call: Invocation) -> Values:
    call.bind("path destinationpath", "literalpath compressionlevel", "force update")
    run, packs = call.run, call.run.name == "compress-archive"
    for text in _paths(call):
        if packs:
            run.search(text, content=True)
        else:
            run.read(text)
    for target in call.bound.get("destinationpath", ["."]):
        if packs:
            run.write(path(run, target))
        else:
            located = [each for text in _paths(call) for each in run.locate(text)]
            archives.unpack(run, located, path(run, target), clobbers="force" in call.bound)
    return []


def split_path(call: Invocation) -> Values | None:
    call.bind("path", "literalpath", "parent leaf leafbase extension qualifier noqualifier isabsolute resolve")
    given = _paths(call)
    known = all(paths.is_absolute(each) and not has_wildcard(each) and UNKNOWN not in each for each in given)
    if not known or not call.bound.keys() <= {"path", "literalpath", "parent"}:
        return None
    return [paths.parent(each.rstrip("/")) for each in given]


def join_path(call: Invocation) -> Values:
    call.bind("path childpath additionalchildpath", "", "resolve")
    below = "/".join(call.bound.get("childpath", []) + call.bound.get("additionalchildpath", []))
    return [f"{UNKNOWN if MAYBE in each else each}/{below}" for each in call.bound.get("path", call.piped or [])]
