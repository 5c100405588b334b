"""What plain Python, JavaScript, Ruby or Perl code would remove, search or start, for the hard guard to see.

It follows paths that are spelled out, or built from the home folder, variables and joins. Where it cannot work one
out it says nothing: such code is contained, or has been sent to review already.
"""

import re
from itertools import islice, product

from dsh_reins.review import environment, paths
from dsh_reins.review.run import Run
from dsh_reins.review.values import UNKNOWN, words
from dsh_reins.review.wildcards import has_wildcard

Values = list[str]
"""Each text that an expression may give, or the items of a list. Empty where we cannot tell."""

_MAX_VALUES = 32
_MAX_DEPTH = 20
_MAX_TOKENS = 400
"""In one call's arguments, or one assignment."""
_MAX_WORK = 200_000
"""Tokens looked at in all of those."""

_REMOVES = words(
    "rmtree remove_tree rm_rf rm_r remove_dir remove_entry rimraf rimrafSync emptyDir emptyDirSync removeSync"
)
_IF_RECURSIVE = words("rm rmSync rmdir rmdirSync remove readdir readdirSync")
_WALKS = words("walk rglob glob iglob globSync")
_STARTS = words(
    "system popen execSync exec run call check_call check_output Popen getoutput spawn spawnSync execFile execFileSync"
    " shell_exec passthru"
)
_WORTH_READING = re.compile(
    r"rm|remove|rimraf|emptyDir|walk|glob|readdir|system|popen|shell_exec|passthru|subprocess|child_process"
)
_QUOTED = r"""'(?>(?:[^'\\\n]++|\\.)*)'?|"(?>(?:[^"\\\n]++|\\.)*)"?"""
_TOKENS = {
    "python": re.compile(
        rf"""#.*|(?i:[rbfu]{{0,2}})(?:(?s:'{{3}}.*?(?:'{{3}}|$)|"{{3}}.*?(?:"{{3}}|$))|{_QUOTED})|\w+|[=!<>]=|\S|\n"""
    ),
    "javascript": re.compile(
        rf"//.*|(?s:/\*.*?(?:\*/|$))|{_QUOTED}|`(?>(?:[^`\\]++|\\[\s\S])*)`?"
        r"|(?<=[(,=:])[ ]?/(?>(?:[^/\\\n]|\\.){1,300})/|[\w$]+|[=!<>]=+|=>|\S|\n"  # A pattern, never a division.
    ),
    "other": re.compile(rf"#.*|{_QUOTED}|[\w$]+|[=!<>]=|\S|\n"),
}
_STRING = re.compile(r"""(?is)([rbfu]{0,2})('{3}|"{3}|['"`])(.*)\2""")
_SAME_PATH = words(
    "str String fspath abspath realpath realpathSync normpath normalize absolute resolve as_posix sorted list"
)
_ENVIRONMENT = words("environ getenv ENV $ENV")
_GLOBS = words("glob iglob globSync")
_JOINS = words("join Path PurePath resolve joinpath")
_ACTS = _REMOVES | _IF_RECURSIVE | _WALKS | _STARTS | {"chdir"}
_MOVES_HOME = re.compile(r"""(?:HOME|USERPROFILE)["'\]} ]{0,3}(?:=(?!=)|:|,\s*\w)""")
_ALIAS = re.compile(r"\b(?:os|glob)\s+as\s+(\w+)")
_LISTS_FOLDERS = re.compile(r"\bfrom\s+(?:os|glob)\s+import\b|readdir|opendir|scandir|listdir|iterdir|std/fs|@std/fs")
_ESCAPED = re.compile(r"""\\([\\'"`])""")
_IN_TEMPLATE = re.compile(r"\$\{([^{}]*)\}")
_IN_FORMAT = re.compile(r"\{([^{}]*)\}")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def read(run: Run, text: str, language: str) -> None:
    marker = (text, " ".join(run.cwds))  # A script may start itself.
    if language in _TOKENS and _WORTH_READING.search(text) and marker not in run.trace.tasks_read:
        run.trace.tasks_read.add(marker)
        run.trace.branching += 1
        Snippet(run, language, text).follow(tokens_of(text, language))
        run.trace.branching -= 1


def tokens_of(text: str, language: str) -> list[str]:
    return [token for token in _TOKENS[language].findall(text) if not token.startswith(("#", "//", "/*"))]


def _split(tokens: list[str], start: int, separators: tuple[str, ...]) -> tuple[list[list[str]], int]:
    """The parts between separators, up to a closing bracket or a statement's end, and the place of that."""
    parts: list[list[str]] = [[]]
    depth, is_enclosed = 0, 0 < start <= len(tokens) and tokens[start - 1] in _CLOSERS
    for at, token in enumerate(tokens[start : start + _MAX_TOKENS], start):
        depth += (token in _CLOSERS) - (token in (")", "]", "}"))
        if depth < 0 or (not depth and not is_enclosed and token in (";", "\n", ":", ",")):
            return parts, at
        if not depth and token in separators:
            parts.append([])
        elif token != "\n":
            parts[-1].append(token)
    return (parts if len(tokens) <= start + _MAX_TOKENS else [[]]), len(tokens)


def _is_rebound(before: str, after: str) -> bool:
    """Whether a name gets a value that we do not follow: by `with`, `+=`, a loop, unpacking, or as a parameter."""
    if before in (";", "\n") and after.startswith((", ", ": ")):
        return True
    return before in ("as", "lambda", "for") or after.startswith(("in ", "=>", ") =>", "+ =", "/ ="))


def _combined(parts: list[Values], *, as_path: bool) -> Values:
    found = []
    for pieces in islice(product(*parts), _MAX_VALUES):
        roots = [index for index, piece in enumerate(pieces) if as_path and paths.is_absolute(piece)]
        found.append(("/" if as_path else "").join(pieces[max(roots, default=0) :]))
    return [each for each in found if len(each) < 4096]


class Snippet:
    def __init__(self, run: Run, language: str, text: str) -> None:
        self._run, self._language = run, language
        self._has_processes = "subprocess" in text or "child_process" in text
        self._disk_modules = {"os", "glob", "fs", *_ALIAS.findall(text)}
        self._lists_folders = bool(_LISTS_FOLDERS.search(text))
        self._knows_home = "HOME" not in run.env and not _MOVES_HOME.search(text)
        self._variables: dict[str, Values] = {}
        self._work = 0

    def follow(self, tokens: list[str]) -> None:
        """In the order of the text, as if every line ran."""
        depth = 0
        for at, token in enumerate(tokens):
            if self._work > _MAX_WORK:
                return
            before, after = tokens[at - 1] if at else ";", tokens[at + 1] if at + 1 < len(tokens) else ";"
            depth += (token == "(") - (token == ")")
            is_declared = before in ("for", "const", "let", "var")
            if after in ("=", "in", "of") if is_declared else after == "=" and before != "." and not depth:
                self._variables[token] = self._value(self._split(tokens, at + 2, ())[0][0])
            elif token in self._variables and _is_rebound(before, " ".join(tokens[at + 1 : at + 3])):
                del self._variables[token]
            elif after == "(":
                self._note_call(tokens, at)

    def _split(self, tokens: list[str], start: int, separators: tuple[str, ...]) -> tuple[list[list[str]], int]:
        parts, end = _split(tokens, start, separators)
        self._work += min(end - start, _MAX_TOKENS) + 1
        return parts, end

    def _arguments(self, tokens: list[str], at: int) -> list[list[str]]:
        """Those of the call at `at`. In `[remove(p) for p in paths]`, a variable gets its values after its use."""
        arguments, end = self._split(tokens, at + 2, (",",))
        match tokens[end + 1 : end + 4]:
            case ["for", name, "in"]:
                self._variables[name] = self._value(self._split(tokens, end + 4, ())[0][0])
        return arguments

    def _note_call(self, tokens: list[str], at: int) -> None:
        name, owner = tokens[at], tokens[at - 2] if at > 1 and tokens[at - 1] == "." else ""
        is_defined = at > 0 and tokens[at - 1] in ("def", "function")
        if not (is_defined or name in _ACTS):
            return
        arguments = self._arguments(tokens, at)
        if is_defined:
            for parameter in filter(None, arguments):
                self._variables.pop(parameter[0], None)
            return
        first = self._value(arguments[0][2:] if arguments[0][1:2] == ["="] else arguments[0])
        self._note_action(name, owner, first, arguments, receiver(tokens, at))

    def _note_action(
        self, name: str, owner: str, first: Values, arguments: list[list[str]], receiver: list[str]
    ) -> None:
        run, options = self._run, [token for argument in arguments[1:] for token in argument]
        if name == "chdir":
            self._run = run.within(first[0] if len(first) == 1 else UNKNOWN)
        elif name in _STARTS:
            is_method = name in ("run", "call") and owner not in ("subprocess", "sp", "")
            if name in ("system", "popen", "shell_exec", "passthru") or (self._has_processes and not is_method):
                self._note_start(first, arguments, options)
        elif name in _WALKS:
            owners = self._value(receiver)
            for folder in self._walked(name, first, owners) if owners or self._walks_a_disk(name, owner) else ():
                run.search(folder, content=False)
        elif name in _REMOVES or "recursive : true" in " ".join(options):
            for path in first:
                run.search(path, content=False) if name.startswith("read") else run.delete(path, tree=True)

    def _walks_a_disk(self, name: str, owner: str) -> bool:
        """A syntax tree, an HDF5 file and a bucket have a `walk` too."""
        if name != "walk" and self._language != "python":
            return True
        return owner in self._disk_modules if owner else self._lists_folders

    def _walked(self, name: str, first: Values, owners: Values) -> Values:
        if name in ("walk", "rglob"):
            return owners or (first if name == "walk" else [])
        patterns = _combined([owners, first], as_path=True) if owners else first
        return [paths.fixed_part(each) for each in patterns if "**" in each and paths.is_absolute(each)]

    def _note_start(self, first: Values, arguments: list[list[str]], options: list[str]) -> None:
        run = self._run
        if "cwd" in options:
            folders = self._value(self._split(options, options.index("cwd") + 2, ())[0][0])
            run = run.within(folders[0] if len(folders) == 1 else UNKNOWN)
        if "env" in options:
            return  # We do not know what its variables would be.
        rest = arguments[1] if arguments[1:] and arguments[1][:1] == ["["] else []
        if listed := rest or (arguments[0] if arguments[0][:1] == ["["] else []):
            given = [*([first] if rest else []), *map(self._value, filter(None, self._split(listed, 1, (",",))[0]))]
            run.spawn([each[0] if len(each) == 1 else UNKNOWN for each in given])
        elif self._variables.get("".join(arguments[0])) and len(first) > 1 and "shell" not in options:
            run.spawn(first)
        else:
            for command in first:
                run.shell(command, language="cmd" if run.trace.place.windows else "bash")

    def _value(self, tokens: list[str], depth: int = 0) -> Values:
        if not tokens or depth > _MAX_DEPTH:
            return []
        for operator in ("+", "/"):
            parts, end = self._split(tokens, 0, (operator,))
            if end == len(tokens) and len(parts) > 1:
                return _combined([self._value(part, depth + 1) for part in parts], as_path=operator == "/")
        values, at = self._variables.get(tokens[0]) or self._string(tokens[0], depth), 1
        if tokens[0] in "([":
            items, at = self._split(tokens, 1, (",",))
            values, at = [each for item in items for each in self._value(item, depth + 1)][:_MAX_VALUES], at + 1
        return self._chained(values, tokens, at, depth)

    def _chained(self, values: Values, tokens: list[str], at: int, depth: int) -> Values:
        """What the properties, calls and indexes from `at` on make of `values`."""
        name, owner = tokens[0], ""
        while at < len(tokens):
            if tokens[at] == "." and at + 1 < len(tokens):
                name, owner, at = tokens[at + 1], name, at + 2
                if tokens[at : at + 1] != ["("]:
                    values = self._member(values, owner, name, None)
            elif tokens[at] in _CLOSERS:
                parts, at = self._split(tokens, at + 1, (",",))
                given = [self._value(part, depth + 1) for part in parts if part]
                values, at = self._member(values, owner, name, given), at + 1
            else:
                return []
        return values

    def _member(self, values: Values, owner: str, name: str, arguments: list[Values] | None) -> Values:
        """What an index, a call or, with no arguments, a property gives. `values` are those of what it belongs to."""
        given = arguments or []
        subject = values or (given[0] if given else [])
        if (found := self._from_environment(subject, owner, name, arguments)) is not None:
            return found if self._knows_home else []
        if name in ("cwd", "getcwd", "pwd") and arguments == []:
            return [cwd for cwd in self._run.cwds if UNKNOWN not in cwd]
        if name in ("parent", "dirname"):
            return [f"{each}/.." for each in subject if paths.is_absolute(each)]
        if name == "iterdir":
            return [f"{each}/*" for each in values]
        if given and (name in _GLOBS or name in _JOINS) and (joined := self._joined(values, name, given)) is not None:
            return joined
        return subject if name in _SAME_PATH else []

    def _from_environment(
        self, subject: Values, owner: str, name: str, arguments: list[Values] | None
    ) -> Values | None:
        """None unless it asks for the home folder or a variable."""
        trace = self._run.trace
        if name in ("home", "homedir") and (arguments == [] or owner == "Dir"):
            return [trace.place.home]
        if name in ("expanduser", "expand_path"):
            return list(map(trace.place.expand, subject))
        if arguments and (name in _ENVIRONMENT or owner == "environ" or (owner, name) == ("process", "env")):
            variables = arguments[0]
        elif owner == "env" and arguments is None:
            variables = [name]
        else:
            return None
        return [value for each in variables if UNKNOWN not in (value := environment.inherited(trace, each))]

    def _joined(self, values: Values, name: str, given: list[Values]) -> Values | None:
        if name in _GLOBS:
            return _combined([values, given[0]], as_path=True) if values else list(filter(has_wildcard, given[0]))
        if name == "join" and self._language == "javascript":  # Unlike Python's, it does not start again at a root.
            parts = [each for part in given for each in (["/"], part)][1:]
            return _combined(parts, as_path=False) if len(given) > 1 else []  # With one argument it joins an array.
        if (name == "joinpath") == bool(values):
            return _combined([values, *given] if values else given, as_path=True)
        return None

    def _string(self, token: str, depth: int) -> Values:
        if not (found := _STRING.fullmatch(token)):
            return []
        prefix, quote, text = found[1].lower(), found[2], found[3]
        text = text if "r" in prefix else _ESCAPED.sub(r"\1", text)
        if quote != "`" and "f" not in prefix:
            return [] if self._language == "other" and quote == '"' and ("#{" in text or "$" in text) else [text]
        pieces = (_IN_TEMPLATE if quote == "`" else _IN_FORMAT).split(text)
        tokens = _TOKENS[self._language].findall
        parts = [self._value(tokens(each), depth + 1) if index % 2 else [each] for index, each in enumerate(pieces)]
        return _combined(parts, as_path=False)


def receiver(tokens: list[str], at: int) -> list[str]:
    """What comes before the dot of the method at `at`, such as `Path.home()`."""
    start, depth = at - 1, 0
    if start < 1 or tokens[start] != ".":
        return []
    while start > max(at - _MAX_TOKENS, 0):
        token = tokens[start - 1]
        if not depth and not (
            token in (".", ")") or (token.isidentifier() and tokens[start] in ".(" and token != "in")
        ):
            break
        depth, start = depth + (token == ")") - (token == "("), start - 1
    return tokens[start : at - 1]
