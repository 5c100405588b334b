"""`find`: the folders that it walks, and what its expression does to the files that it picks."""

import re

from dsh_reins.review import paths
from dsh_reins.review.programs import windows
from dsh_reins.review.programs.searches import for_each, listing
from dsh_reins.review.run import Run
from dsh_reins.review.values import LOOSE, OPAQUE, UNKNOWN, words

_VALUED = words(
    "-name -iname -path -ipath -wholename -iwholename -regex -iregex -regextype -lname -ilname -type -xtype -size -perm"
    " -user -group -uid -gid -mtime -atime -ctime -mmin -amin -cmin -newer -anewer -cnewer -newermt -newerct -newerat"
    " -maxdepth -mindepth -links -inum -samefile -fstype -printf -used"
)
_FLAGS = words(
    "( ) ! , -not -a -and -o -or -print -print0 -prune -quit -empty -readable -writable -executable -depth -xdev -mount"
    " -ls -true -false -nouser -nogroup -noleaf -daystart -follow"
)


def find(run: Run) -> str | None:
    args = list(run.args)
    if run.trace.place.windows and _is_windows_find(args):
        windows.findstr(run)
        return None
    while args and re.fullmatch(r"-[HLPEXxds]|-O\d|--", args[0]):
        args.pop(0)
    count = next((at for at, arg in enumerate(args) if arg.startswith("-") or arg in ("(", "!")), len(args))
    expression = _Expression(run, args[:count] or ["."], args[count:])
    for root in expression.roots:
        if expression.below == "/*":
            run.look(root)
        else:
            run.search(root, content=False)
    expression.read()
    run.understood()
    if "-L" not in run.args and "-follow" not in args:
        return listing(expression.found()) if expression.prints_paths else None
    if not expression.prints_paths or "-delete" in args:
        run.flag("not-understood")  # It acts through links that we have not seen.
    return None


def _is_windows_find(args: list[str]) -> bool:
    return len(args) > 1 and bool(re.fullmatch(r"(?i)/[cinv]", args[0])) and not any(arg[:1] == "-" for arg in args)


class _Expression:
    def __init__(self, run: Run, roots: list[str], terms: list[str]) -> None:
        self._run, self.roots, self._terms = run, roots, terms
        depths = [terms[at + 1] for at, term in enumerate(terms[:-1]) if term == "-maxdepth"]
        self.below = "/*" if depths and set(depths) <= {"0", "1"} else "/**/*"
        self.prints_paths = True
        self._names: list[str] = []
        self._negated = False

    def found(self) -> list[str]:
        """Patterns for the files that the tests so far may pick."""
        tails = [self.below[:-1] + name for name in self._names]
        # A name test narrows what an action gets only when nothing in the expression can get round it.
        if not tails or any(term in ("-o", "-or", ",") for term in self._terms):
            tails.append(self.below)
        # An empty starting point is an error, not the root.
        return [(root.rstrip("/") if root.strip(LOOSE) else OPAQUE) + tail for root in self.roots for tail in tails]

    def read(self) -> None:
        run, terms, at = self._run, self._terms, 0
        while at < len(terms):
            term = terms[at]
            at += 1
            if term in ("-exec", "-execdir", "-ok", "-okdir"):
                at = self._execute(at, in_folder=term.endswith("dir"))
            elif term == "-delete":
                for pattern in self.found():
                    run.delete(pattern)
            elif term in _VALUED and at < len(terms) and LOOSE not in terms[at]:
                self._test(term, terms[at])
                at += 1
            elif term not in _FLAGS:
                run.flag("not-understood")
                if term.startswith(("-fprint", "-fls")) and at < len(terms):
                    run.write(terms[at])
            self._negated |= term in ("!", "-not")
            self.prints_paths &= term not in ("-ls", "-printf")

    def _test(self, term: str, value: str) -> None:
        if term in ("-name", "-iname") and not self._negated:
            self._names.append("*" if UNKNOWN in value else value)
        elif term in ("-path", "-ipath", "-wholename") and not self._negated and "-prune" not in self._terms:
            self._names.append(paths.name(value) or "*")
        elif term in ("-regex", "-iregex"):
            self._names += ("*", OPAQUE)

    def _execute(self, start: int, *, in_folder: bool) -> int:
        """Follow the command that begins at `start`, and give the place after it."""
        terms = self._terms
        ends = (at for at in range(start, len(terms)) if terms[at] == ";" or terms[at - 1 : at + 1] == ["{}", "+"])
        end = next(ends, len(terms))
        if in_folder:
            for root in self.roots:
                self._run.within(f"{root}/**").spawn([word.replace("{}", "*") for word in terms[start:end]])
        for_each(self._run, terms[start:end], self.found())
        self.prints_paths = False
        return end + 1
