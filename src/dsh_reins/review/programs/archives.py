"""The programs that pack and unpack files."""

from collections.abc import Sequence
from itertools import product

from dsh_reins.review.disk import questions
from dsh_reins.review.programs.files import is_remote
from dsh_reins.review.programs.options import Options, Syntax
from dsh_reins.review.run import Run
from dsh_reins.review.values import words

_TAR_VALUED = words(
    "-f --file -C --directory --exclude --strip-components -X --exclude-from -b --owner --group --mtime"
)
_TAR_KNOWN = _TAR_VALUED | words(
    "-c -x -t -r -u -z -j -J -a -v -O -p -k -m -o --create --extract --list --gzip --bzip2 --xz --zstd --verbose"
    " --to-stdout --wildcards --no-same-owner --exclude-vcs"
)
_COMPRESS = Syntax(
    "-#cdfklnqrtvz -T= --stdout --decompress --force --keep --list --no-name --quiet --recursive --test --verbose"
    " --fast --best"
)


def unpack(run: Run, archives: Sequence[str], folder: str, *, clobbers: bool) -> None:
    """An archive chooses its own file names, and at the workspace's root those could be any.

    `archives` are located already, and left out where only a part of one is unpacked.
    """
    run.write(folder, tree=True, mode="replace" if clobbers else "")
    if run.trace.place.workspace in run.locate(folder):
        run.flag("project-code")
    for archive, target in product(archives, run.locate(folder)) if clobbers else ():
        run.ask(questions.unpacked_over, archive, target)


def tar(run: Run) -> None:
    args = list(run.args)
    if args and not args[0].startswith("-"):  # In `tar xzf a.tgz`, each letter takes its value from what follows.
        letters, rest, args = args[0], args[1:], []
        for letter in letters:
            args += (f"-{letter}", rest.pop(0)) if f"-{letter}" in _TAR_VALUED and rest else (f"-{letter}",)
        args += rest
    options = Options(run, _TAR_VALUED, args)
    archives, folders = options.values("-f", "--file"), options.values("-C", "--directory")
    if not options.only(_TAR_KNOWN) or len(folders) > 1 or any(is_remote(run, each) for each in archives):
        run.flag("not-understood")
    run.understood()
    packs = options.has("-c", "-r", "-u", "--create")
    for archive in archives:
        if archive != "-":
            (run.overwrite if options.has("-c", "--create") else run.write if packs else run.read)(archive)
    inner = run.within(folders[0]) if folders else run
    if packs:
        for operand in options.operands:
            inner.search(operand, content=True)
            if options.has("--remove-files"):
                inner.delete(operand, tree=True)
    elif options.has("-x", "--extract") and not options.spelled("-O", "--to-stdout"):
        is_whole = not (options.operands or options.has("--strip-components"))
        unpack(
            inner,
            [path for each in archives if is_whole for path in run.locate(each)],
            ".",
            clobbers=not options.spelled("-k"),
        )


def zip_files(run: Run) -> None:
    options = Options(run, words("-x"))
    if not options.only(words("-r -q -j -x -9 -y -X")):
        run.flag("not-understood")
    run.understood()
    for index, operand in enumerate(options.operands):
        if index:
            run.search(operand, content=True)
        else:
            run.write(operand)


def unzip(run: Run) -> None:
    options = Options(run, words("-d"))
    if not options.only(words("-d -l -p -t -o -q -n -j -v -x -Z -1")):
        run.flag("not-understood")
    run.understood()
    for operand in options.operands:
        run.read(operand)
    if not options.spelled("-l", "-p", "-t", "-Z") or options.has("-d"):
        for folder in options.values("-d") or ["."]:
            unpack(
                run,
                run.locate(options.operands[0]) if len(options.operands) == 1 else [],
                folder,
                clobbers=options.has("-o"),
            )


def compress(run: Run) -> None:
    options = Options(run, _COMPRESS)
    for operand in options.operands:
        run.read(operand)
        if not options.spelled("-c", "--stdout", "-l", "-t"):
            run.write(operand, tree=options.has("-r", "--recursive"))
            run.write(operand.rpartition(".")[0] if operand.endswith((".gz", ".bz2", ".xz", ".zst")) else operand)
