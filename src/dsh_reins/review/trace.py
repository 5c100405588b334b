"""The record of all that one call would do. The readers and the program table fill it in; policy reads it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal, TypeVar

from msgspec import Struct

from dsh_reins.effects import Effect, Kind
from dsh_reins.needs import Needs
from dsh_reins.review import paths
from dsh_reins.review.disk.facts import Facts
from dsh_reins.review.place import Place
from dsh_reins.review.reasons import Reason
from dsh_reins.review.values import UNKNOWN, TooLarge, shown

if TYPE_CHECKING:
    from dsh_reins.review.run import Run

MAX_COMMANDS = 4000
MAX_NESTING = 12

_T = TypeVar("_T")
Argv = tuple[str, ...]
AccessMode = Literal["", "names", "move", "discard", "clean", "replace", "rewrite", "permissions", "mention"]
"""`names`: only names and sizes are seen. `move`: the content lives on in the workspace. `discard`: git puts the last
commit back. `clean`: git removes what it neither tracks nor ignores. `replace`: a copy or a program's output takes the
place of all that was there. `rewrite`: text that the agent spells out does. `permissions`: an owner or mode changes.
`mention`: handed to a program whose use of it we do not know."""


class Code(Struct, frozen=True):
    """Code that the call would run, and that reaches for processes, the network, secrets or deletion."""

    digest: str
    origin: str
    """Its file, or the program that is handed it."""
    text: str


class Source(Struct, frozen=True):
    """The script that a command was found in."""

    path: str = ""
    callers: tuple[Argv, ...] = ()
    code: Code | None = None


class Access(Struct, frozen=True):
    kind: Kind
    path: str
    """With links followed."""
    named: str
    """As the command spells it."""
    if_empty: str
    """The path if every unknown part were empty; empty when it has no such part, or nothing would be left."""
    tree: bool
    mode: AccessMode
    argv: Argv
    source: Source
    implied: bool = False
    """A side effect of project code, such as a build's output. If it would lose work, that is `may-overwrite`."""

    @property
    def destroys(self) -> bool:
        return self.kind == "delete" or self.mode in ("replace", "rewrite")


class Concern(Struct, frozen=True):
    rule: Reason
    subject: str
    argv: Argv
    source: Source
    options: tuple[str, ...] = ()
    """The options that raised it, such as `--amend`. A rule for the command without them does not answer it."""
    cwd: str = ""


Reader = Callable[["Run", str], str]
"""Reads text in one shell's language, as run by that process, and gives what it prints."""


class Catalog(Struct, frozen=True):
    """What can be read. One program starts another through this, so a handler never imports the table that holds it."""

    launch: Callable[["Run"], str]
    """Notes all that a run would do, and gives what it would print."""
    has_row: Callable[[str], bool]
    packages: frozenset[str]
    """The tools that may be fetched by name."""
    readers: Mapping[str, Reader]


class Trace:
    def __init__(self, place: Place, facts: Facts, confined: bool, catalog: Catalog) -> None:
        self.place, self.facts, self.confined = place, facts, confined
        self.catalog, self.launch, self.readers = catalog, catalog.launch, catalog.readers
        self.effects: list[Effect] = []
        self.accesses: list[Access] = []
        self.concerns: list[Concern] = []
        self.questions: list[tuple[Source, dict[str, str], Callable[[], None]]] = []
        """What reading left for the look at the disk, with the links made by then. See `disk/questions.py`."""
        self.needs = Needs()
        self.understood: set[Argv] = set()
        """The commands whose rows have accounted for each of their arguments."""
        self.commands: list[Argv] = []
        """Every command, wrappers too, for the user's rules."""
        self.links: dict[str, str] = {}
        self.new_contents: dict[str, str] = {}
        """What this very call puts in each file before it may run it."""
        self.moved_to: list[str] = []
        self.moved_from: dict[str, str] = {}
        """For each path that something was moved onto, what that was."""
        self.just_read: set[str] = set()
        """The files read since the last write, whose content may be on its way into the next."""
        self.copied_out: set[str] = set()
        """The files that were read before another was written, as for a backup, or an edit by way of a new file."""
        self.staged: set[str] = set()
        """The changed files that this call hands to git's index."""
        self.tasks_read: set[tuple[str, str]] = set()
        """Each file and task, or code and folder, whose commands are noted already."""
        self.ran: set[str] = set()
        """The files whose code has been judged."""
        self.used_before_set: set[str] = set()
        """The variables that were looked up before the command had set them."""
        self.branching = 0
        """Above zero inside a part of the command that may not run."""
        self.steers_session = False
        """It changes only DSH's own record of the session, such as its to-do list or its subagents."""
        self.is_trial = False
        """It holds what an unknown program's arguments would do, if they were a command."""
        self.source = Source()
        self.work = 0
        self._nesting = 0

    def spend(self) -> None:
        self.work += 1
        if self.work > MAX_COMMANDS:
            raise TooLarge

    def statement(self, walk: Callable[[], _T], held: Iterable[str] = ()) -> _T:
        """What earlier ones read reaches its files only if a variable `held` it, but may be in their group's output."""
        earlier, self.just_read = self.just_read, set(held)
        result = walk()
        earlier |= self.just_read
        self.just_read = earlier
        return result

    @contextmanager
    def nested(self, source: Source | None = None) -> Iterator[None]:
        if self._nesting >= MAX_NESTING:
            raise TooLarge
        outer, self.source = self.source, source or self.source
        self._nesting += 1
        try:
            yield
        finally:
            self._nesting -= 1
            self.source = outer

    def flag(self, rule: Reason, subject: str, argv: Argv = (), options: tuple[str, ...] = (), cwd: str = "") -> None:
        self.concerns.append(Concern(rule, subject, argv, self.source, options, cwd))
        if rule in ("not-understood", "unknown-program"):
            self.effects.append(Effect("unknown", shown(subject), argv=argv))

    def follow(self, path: str, *, last: bool = True) -> str:
        """Where a joined path leads, through links on disk and links made earlier in this call."""
        if UNKNOWN in path:
            return path
        if not last and paths.name(path) not in ("", ".", "..") and not path.endswith("/"):
            return f"{self.follow(paths.parent(path)).rstrip('/')}/{paths.name(path)}"
        if self.links:
            done = paths.root(path)
            for name in path[len(done) :].split("/"):
                done = self.facts.real(f"{done.rstrip('/')}/{name}")
                done = next((to for link, to in self.links.items() if _same(done, link)), done)
                if UNKNOWN in done:
                    break
            return done
        return self.facts.real(path)

    def text(self, path: str) -> str | None:
        """What a file will hold when this call reaches it. None when it is missing or there is no disk."""
        if path in self.new_contents:
            return self.new_contents[path]
        return UNKNOWN if self.will_change(path) else self.facts.text(path)

    def will_change(self, path: str) -> bool:
        """Whether this call has written the file by now, or a tree or a pattern that holds it."""
        return any(paths.may_hold(each.partition("/**")[0].lower(), path.lower()) for each in self.new_contents)

    def walks_opened_folder(self) -> bool:
        return any(each.tree and self.place.is_opened(each.path) for each in self.accesses)

    def commits(self) -> bool:
        return any(argv[:2] == ("git", "commit") for argv in self.commands)

    def writes_where_it_runs(self, argv: Argv) -> bool:
        return argv[:1] == ("git",) or any("install" in each.actions for each in self.effects if each.argv == argv)

    def is_fresh(self, path: str) -> bool:
        return self.will_change(path) or self.facts.is_fresh(path)


def _same(pattern: str, link: str) -> bool:
    return pattern.count("/") == link.count("/") and paths.may_hold(pattern.lower(), link.lower())
