"""The programs that walk a tree: grep, find and their kin."""

import re
from collections.abc import Sequence

from dsh_reins.review.disk import secret_files
from dsh_reins.review.programs import rows
from dsh_reins.review.programs.options import Options, Syntax
from dsh_reins.review.run import Run
from dsh_reins.review.values import MAYBE, SOME, UNKNOWN, words

_MATCHING = (
    "-efABCm= --regexp= --file= --max-count= --after-context= --before-context= --context= --fixed-strings"
    " --ignore-case --invert-match --word-regexp --line-regexp --count --files-with-matches --files-without-match"
    " --only-matching --quiet --no-messages --byte-offset --with-filename --no-filename --line-number --null --text"
    " --null-data --line-buffered --binary"
)
_GREP = Syntax(
    f"{_MATCHING} -#EFGPiyvwxcLloqsbHhnTZzaIrRU -dD= --extended-regexp --basic-regexp --perl-regexp --color --colour"
    " --silent --label= --initial-tab --group-separator --binary-files= --devices= --directories= --exclude= --include="
    " --exclude-from= --exclude-dir= --recursive --dereference-recursive",
    patterns="-e --regexp",
)
_RG = Syntax(
    f"{_MATCHING} -abcFLiIvxnNUoPpqsSuwHl0.zV -gtTMdjrE= --glob= --iglob= --type= --type-not= --type-add= --type-list"
    " --max-columns= --max-columns-preview --max-depth= --maxdepth= --threads= --replace= --encoding= --color="
    " --colors= --sort= --sortr= --sort-files --max-filesize= --ignore-file= --engine= --path-separator= --files"
    " --context-separator= --case-sensitive --smart-case --column --count-matches --crlf --follow --heading --hidden"
    " --include-zero --json --multiline --multiline-dotall --no-config --no-ignore --no-ignore-dot --no-ignore-vcs"
    " --no-ignore-global --no-ignore-parent --no-ignore-exclude --no-require-git --one-file-system --passthru --pcre2"
    " --pretty --search-zip --stats --trim --unicode --unrestricted --vimgrep --glob-case-insensitive --mmap",
    patterns="-e --regexp",
)
_AG = Syntax(
    "-acfFHiLlnoQrsStuUvw -ABCmGg= --ignore= --ignore-dir= --depth= --count --column --hidden --ignore-case"
    " --literal --files-with-matches --nocolor --nogroup --noheading --smart-case --case-sensitive --word-regexp"
)
_ACK = Syntax(
    "-cHhiLlnoQrRsSvw -ABCmgt= --ignore-dir= --type= --count --column --ignore-case --literal --files-with-matches"
    " --nocolor --nogroup --noheading --smart-case --word-regexp"
)
_RECURSIVE_GREPS = {"rg": _RG, "rga": _RG, "ag": _AG, "ack": _ACK}
_FD = Syntax(
    "-HIusigFaLp0lq1 -etEdScjo= --hidden --no-ignore --no-ignore-vcs --unrestricted --case-sensitive --ignore-case"
    " --glob --regex --fixed-strings --absolute-path --list-details --follow --full-path --print0 --prune --quiet"
    " --extension= --type= --exclude= --max-depth= --min-depth= --exact-depth= --size= --color= --threads= --owner="
    " --changed-within= --changed-before= --search-path= --max-results= --strip-cwd-prefix --one-file-system"
)
_FD_EXECUTES = re.compile(r"-[HIusigFaLp]*[xX]|--exec(?:-batch)?")
_LS = Syntax(
    "-aAbBcCdfFgGhHiklLmnNopqQrRsStuUvxXZ1e@O -Iw= --all --almost-all --author --escape --color --directory --classify"
    " --file-type --full-time --group-directories-first --no-group --human-readable --si --dereference --inode"
    " --numeric-uid-gid --literal --quote-name --quoting-style --reverse --recursive --size --time --context"
    " --indicator-style --ignore= --hide= --width= --block-size= --time-style= --format= --sort="
)
_EZA = Syntax(
    "-1lGxRTFaAdrDfbBghHimSuU -LIs= --oneline --long --grid --recurse --tree --classify --color --icons --all"
    " --reverse --only-dirs --only-files --git --git-ignore --header --group-directories-first --level="
    " --ignore-glob= --sort= --no-permissions --no-user --no-time --no-filesize"
)
_LSD = Syntax(
    "-1aAdFhilLrRStU -I= --all --almost-all --long --oneline --recursive --tree --classify --reverse --depth="
    " --ignore-glob="
)
_LISTERS = {"ls": _LS, "dir": _LS, "eza": _EZA, "exa": _EZA, "lsd": _LSD}
_TREE = Syntax(
    "-adlfxqNQpugshDFvtcUriASnCXJ -LIPo= --gitignore --ignore-case --matchdirs --prune --noreport --si --du --inodes"
    " --dirsfirst --filesfirst --charset= --filelimit= --sort= --timefmt=",
    joins=r"\d+",
)
_DU = Syntax(
    "-0abcDHhkLlmPSsxAg -dBt= --all --apparent-size --bytes --total --human-readable --inodes --si --summarize --time"
    " --separate-dirs --one-file-system --max-depth= --exclude= --block-size= --threshold="
)
_MEASURERS = {
    "du": _DU,
    "dust": Syntax("-rs -dn= --depth="),
    "cloc": Syntax("--exclude-dir= --include-lang= --by-file --json --quiet"),
    "scc": Syntax("-cd --exclude-dir= --by-file --sort="),
    "tokei": Syntax("--exclude= --files --sort="),
}
_DIFF = Syntax(
    "-#qscuenyptTrNiEZbwBad -xUCILWXF= --brief --report-identical-files --context --unified --side-by-side --text"
    " --suppress-common-lines --show-c-function --expand-tabs --recursive --new-file --ignore-case --ignore-all-space"
    " --ignore-space-change --ignore-trailing-space --ignore-blank-lines --ignore-tab-expansion --strip-trailing-cr"
    " --minimal --color --no-dereference --exclude= --ignore-matching-lines= --label= --width= --from-file= --to-file="
    " --line-format= --old-line-format= --new-line-format= --unchanged-line-format= --changed-group-format="
    " --unchanged-group-format="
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
    options = _grep_options(run)
    is_grep = run.name not in _RECURSIVE_GREPS
    only_names = run.name == "rg" and options.spelled("--files", "--type-list")
    patterned = options.has("-e", "--regexp", "-f", "--file") or only_names or _finds_names(run, options)
    if patterned and UNKNOWN in run.args:
        run.flag("unknown-argument")
    files, recursive = _grep_scope(run, options, patterned=patterned, only_names=only_names)
    prints = not (only_names or options.spelled("-l", "-L", "-c", "-q"))
    patterns = options.values("-e", "--regexp") or options.operands[:1]
    pattern = "" if options.has("-v", "--invert-match", "-f") else "|".join(patterns)
    if recursive:
        globs = options.values("--include", "-g", "--glob", "--iglob")
        search_files(run, files, globs, content=not only_names)
        if prints and (is_grep or run.name == "ack" or options.has("--hidden", "-u", "-.")):
            run.ask(secret_files.search, files, pattern, globs)
    else:
        secret_files.search_files(run, files, pattern, prints=prints)
    if only_names or options.spelled("-l", "-L", "--files-with-matches"):
        return listing([f"{file}/**" if recursive else file for file in files]) or None
    if options.spelled("-c") and not recursive and len(files) < 2:
        return SOME
    return rows.some_lines(run) if not files and options.only(words("-v -i -E -F -e -w -x")) else None


def _finds_names(run: Run, options: Options) -> bool:
    return run.name in ("ag", "ack") and options.has("-g")


def _grep_options(run: Run) -> Options:
    # A quoted pattern may be anything; it is the files that matter.
    first = next((index for index, arg in enumerate(run.args) if not arg.startswith("-")), 0)
    args = [SOME if at == first < len(run.args) - 1 and arg == UNKNOWN else arg for at, arg in enumerate(run.args)]
    options = Options(run, _RECURSIVE_GREPS.get(run.name, _GREP), args)
    for value in options.values("-f", "--file", "--exclude-from"):
        run.read(value)
    if run.name in ("ag", "ack") and not all(map(str.isdigit, options.values("-A", "-B", "-C"))):
        run.flag("unknown-argument")  # Their number of lines is optional, so this word is the pattern.
    if run.name in ("ug", "ugrep", "rga"):  # They search as the others do, and can start converters.
        run.flag("unknown-program")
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
    options = Options(run, _LISTERS[run.name])
    recursive = options.has("-R", "--recursive", "--recurse") or (run.name != "ls" and options.has("-T", "--tree"))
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
    for operand in options.operands or ["."]:
        if options.values("-L")[-1:] == ["1"]:
            run.look(operand)
        else:
            run.search(operand, content=False)


def measure(run: Run) -> None:
    if run.name not in _MEASURERS:  # `ncdu` and `gdu` can delete, and their settings can name a file to write.
        run.flag("unknown-program")
    options = Options(run, _MEASURERS.get(run.name, frozenset()))
    search_files(run, options.operands or ["."], content=False)


def fd(run: Run) -> str | None:
    cut = next((at for at, arg in enumerate(run.args) if _FD_EXECUTES.fullmatch(arg)), None)
    own = list(run.args[:cut])
    if cut is not None and not run.args[cut].startswith("--") and len(run.args[cut]) > 2:
        own.append(run.args[cut][:-1])  # The flags before it, as in `-Hx`.
    options = Options(run, _FD, own)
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
    options = Options(run, _DIFF)
    for operand in options.operands + options.values("--from-file", "--to-file", "-X"):
        if options.has("-r", "--recursive"):
            run.search(operand, content=True)
        else:
            run.read(operand)
