"""The programs that walk a tree: grep, find and their kin."""

import re
from collections.abc import Sequence

from dsh_reins.review import paths
from dsh_reins.review.disk import secret_files
from dsh_reins.review.programs import rows, windows
from dsh_reins.review.programs.options import Options
from dsh_reins.review.trace import Run
from dsh_reins.review.values import LOOSE, MAYBE, OPAQUE, SOME, UNKNOWN, words

_PATTERNS = words("-e --regexp -f --file -A -B -C -m --max-count --after-context --before-context --context")
_GREP = _PATTERNS | words("--include --exclude --exclude-dir --exclude-from -d --directories -D --devices --label")
_RG = _PATTERNS | words(
    "-g --glob --iglob -t --type -T --type-not --type-add -M --max-columns -d --max-depth --maxdepth -j --threads -r"
    " --replace -E --encoding --color --colors --sort --sortr --max-filesize --ignore-file --engine --path-separator"
    " --context-separator"
)
_AG = words("-A -B -C -m -G -g --ignore --ignore-dir --depth")
_FD = words(
    "-e --extension -t --type -E --exclude -d --max-depth --min-depth -S --size -c --color -j --threads -o --owner"
    " --changed-within --changed-before --search-path --base-directory --max-results"
)
_LS = words("-I --ignore --hide -w --width -T --tabsize --block-size --time-style --format --sort")
_TREE = words("-L -I -P -o -H -T --charset --filelimit --sort --timefmt --level --ignore-glob")
_DU = words("-d --max-depth --exclude -B --block-size -t --threshold")
_FIND_VALUED = words(
    "-name -iname -path -ipath -wholename -iwholename -regex -iregex -regextype -lname -ilname -type -xtype -size -perm"
    " -user -group -uid -gid -mtime -atime -ctime -mmin -amin -cmin -newer -anewer -cnewer -newermt -newerct -newerat"
    " -maxdepth -mindepth -links -inum -samefile -fstype -printf -used"
)
_FIND_FLAGS = words(
    "( ) ! , -not -a -and -o -or -print -print0 -prune -quit -empty -readable -writable -executable -depth -xdev -mount"
    " -ls -true -false -nouser -nogroup -noleaf -daystart -follow"
)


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
    is_grep = run.name not in ("rg", "rga", "ag", "ack")
    # A quoted pattern may be anything; it is the files that matter.
    first = next((index for index, arg in enumerate(run.args) if not arg.startswith("-")), 0)
    args = [SOME if at == first < len(run.args) - 1 and arg == UNKNOWN else arg for at, arg in enumerate(run.args)]
    options = Options(run, _GREP if is_grep else _RG if run.name == "rg" else _AG, args)
    only_names = run.name == "rg" and options.spelled("--files", "--type-list")
    patterned = options.has("-e", "--regexp", "-f", "--file") or only_names or (run.name == "ag" and options.has("-g"))
    if patterned and UNKNOWN in run.args:
        run.flag("unknown-argument")
    files = options.operands if patterned else options.operands[1:]
    for value in options.values("-f", "--file", "--exclude-from"):
        run.read(value)
    if run.name in ("ug", "ugrep", "rga"):  # They search as the others do, and can start converters.
        run.flag("unknown-program")
    if not is_grep and options.has("--pre", "--hostname-bin", "--pager", "--output", "--ackrc"):
        run.flag("not-understood")
    if is_grep:
        recursive = options.has("-r", "-R", "--recursive", "--dereference-recursive") or run.name == "rgrep"
        recursive |= any(value.startswith("rec") for value in options.values("-d", "--directories"))
    else:
        recursive = bool(files) or only_names or (run.stdin is None and bool(options.operands or patterned))
        if options.values("-d", "--max-depth", "--maxdepth")[-1:] in (["0"], ["1"]):
            recursive, files = False, [f"{file}/*" for file in files or ["."]]
    prints = not (only_names or options.spelled("-l", "-L", "-c", "-q"))
    patterns = options.values("-e", "--regexp") or options.operands[:1]
    pattern = "" if options.has("-v", "--invert-match", "-f") else "|".join(patterns)
    if recursive:
        files = files or ["."]
        globs = options.values("--include", "-g", "--glob", "--iglob")
        search_files(run, files, globs, content=not only_names)
        if prints and (is_grep or options.has("--hidden", "-u", "-.")):
            secret_files.search(run, files, pattern, globs)
    else:
        secret_files.search_files(run, files, pattern, prints=prints)
    if only_names or options.spelled("-l", "-L", "--files-with-matches"):
        return listing([f"{file}/**" if recursive else file for file in files]) or None
    if options.spelled("-c") and not recursive and len(files) < 2:
        return SOME
    return rows.some_lines(run) if not files and options.only(words("-v -i -E -F -e -w -x")) else None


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
        _for_each(run, command if any("{}" in word for word in command) else (*command, "{}"), found)
    return None if hidden or cut is not None else listing(found)


def _for_each(run: Run, command: Sequence[str], found: Sequence[str]) -> None:
    for pattern in found:
        run.trace.spend()
        run.spawn([word.replace("{}", pattern) for word in command])


def find(run: Run) -> str | None:
    args = list(run.args)
    if (
        run.trace.place.windows
        and args[1:]
        and re.fullmatch(r"(?i)/[cinv]", args[0])
        and "-" not in {a[:1] for a in args}
    ):
        windows.findstr(run)  # Windows has a `find` of its own.
        return None
    while args and re.fullmatch(r"-[HLPEXxds]|-O\d|--", args[0]):
        args.pop(0)
    count = next((at for at, arg in enumerate(args) if arg.startswith("-") or arg in ("(", "!")), len(args))
    roots, rest = args[:count] or ["."], args[count:]
    depths = [rest[at + 1] for at, arg in enumerate(rest[:-1]) if arg == "-maxdepth"]
    below = "/*" if depths and set(depths) <= {"0", "1"} else "/**/*"
    for root in roots:
        if below == "/*":
            run.look(root)
        else:
            run.search(root, content=False)
    # A name test narrows what an action gets only when nothing in the expression can get round it.
    narrows = not any(arg in ("-o", "-or", ",") for arg in rest)
    picked: list[str] = []
    follows = "-L" in run.args or "-follow" in rest
    printed, negated, at = True, False, 0

    def found() -> list[str]:
        tails = [below[:-1] + name for name in picked] + ([] if narrows and picked else [below])
        # An empty starting point is an error, not the root.
        return [(root.rstrip("/") if root.strip(LOOSE) else OPAQUE) + tail for root in roots for tail in tails]

    while at < len(rest):
        arg = rest[at]
        at += 1
        if arg in ("-exec", "-execdir", "-ok", "-okdir"):
            end = next(
                (i for i in range(at, len(rest)) if rest[i] == ";" or rest[i - 1 : i + 1] == ["{}", "+"]), len(rest)
            )
            for root in roots if arg.endswith("dir") else ():
                run.within(f"{root}/**").spawn([word.replace("{}", "*") for word in rest[at:end]])
            _for_each(run, rest[at:end], found())
            at, printed = end + 1, False
        elif arg == "-delete":
            for pattern in found():
                run.delete(pattern)
        elif arg in _FIND_VALUED and at < len(rest) and LOOSE not in rest[at]:
            if arg in ("-name", "-iname") and not negated:
                picked.append("*" if UNKNOWN in rest[at] else rest[at])
            elif arg in ("-path", "-ipath", "-wholename") and not negated and "-prune" not in rest:
                picked.append(paths.name(rest[at]) or "*")
            elif arg in ("-regex", "-iregex"):
                picked += ("*", OPAQUE)
            printed &= arg != "-printf"
            at += 1
        elif arg not in _FIND_FLAGS:
            run.flag("not-understood")
            for file in rest[at : at + arg.startswith(("-fprint", "-fls"))]:
                run.write(file)
        negated |= arg in ("!", "-not")
        printed &= arg != "-ls"
    if follows and (not printed or "-delete" in rest):
        run.flag("not-understood")  # It acts through links that we have not seen.
    return listing(found()) if printed and not follows else None


def diff(run: Run) -> None:
    options = Options(run, words("-x --exclude -U -C -I -L --label -W --width -X --from-file --to-file"))
    for operand in options.operands + options.values("--from-file", "--to-file", "-X"):
        if options.has("-r", "--recursive"):
            run.search(operand, content=True)
        else:
            run.read(operand)
