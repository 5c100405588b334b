"""The record of all that one call would do. The readers and the program table fill it in; policy reads it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Concatenate, Literal, ParamSpec, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from dsh_reins.effects import Action, Effect, Kind
from dsh_reins.needs import Credential, Needs
from dsh_reins.review import paths
from dsh_reins.review.disk.facts import Facts
from dsh_reins.review.place import Place
from dsh_reins.review.reasons import Reason
from dsh_reins.review.values import MAYBE, UNKNOWN, TooLarge, has_wildcard, shown

MAX_COMMANDS = 4000
MAX_NESTING = 12
MAX_ARGUMENTS = 2000
MAX_PATHS = 20_000
MAX_PATH = 4096
_STREAMS = frozenset(("/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2"))

_P = ParamSpec("_P")
_T = TypeVar("_T")
Argv = tuple[str, ...]
AccessMode = Literal["", "names", "move", "discard", "replace", "rewrite", "permissions", "mention"]
"""`names`: only names and sizes are seen. `move`: the content lives on in the workspace. `discard`: git puts the last
commit back. `replace`: a copy or a program's output takes the place of all that was there. `rewrite`: text that the
agent spells out does. `permissions`: an owner or mode changes. `mention`: handed to a program whose use of it we do
not know."""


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

    def is_fresh(self, path: str) -> bool:
        return self.will_change(path) or self.facts.is_fresh(path)


def _same(pattern: str, link: str) -> bool:
    return pattern.count("/") == link.count("/") and paths.may_hold(pattern.lower(), link.lower())


class Run:
    """One program about to run, and the ways to say what it does. A path counts from every folder it may run in."""

    __slots__ = ("args", "argv", "cwds", "env", "program", "stdin", "trace")

    def __init__(
        self,
        trace: Trace,
        cwds: tuple[str, ...],
        words: Sequence[str] = ("",),
        stdin: str | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self.trace, self.cwds, self.stdin, self.env = trace, cwds, stdin, env or {}
        if len(words) > MAX_ARGUMENTS:
            raise TooLarge
        self.program = words[0]
        self.args = tuple(words[1:])
        self.argv: Argv = ()

    @property
    def name(self) -> str:
        return self.argv[0]

    def flag(self, rule: Reason, subject: str = "", *, options: Iterable[str] = ()) -> None:
        self.trace.flag(rule, subject or " ".join(self.argv[:4]), self.argv, tuple(options), self.cwds[0])

    def effect(
        self, kind: Kind, target: str, by: Literal["", "pid", "name", "pattern", "port"] = "", *, tree: bool = False
    ) -> None:
        self.trace.effects.append(Effect(kind, shown(target), tree, self.argv, by))

    def means(self, *actions: Action) -> None:
        """Say what this run amounts to, for the user's standing rules."""
        effects = self.trace.effects
        for index in reversed(range(len(effects)) if actions else ()):
            if effects[index].kind == "run" and effects[index].argv == self.argv:
                effects[index] = replace(effects[index], actions=effects[index].actions.union(actions))
                return

    def understood(self) -> None:
        """Say that every argument is accounted for. A run that says neither this nor a concern goes to review."""
        self.trace.understood.add(self.argv)

    def needs(
        self, *credentials: Credential, hosts: Iterable[str] = (), git_remotes: bool = False, git_settings: bool = False
    ) -> None:
        """Say what this run cannot do without, beyond the tight sandbox."""
        if credentials or hosts or git_remotes or git_settings:
            self.trace.needs |= Needs(
                frozenset(credentials), frozenset(map(str.lower, hosts)), git_remotes, git_settings
            )

    def ask(self, question: Callable[Concatenate["Run", _P], None], *args: _P.args, **kwargs: _P.kwargs) -> None:
        """Put off a question for git, or a scan of a folder, until the whole call has been read."""
        self.trace.questions.append(
            (self.trace.source, dict(self.trace.links), partial(question, self, *args, **kwargs))
        )

    def locate(self, text: str, *, last: bool = True) -> list[str]:
        windows, text = self.trace.place.windows, text if len(text) <= MAX_PATH else UNKNOWN
        return [self.trace.follow(paths.join(cwd, text, windows), last=last) for cwd in self.cwds]

    def access(self, kind: Kind, text: str, tree: bool = False, mode: AccessMode = "") -> list[str]:
        trace, found = self.trace, []
        windows = trace.place.windows
        if text in _STREAMS or (windows and text.lower() == "nul"):
            return []
        if len(trace.accesses) > MAX_PATHS or (len(text) > MAX_PATH and mode != "mention"):
            raise TooLarge
        for cwd in self.cwds if len(text) <= MAX_PATH else ():
            joined = paths.join(cwd, text, windows)
            # Removing a link leaves its target alone.
            path = trace.follow(joined, last=kind != "delete")
            named = paths.collapse(joined) if trace.facts.live or trace.links else path
            deep = tree or "**" in path
            if_empty = ""
            if UNKNOWN in text and (rest := text.replace(UNKNOWN, "").replace(MAYBE, "")):
                if_empty = trace.follow(paths.join(cwd, rest, windows))
            trace.accesses.append(Access(kind, path, named, if_empty, deep, mode, self.argv, trace.source))
            if mode != "mention":
                trace.effects.append(Effect(kind, shown(path), deep, self.argv))
            if trace.facts.live and (mode != "names" or tree) and has_wildcard(path) and UNKNOWN not in path:
                self._access_matches(trace.accesses[-1], through_links=kind != "delete" or joined.endswith("/"))
            found.append(path)
        return found

    def _access_matches(self, pattern: Access, *, through_links: bool) -> None:
        trace = self.trace
        for match in trace.facts.matches(pattern.path):
            real = trace.follow(match, last=through_links)
            if real != match or pattern.kind != "delete":
                trace.accesses.append(replace(pattern, path=real, named=match, if_empty=""))

    def implies(self, kind: Literal["write", "delete"], text: str, *, tree: bool = False) -> None:
        """Note that project code replaces or deletes a path. Elsewhere than in the workspace, it is only a guess."""
        trace = self.trace
        if all(trace.place.zone(path) == "workspace" and UNKNOWN not in path for path in self.locate(text)):
            before = len(trace.accesses)
            self.access(kind, text, tree, "replace" if kind == "write" else "")
            trace.accesses[before:] = [replace(each, implied=True) for each in trace.accesses[before:]]

    def read(self, text: str) -> None:
        if text != "-":
            self.trace.just_read.update(self.access("read", text))

    def look(self, text: str) -> None:
        self.access("read", text, mode="names")

    def search(self, text: str, *, content: bool) -> None:
        self.access("search", text, True, "" if content else "names")

    def overwrite(self, text: str, content: str = UNKNOWN) -> None:
        """A write after which nothing is left of what the file held."""
        trace = self.trace
        is_copied_out = bool(trace.copied_out) and trace.copied_out.issuperset(self.locate(text))
        is_text = shown(content) == content and (bool(content.strip()) or bool(has_wildcard(text)))
        self.write(text, content, mode="" if is_copied_out else "rewrite" if is_text else "replace")

    def output(self, text: str, content: str = UNKNOWN, *, append: bool) -> None:
        if append:
            self.write(text, content, append=True)
        else:
            self.overwrite(text, content)

    def write(
        self,
        text: str,
        content: str | None = UNKNOWN,
        *,
        tree: bool = False,
        append: bool = False,
        mode: AccessMode = "",
    ) -> None:
        """`content` is None when the bytes stay as they are, as for `mkdir` and `touch`."""
        trace = self.trace
        for path in self.access("write", text, tree, mode):
            if content is None:
                continue
            trace.copied_out |= trace.just_read - {path}
            trace.just_read.clear()
            if path in trace.ran:  # A loop or a background job could run it again.
                self.flag("unseen-code", path)
            if append:
                trace.new_contents[path] = UNKNOWN if trace.branching else (trace.text(path) or "") + content
            else:
                # If this write may not happen, what was there before may be what runs.
                doubtful = trace.branching and (path in trace.new_contents or trace.facts.exists(path))
                trace.new_contents[path] = UNKNOWN if doubtful and trace.text(path) != content else content

    def delete(self, text: str, *, tree: bool = False, mode: AccessMode = "") -> None:
        self.access("delete", text, tree, mode)

    def content(self, text: str) -> str:
        """What a file holds, if this call wrote it."""
        if text == "/dev/null":
            return ""
        found = self.locate(text) if self.trace.new_contents else ()
        return self.trace.new_contents.get(found[0], UNKNOWN) if len(found) == 1 else UNKNOWN

    def within(self, folder: str) -> "Run":
        """The same run, from another folder."""
        moved = Run(self.trace, tuple(self.locate(folder)), (self.program, *self.args), self.stdin, self.env)
        moved.argv = self.argv
        return moved

    def spawn(self, words: Sequence[str], env: Mapping[str, str] | None = None) -> str:
        """Have this program start another, and give what that prints."""
        if not words:
            return ""
        with self.trace.nested():
            return self.trace.launch(Run(self.trace, self.cwds, words, self.stdin, {**self.env, **(env or {})}))

    def shell(self, text: str, words: Sequence[str] = ("sh",), language: str = "bash") -> str:
        """Have this program hand text to a shell. `words` become `$0`, `$1` and so on."""
        with self.trace.nested():
            return self.trace.readers[language](Run(self.trace, self.cwds, words, self.stdin, self.env), text)
