"""What a project's tool does to the paths that it is told to write: it replaces a file, and may empty a folder."""

import re
from collections.abc import Sequence
from itertools import pairwise

from dsh_reins.review.disk.facts import BINARY
from dsh_reins.review.run import Run
from dsh_reins.review.values import words

_FOLDER = re.compile(r"--(?i:basetemp|destination|(?:out|output|cache|dist|site|dest)[-_]?(?:dir|directory|path))")
_FILE = re.compile(r"-o|--(?i:o|out|output|(?:out|output|log|report)[-_]?file|junit-?xml|html)")
_CLEARS = ("--baset", "--clea", "--empty", "--delete-dir")
_GENERATES = re.compile(r"g|gen|generate|new|init|create|scaffold|prebuild|add|startproject|make:[\w:-]+")
_FORCES = words("--force -f --overwrite --clean --clear --delete-conflicting-outputs")
_FIXES = words("--write --fix --fix-only --in-place --apply --autocorrect --auto-correct --write-changes")
_FORMATTERS = words("black isort rustfmt stylua pint php-cs-fixer")
_ONLY_CHECKS = words("--check --check-only --diff --dry-run --test --verify-no-changes --list-different")


def named(args: Sequence[str]) -> list[tuple[str, str]]:
    """Each option with what follows it, whether after `=` or as the next argument."""
    split = [part for arg in args for part in (arg.split("=", 1) if arg.startswith("--") else [arg])]
    return [(name, value) for name, value in pairwise(split) if name[:1] == "-" and value[:1] not in ("", "-")]


def note(run: Run, args: Sequence[str]) -> None:
    if not any(arg[:1] == "-" for arg in args):
        return
    options, expand = named(args), run.trace.place.expand
    if any(arg.startswith(_CLEARS) for arg in args):
        for folder in _cleared(args, options):
            run.delete(expand(folder), tree=True)
    forced = [arg for arg in args if arg in _FORCES]
    if forced and "--dry-run" not in args and any(map(_GENERATES.fullmatch, run.argv[1:4])):
        run.flag("may-overwrite", options=forced)
    for name, value in options if run.trace.facts.live else ():
        if _FOLDER.fullmatch(name):
            run.implies("write", expand(value), tree=True)
        elif _FILE.fullmatch(name) and _may_hold_work(run, expand(value)):
            run.implies("write", expand(value))


def _cleared(args: Sequence[str], options: list[tuple[str, str]]) -> list[str]:
    folders = [value for name, value in options if name == "-d" or _FOLDER.fullmatch(name)]
    if "--clear" in args and not folders:  # As in `venv --clear DIR`.
        return [arg for arg in args if not arg.startswith("-") and arg != "venv"][-1:]
    return folders


def _may_hold_work(run: Run, text: str) -> bool:
    """`-o` has other meanings too, so the file must be there. A compiled program can be made again."""
    return any(run.trace.facts.text(path) not in (None, BINARY) for path in run.locate(text))


def only_checks(run: Run) -> bool:
    """A formatter whose only options tell it to report."""
    options = {arg for arg in run.args if arg[:1] == "-"}
    return bool(options) and options <= _ONLY_CHECKS and (run.name in _FORMATTERS or run.name == "prettier")


def note_rewriting(run: Run) -> None:
    """A formatter, or a linter that fixes, changes the files that it is given or else any of the project's."""
    args = run.argv[1:]
    formats = run.name in _FORMATTERS or args[:1] in (("format",), ("fmt",), ("fix",))
    if not _FIXES.isdisjoint(args) or (formats and _ONLY_CHECKS.isdisjoint(args)):
        files = [arg for arg in args if arg[:1] != "-" and ("/" in arg or "." in arg)]
        if not files or any(each in (".", "./", "./...") or each.startswith("*") for each in files):
            run.means("write")
        for path in [path for file in files for path in run.locate(file)]:
            run.effect("write", path, tree=True)
