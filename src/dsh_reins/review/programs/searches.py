"""The programs that walk a tree: grep, find and their kin."""

import re
from collections.abc import Sequence

from dsh_reins.review.disk import secret_files
from dsh_reins.review.programs import rows
from dsh_reins.review.programs.options import Options
from dsh_reins.review.trace import Run
from dsh_reins.review.values import MAYBE, SOME, UNKNOWN, words

_PATTERNS = words("-e --regexp -f --file -A -B -C -m --max-count --after-context --before-context --context")
_GREP = _PATTERNS | words("--include --exclude --exclude-dir --exclude-from -d --directories -D --devices --label")
_RG = _PATTERNS | words(
    "-g --glob --iglob -t --type -T --type-not --type-add -M --max-columns -d --max-depth --maxdepth -j --threads -r"
    " --replace -E --encoding --color --colors --sort --sortr --max-filesize --ignore-file --engine --path-separator"
    " --context-separator"
)
_AG = words("-A -B -C -m -G -g --ignore --ignore-dir --depth")
_RECURSIVE_GREPS = {"rg": _RG, "rga": _AG, "ag": _AG, "ack": _AG}
_FD = words(
    "-e --extension -t --type -E --exclude -d --max-depth --min-depth -S --size -c --color -j --threads -o --owner"
    " --changed-within --changed-before --search-path --base-directory --max-results"
)
_LS = words("-I --ignore --hide -w --width -T --tabsize --block-size --time-style --format --sort")
_TREE = words("-L -I -P -o -H -T --charset --filelimit --sort --timefmt --level --ignore-glob")
_DU = words("-d --max-depth --exclude -B --block-size -t --threshold")


def listing(patterns: Sequence[str]) -> str:
    return "\n".join(MAYBE + pattern for pattern in patterns)


def _named(run: Run, roots: Sequence[str], globs: Sequence[str]) -> None:
    """A search that picks its files by name reads those files on purpose."""
    for glob in globs:
        if not glob.startswith("!"):
            choices = re.fullmatch(r"([^{]*)\{([^{}]*)\}(.*)", glob)
            for name in [choices[1] + each + choices[3] for each in choices[2].split(",")] if choices else [glob]:
                run.access("read", f"{roots[0]}/{name.lstrip('/')}" if "/" in name else name, mode="mention")


def search_files(run: Run, roots: Sequence[str], globs: Sequence[str] = (), *, content: bool = True) -> None:
    for root in roots:
        run.search(root, content=content)
    if content:
        _named(run, roots, globs)


def grep(run: Run) -> str | None:
    options = _grep_options(run)
    is_grep = run.name not in _RECURSIVE_GREPS
    only_names = run.name == "rg" and options.spelled("--files", "--type-list")
    patterned = options.has("-e", "--regexp", "-f", "--file") or only_names or (run.name == "ag" and options.has("-g"))
    if patterned and UNKNOWN in run.args:
        run.flag("unknown-argument")
    files, recursive = _grep_scope(run, options, patterned=patterned, only_names=only_names)
    prints = not (only_names or options.spelled("-l", "-L", "-c", "-q"))
    patterns = options.values("-e", "--regexp") or options.operands[:1]
    pattern = "" if options.has("-v", "--invert-match", "-f") else "|".join(patterns)
    if recursive:
        globs = options.values("--include", "-g", "--glob", "--iglob")
        search_files(run, files, globs, content=not only_names)
        if prints and (is_grep or options.has("--hidden", "-u", "-.")):
            run.ask(secret_files.search, files, pattern, globs)
    else:
        secret_files.search_files(run, files, pattern, prints=prints)
    if only_names or options.spelled("-l", "-L", "--files-with-matches"):
        return listing([f"{file}/**" if recursive else file for file in files]) or None
    if options.spelled("-c") and not recursive and len(files) < 2:
        return SOME
    return rows.some_lines(run) if not files and options.only(words("-v -i -E -F -e -w -x")) else None


def _grep_options(run: Run) -> Options:
    # A quoted pattern may be anything; it is the files that matter.
    first = next((index for index, arg in enumerate(run.args) if not arg.startswith("-")), 0)
    args = [SOME if at == first < len(run.args) - 1 and arg == UNKNOWN else arg for at, arg in enumerate(run.args)]
    options = Options(run, _RECURSIVE_GREPS.get(run.name, _GREP), args)
    for value in options.values("-f", "--file", "--exclude-from"):
        run.read(value)
    if run.name in ("ug", "ugrep", "rga"):  # They search as the others do, and can start converters.
        run.flag("unknown-program")
    if run.name in _RECURSIVE_GREPS and options.has("--pre", "--hostname-bin", "--pager", "--output", "--ackrc"):
        run.flag("not-understood")
    return options


def _grep_scope(run: Run, options: Options, *, patterned: bool, only_names: bool) -> tuple[list[str], bool]:
    """What is searched, and whether all below it is too."""
    files = options.operands if patterned else options.operands[1:]
    if run.name not in _RECURSIVE_GREPS:
        recursive = options.has("-r", "-R", "--recursive", "--dereference-recursive") or run.name == "rgrep"
        recursive |= any(value.startswith("rec") for value in options.values("-d", "--directories"))
    elif options.values("-d", "--max-depth", "--maxdepth")[-1:] in (["0"], ["1"]):
        return [f"{file}/*" for file in files or ["."]], False
    else:
        recursive = bool(files) or only_names or (run.stdin is None and bool(options.operands or patterned))
    return (files or ["."]) if recursive else files, recursive


def ls(run: Run) -> str | None:
    options = Options(run, _LS if run.name == "ls" else _TREE - {"-T", "-H", "-o"})
    recursive = options.has("-R", "--recursive") or (run.name != "ls" and options.has("-T", "--tree"))
    for operand in options.operands or ["."]:
        if recursive:
            run.search(operand, content=False)
        else:
            run.look(operand)
    if not options.only(words("-1 -d -t -r -S")):
        return None
    return listing([*options.operands, *([] if options.has("-d") and options.operands else ["*"])])


def tree(run: Run) -> None:
    switches = ("/f", "/a") if run.trace.place.windows else ()
    options = Options(run, _TREE, [arg for arg in run.args if arg.lower() not in switches])
    for value in options.values("-o"):
        run.overwrite(value)
    if options.has("-R", "--fromfile"):
        run.flag("not-understood")
    for operand in options.operands or ["."]:
        if options.values("-L")[-1:] == ["1"]:
            run.look(operand)
        else:
            run.search(operand, content=False)


def measure(run: Run) -> None:
    options = Options(run, _DU)
    if run.name != "du" and any(given.startswith(("--", "-o")) for given, _ in options.given):
        run.flag("unknown-argument")
    if options.has("--files0-from"):
        run.flag("not-understood")
    search_files(run, options.operands or ["."], content=False)


def fd(run: Run) -> str | None:
    cut = next((at for at, arg in enumerate(run.args) if re.fullmatch(r"-[a-zA-Z]*[xX]|--exec(?:-batch)?", arg)), None)
    options = Options(run, _FD, run.args[:cut])
    if options.has("-x", "-X", "--exec", "--exec-batch", "--base-directory", "--format"):
        run.flag("not-understood")
    roots = options.operands[1:] + options.values("--search-path", "--base-directory") or ["."]
    for root in roots:
        if options.values("-d", "--max-depth")[-1:] == ["1"]:
            run.look(root)
        else:
            run.search(root, content=False)
    hidden = options.has("-H", "-u", "--hidden", "--unrestricted")  # Then the pattern may well pick a secret.
    extensions = options.values("-e", "--extension")
    found = [f"{root}/**/{name}" for root in roots for name in [f"*.{each}" for each in extensions] or ["*"]]
    if cut is not None:
        command = run.args[cut + 1 :]
        if hidden or ";" in command or any(re.search(r"\{[^}]", word) for word in command):
            run.flag("not-understood")
        for_each(run, command if any("{}" in word for word in command) else (*command, "{}"), found)
    return None if hidden or cut is not None else listing(found)


def for_each(run: Run, command: Sequence[str], found: Sequence[str]) -> None:
    for pattern in found:
        run.trace.spend()
        run.spawn([word.replace("{}", pattern) for word in command])


def diff(run: Run) -> None:
    options = Options(run, words("-x --exclude -U -C -I -L --label -W --width -X --from-file --to-file"))
    for operand in options.operands + options.values("--from-file", "--to-file", "-X"):
        if options.has("-r", "--recursive"):
            run.search(operand, content=True)
        else:
            run.read(operand)
