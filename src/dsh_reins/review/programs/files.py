"""The programs that copy, move, link, patch and remove files."""

import re
from collections.abc import Sequence

from dsh_reins.review import names, paths
from dsh_reins.review.disk import questions
from dsh_reins.review.programs import hosts, rows
from dsh_reins.review.programs.options import Options, Syntax
from dsh_reins.review.run import Run
from dsh_reins.review.values import SOME, UNKNOWN, words
from dsh_reins.review.wildcards import has_wildcard

_PLACING = (
    "-bfinvT -tS= --backup --force --interactive --no-clobber --verbose --target-directory= --no-target-directory"
    " --suffix= --strip-trailing-slashes"
)
_TRANSFERS = {
    "cp": Syntax(
        f"{_PLACING} -acdHlLPpRrsuxX --archive --link --dereference --preserve --recursive --reflink --sparse --update"
        " --symbolic-link --remove-destination --one-file-system"
    ),
    "mv": Syntax(f"{_PLACING} -u --update"),
    "ln": Syntax(f"{_PLACING} -hrsLP --symbolic --no-dereference"),
    "install": Syntax(f"{_PLACING} -cCdDps -mog= --mode= --owner= --group= --directory --compare --strip"),
}
_RM = Syntax("-dfiIrRvuz --force --interactive --recursive --dir --verbose --one-file-system --glob --remove --zero")
_RMDIR = Syntax("-pv --parents --verbose --ignore-fail-on-non-empty")
_CHMOD = Syntax("-Rcfvh --recursive --changes --silent --quiet --verbose --reference")
_MKTEMP = Syntax("-dqtu -p= --directory --dry-run --quiet --suffix= --tmpdir")
_TEE = Syntax("-aip --append --ignore-interrupts --output-error")
_SPLIT = Syntax("-dx -lbnaC= --lines= --bytes= --number= --numeric-suffixes --additional-suffix= --verbose")
_TRUNCATE = Syntax("-c -sr= --no-create --size= --reference=")
_RSYNC_KNOWN = words(
    "-a -r -v -z -h -P -p -t -l -u -c -q -n -i --archive --recursive --verbose --progress --dry-run --exclude --include"
)


def remove(run: Run) -> None:
    options = Options(run, _RM)
    tree = options.has("-r", "-R", "--recursive") or run.name not in ("rm", "unlink", "shred")
    for operand in options.operands:
        run.delete(operand, tree=tree)


def remove_empty(run: Run) -> None:
    for operand in Options(run, _RMDIR).operands:
        run.write(operand, None)


def place(
    run: Run, sources: Sequence[str], target: str, how: str, *, tree: bool = False, clobbers: bool = True
) -> None:
    """Copy, move or link each source to `target`, which may be a folder. With `clobbers`, over whatever is there."""
    trace = run.trace
    is_folder = len(sources) > 1 or target.endswith(("/", ".")) or any(map(trace.facts.is_folder, run.locate(target)))
    # With no disk, or after an earlier command, a name with no suffix may be a file or a folder.
    is_file = "." in paths.name(target)[1:] or (trace.facts.live and not trace.accesses)
    for source in sources:
        inner = f"{target}/{paths.name(source.replace(chr(92), '/') if trace.place.windows else source)}"
        ends = [inner] if is_folder else [target] if is_file else [target, inner]
        content = run.content(source)
        for end in ends if clobbers else ():
            _clobber(run, source, end)
        if how == "link":
            _link(run, source, ends)
            continue
        if tree and how == "copy":
            run.search(source, content=True)
        else:
            run.read(source)
        if how == "move":
            _move_away(run, source, target, ends, clobbers=clobbers)
        for end in ends:
            run.write(end, content, tree=tree)
            if tree and trace.place.workspace in run.locate(end):
                run.flag("plants", source)  # It may bring a `.git` of its own.
            for path in run.locate(source, last=False):
                if path in trace.links:
                    run.flag("not-understood")


def _move_away(run: Run, source: str, target: str, ends: Sequence[str], *, clobbers: bool) -> None:
    trace = run.trace
    stays = all(trace.place.zone(path) == "workspace" for path in run.locate(target))
    is_work = not stays and all(trace.place.zone(path) == "workspace" for path in run.locate(source))
    run.delete(source, tree=is_work and not trace.place.at_home, mode="move" if stays else "")
    if clobbers and _collides(run, source, ends[0]):
        run.flag("may-overwrite", ends[0])
    trace.moved_to += (path for end in ends for path in run.locate(end))
    for path in run.locate(source):  # Its name is free again, as when two files are swapped.
        trace.moved_from.pop(path, None)
    trace.moved_from.update(dict.fromkeys(run.locate(ends[0]), source))


def _collides(run: Run, source: str, end: str) -> bool:
    """Whether several files are moved onto one name, by a loop or out of different folders. Only the last is left."""
    trace, name = run.trace, paths.name(end)
    if has_wildcard(name):
        return "**" in source and "**" not in end
    if SOME in end or UNKNOWN in end or (not trace.facts.live and "." not in name):
        return False
    if any(paths.name(path) == name for argv in trace.commands[-64:] if argv[0] == "mkdir" for path in argv[1:]):
        return False
    return bool(has_wildcard(source)) or any(trace.moved_from.get(path, source) != source for path in run.locate(end))


def _clobber(run: Run, source: str, end: str) -> None:
    """Note each file at or below `end` that another from `source` takes the place of."""
    if has_wildcard(end) and not has_wildcard(source):
        run.access("write", end, mode="rewrite")  # The same bytes go into every file that matches.
    if run.trace.facts.live:
        for origin, goal in zip(run.locate(source), run.locate(end), strict=True):
            run.ask(questions.replaced_files, origin, goal, frozenset(run.trace.copied_out))


def _link(run: Run, source: str, ends: Sequence[str]) -> None:
    trace = run.trace
    made = {}
    for end in ends:
        run.write(end, None)
        for link in run.locate(end, last=False):
            # A symbolic link's target counts from the link's own folder, and a hard link's from the current one.
            targets = [trace.follow(paths.join(paths.parent(link), source, trace.place.windows))]
            if not any(arg.startswith("--sy") or re.match(r"-[a-z]*s", arg) for arg in run.args) or "-r" in run.args:
                targets += run.locate(source)
            for target in targets:
                guarded = names.is_secret(target) or names.runs_later(target) or trace.place.is_dsh_setting(target)
                if trace.place.zone(target) == "outside" or guarded:
                    run.flag("link", target)
            made[link] = targets[-1]
    trace.links |= made


def transfer(run: Run) -> None:
    options = Options(run, _TRANSFERS[run.name])
    sources, folders = options.operands, options.values("-t", "--target-directory")
    how = {"mv": "move", "ln": "link"}.get(run.name, "copy")
    if run.name == "install" and options.has("-d", "--directory"):
        for operand in sources:
            run.write(operand, None)
        return
    if options.has("--parents", "--strip-program", "--exchange", "--suffix", "-S", "--relative"):
        run.flag("not-understood")
    if run.name == "cp" and options.has("-s", "-l", "--link", "--symbolic-link"):
        how = "link"
    if not folders and len(sources) > 1:
        *sources, target = sources
    elif not folders and (how != "link" or any(map(has_wildcard, sources))):
        run.flag("unknown-argument")  # One pattern may become a source and a target.
        return
    else:
        target = f"{folders[-1]}/" if folders else "./"
    forced = options.has("-f", "--force")
    keeps_old = options.spelled("-b", "--backup") or (options.spelled("-n", "--no-clobber") and not forced)
    tree = options.has("-r", "-R", "-a", "--recursive", "--archive")
    place(run, sources, target, how, tree=tree, clobbers=not keeps_old and (forced or how != "link"))


def is_remote(run: Run, operand: str) -> bool:
    return bool(re.match(r"[^/]+:", operand)) and not (run.trace.place.windows and paths.is_windows(operand))


def rsync(run: Run) -> None:
    options = Options(run, words("--exclude --include -e --rsh"))
    if any(is_remote(run, operand) for operand in options.operands):
        rows.concern(run, "remote")
        run.needs("ssh", hosts=hosts.in_remote_paths(options.operands))
    elif len(options.operands) > 1:
        *sources, target = options.operands
        if not options.only(_RSYNC_KNOWN):
            run.flag("not-understood")
        run.understood()
        if any(given.startswith("--del") for given, _ in options.given):
            run.delete(target, tree=True)
        if options.has("--remove-source-files"):
            for source in sources:
                run.delete(source, tree=True)
        place(run, [each + "." * each.endswith("/") for each in sources], target, "copy", tree=True)


def permissions(run: Run) -> None:
    # In `chmod -x file`, the mode looks like an option.
    args = ["u" + arg if re.fullmatch(r"-[rwxXst]+", arg) and run.name == "chmod" else arg for arg in run.args]
    options = Options(run, _CHMOD, args)
    tree = options.has("-R", "--recursive")
    mode, *files = ["", *options.operands] if options.has("--reference") else options.operands or [""]
    if (
        run.name != "chmod"
        or (tree and not re.fullmatch(r"u?\+[rwxX]+", mode))
        or not re.fullmatch(r"0?[4-7][0-5][0-5]|(?:[ugoa]*[-+=][rxX]+,?|u?[-+]r?wx?,?)+", mode)
    ):
        run.flag("system")
    for file in files:
        run.access("write", file, tree, "permissions")


def dd(run: Run) -> None:
    run.understood()
    for arg in run.args:
        key, _, value = arg.partition("=")
        if key == "of":
            run.overwrite(value)
        elif key == "if":
            run.read(value)
        elif UNKNOWN in arg or key not in words("bs ibs obs count skip seek conv status iflag oflag"):
            run.flag("unknown-argument")


def mktemp(run: Run) -> str:
    options = Options(run, _MKTEMP)
    folder = run.trace.place.temps[0]
    if options.operands and not options.has("-t", "-p", "--tmpdir"):
        path = run.locate(options.operands[0].replace("XXX", SOME, 1))[0]
    else:
        template = options.operands[0] if options.operands else "tmp"
        path = run.locate(f"{''.join(options.values('-p', '--tmpdir')[-1:]) or folder}/{template}.{SOME}")[0]
    run.write(path, None)
    return path


def tee(run: Run) -> str | None:
    options = Options(run, _TEE)
    for operand in options.operands:
        run.output(operand, UNKNOWN if run.stdin is None else run.stdin, append=options.has("-a", "--append"))
    return run.stdin


def check_patch(run: Run, files: Sequence[str]) -> None:
    """Note a write to each file that a patch names, from the files given or from standard input."""
    texts = [run.trace.text(path) for file in files for path in run.locate(file)] or [run.stdin]
    for text in texts:
        if text is None or UNKNOWN in text:
            if text is not None or run.trace.facts.live:
                run.flag("unseen-code")
            continue
        for name in re.findall(r"(?m)^(?:\+\+\+|---|\*\*\*|rename to|copy to) \"?(?:[ab]/)?([^\t\n\"]+)", text):
            run.write(name)
    run.flag("project-code")


def patch(run: Run) -> None:
    options = Options(run, words("-p -i --input -d --directory -o --output -r -F --strip"))
    if not options.only(words("-p -i --input --strip -N -R -s -u -l -f -t -F --dry-run --forward --batch --verbose")):
        rows.concern(run, "not-understood")
    if options.has("-R") and not options.spelled("--dry-run"):  # As in `git diff | patch -R`.
        run.flag("loses-work")
    run.means("write")
    for operand in options.operands[:1]:
        run.write(operand)
    check_patch(run, options.values("-i", "--input") + options.operands[1:])


def split(run: Run) -> None:
    options = Options(run, _SPLIT)
    source, prefix = [*options.operands, "-", "x"][:2] if len(options.operands) != 1 else (options.operands[0], "x")
    run.read(source)
    run.write(f"{prefix}*")


def truncate(run: Run) -> None:
    for operand in Options(run, _TRUNCATE).operands:
        run.write(operand)
        run.delete(operand)
