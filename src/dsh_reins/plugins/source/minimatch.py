"""The patterns of `files` and `.npmignore`, read as npm's minimatch reads them. They are not git's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

_Part = re.Pattern[str] | None
"""One name of a path. None is `**`."""
_TOKEN = re.compile(r"(?P<kind>[@?+*!])\((?P<options>(?:[^()]|\([^()]*\))*)\)|\[(?:\[:\w+:]|[^]])+]|\\.|.", re.DOTALL)
_BRACES = re.compile(r"\{(?:(?P<options>[^{}]*,[^{}]*)|(?P<first>\d{1,3})\.\.(?P<last>\d{1,3}))\}")
_WILDCARDS = {"*": ".*", "?": "."}
_CLASSES = {"digit": "0-9", "alpha": "a-z", "lower": "a-z", "upper": "a-z", "alnum": "a-z0-9", "space": r"\s"}


class Rule(NamedTuple):
    is_negated: bool
    options: list[list[_Part]]
    """One for each choice in braces."""
    is_bare: bool
    """It is one name, with or without a slash after it."""

    def matches(self, path: str, *, partly: bool = False) -> bool:
        """With `partly`, it is enough that something inside the path could match."""
        names, last = path.split("/"), [path.rstrip("/").rpartition("/")[2]]
        return any(
            _matches(parts, each, partly)
            for parts in self.options
            for each in ((last,) if len(parts) == 1 else (names, ["", *names]))
        )


def rules_of(lines: Iterable[str]) -> list[Rule]:
    """A line that is no rule is passed over."""
    rules = []
    for line in (each for each in map(str.strip, lines) if each and not each.startswith("#")):
        pattern = line.lstrip("!")
        options = [re.split("/+", each) for each in _expand_braces(pattern)]
        is_bare = any(len(names) <= (1 if names[-1] else 2) for names in options)
        with suppress(re.error):
            parts = [[*map(_part, names)] for names in options]
            rules.append(Rule((len(line) - len(pattern)) % 2 == 1, parts, is_bare))
    return rules


def _matches(parts: Sequence[_Part], names: Sequence[str], partly: bool) -> bool:
    for at, (part, name) in enumerate(zip(parts, names, strict=False)):
        if part is None:
            rest = parts[at + 1 :]
            return partly or not rest or any(_matches(rest, names[start:], partly) for start in range(at, len(names)))
        if not part.fullmatch(name):
            return False
    return partly if len(names) < len(parts) else names[len(parts) :] in ([], [""])


def _part(name: str) -> _Part:
    if name == "**":
        return None
    return re.compile(".+" if name == "*" else _regex(name), re.IGNORECASE | re.DOTALL)


def _regex(glob: str) -> str:
    return "".join(map(_token_regex, _TOKEN.finditer(glob)))


def _token_regex(token: re.Match[str]) -> str:
    text, kind = token[0], token["kind"]
    if kind:
        options = "|".join(map(_regex, re.split(r"\|(?![^(]*\))", token["options"])))
        if kind == "!":
            return f"(?!(?:{options}){_regex(token.string[token.end() :])}$).*"
        return f"(?:{options}){kind.strip('@')}"
    if text.startswith("[") and text != "[":
        members = re.sub(r"\[:(\w+):]|\[", lambda found: _CLASSES.get(found[1], r"\["), text[1:-1])
        return f"[{re.sub('^!', '^', members)}]"
    return _WILDCARDS.get(text) or re.escape(text[-1])


def _expand_braces(pattern: str) -> Iterator[str]:
    """`*.{js,css}` as two patterns, and `v{1..3}` as three."""
    if not (found := _BRACES.search(pattern)):
        yield pattern
        return
    options = found["options"].split(",") if found["options"] else range(int(found["first"]), int(found["last"]) + 1)
    for option in options:
        yield from _expand_braces(f"{pattern[: found.start()]}{option}{pattern[found.end() :]}")
