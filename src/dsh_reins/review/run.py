"""One program about to run, as a handler sees it. Its methods write what it does into the trace."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Concatenate, Literal, ParamSpec

from msgspec.structs import replace

from dsh_reins.effects import Action, Effect, Kind
from dsh_reins.needs import Credential, Needs
from dsh_reins.review import paths
from dsh_reins.review.reasons import Reason
from dsh_reins.review.trace import Access, AccessMode, Argv, Trace
from dsh_reins.review.values import MAYBE, UNKNOWN, TooLarge, shown
from dsh_reins.review.wildcards import has_wildcard

MAX_ARGUMENTS = 2000
MAX_PATHS = 20_000
MAX_PATH = 4096
_STREAMS = frozenset(("/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2"))

_P = ParamSpec("_P")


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
