"""The files of a folder that `npm pack` would take. The tests compare the two.

Unlike npm, it also leaves out dot files that hold secrets, and always takes the bundle's patch files and an entry
that is written with `./`.
"""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from pathspec import GitIgnoreSpec, PathSpec, RegexPattern

from dsh_reins import secret
from dsh_reins.plugins import layout
from dsh_reins.plugins.layout import MANIFEST, MODULES

_IGNORE_FILES = (".npmignore", ".gitignore")
_NEVER = (".git", ".npmrc", f"/{MODULES}", "/package-lock.json", "/yarn.lock", "/pnpm-lock.yaml", "/bun.lockb")
_BY_DEFAULT = (
    *(*_IGNORE_FILES, ".svn", ".hg", "CVS", ".lock-wscript", ".wafpickle-*", "**/build/config.gypi"),
    *("npm-debug.log", ".*.swp", ".DS_Store", "._*", "*.orig", "archived-packages/"),
)
_ALWAYS = re.compile(r"(readme|copying|licen[sc]e)(\..*[^~$])?", re.IGNORECASE)
_GROUP = re.compile(r"([@?+*]|(?<=.)!)\(([^()/]*)\)")
"""A `!` at the very start negates the rule."""
_GROUP_MARK = "\uf8ff"
_END = "\uf8fe"
"""A rule that ends in it takes a file, but not the files of a folder that it matches."""


class _Ignores(NamedTuple):
    folder: str
    """Where the rules are written: empty, or a path that ends in a slash."""
    rules: "PathSpec[Any]"


def packed(source: Path, manifest: dict[str, Any]) -> set[str]:
    """Paths from `source`, with forward slashes."""
    listed, entries = manifest.get("files"), list(_existing(source, _entries(manifest)))
    if isinstance(listed, list):
        patterns = [str(each) for each in listed]
        wanted = _rules(rule for pattern in patterns for rule in _as_rules(source, pattern))
        found = {*_walk(source, "", [_Ignores("", _rules(_BY_DEFAULT))]), *_existing(source, os.listdir(source))}
        files = {name for name in found if _matches(wanted, name + _END)}
        files |= set(_existing(source, patterns))  # A file that is named outranks every glob, in any order.
        files -= set(_existing(source, (each[1:] for each in patterns if each.startswith("!"))))
    else:
        # Built code is often ignored by git. The folder of an entry is taken in spite of a rule against that folder.
        ignores = [_Ignores("", _rules(_BY_DEFAULT)), *_ignores_in(source, "")]
        files = set(_walk(source, "", ignores))
        for folder in {f"{name.partition('/')[0]}/" for name in entries if "/" in name}:
            spared = [_Ignores("", _sparing(each.rules, folder)) for each in ignores]
            files.update(_walk(source, folder, [*spared, *_ignores_in(source, folder)]))
    files.update(_commands(source, manifest))
    files.update(_existing(source, [MANIFEST, *filter(_ALWAYS.fullmatch, os.listdir(source)), *entries]))
    return {name for name in files if not _matches(_NEVER_RULES, name) and not holds_secrets(name)}


def _walk(source: Path, folder: str, ignores: list[_Ignores]) -> Iterator[str]:
    with os.scandir(source / folder) as entries:
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            name = folder + entry.name + "/" * is_folder
            if _matches(_NEVER_RULES, name):
                continue
            if _is_ignored(name, ignores) and not (is_folder and _has_exception_inside(name, ignores)):
                continue
            if is_folder:
                yield from _walk(source, name, [*ignores, *_ignores_in(source, name)])
            elif entry.is_file(follow_symlinks=False):
                yield name


def _is_ignored(name: str, ignores: list[_Ignores]) -> bool:
    """The nearest rule that speaks of it decides."""
    verdicts = (each.rules.check_file(name.removeprefix(each.folder).lower()).include for each in reversed(ignores))
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _has_exception_inside(folder: str, ignores: list[_Ignores]) -> bool:
    """Unlike git, npm honours `!dist/index.js` although `dist` is ignored."""
    for each in ignores:
        parts = folder.removeprefix(each.folder).lower().split("/")[:-1]
        for rule in each.rules.patterns:
            path = rule.pattern.removeprefix("!").strip("/").split("/")
            if rule.include is False and len(path) > len(parts) and all(map(fnmatchcase, parts, path)):
                return True
    return False


def _sparing(rules: "PathSpec[Any]", folder: str) -> "PathSpec[Any]":
    kept = [rule for rule in rules.patterns if not (rule.include and rule.match_file(folder.lower()))]
    return PathSpec(kept, backend="simple")


def _ignores_in(source: Path, folder: str) -> list[_Ignores]:
    for name in _IGNORE_FILES:
        if (path := source / folder / name).is_file():
            return [_Ignores(folder, _rules(path.read_text(encoding="utf-8-sig", errors="replace").splitlines()))]
    return []


def _as_rules(source: Path, pattern: str) -> list[str]:
    """An entry of `files` starts at the top, unless it is a bare name after `!`. Names are matched with `_END`."""
    negation, path = "!" * pattern.startswith("!"), pattern.lstrip("!").removeprefix("./").lstrip("/")
    if path in ("", "."):
        return ["*"]
    rule = negation + path if negation and "/" not in path.rstrip("/") else f"{negation}/{path}"
    takes_folders = negation or f"/{path}".endswith(("/*", "/**")) or os.path.isdir(source / path)
    return [rule, rule + _END] if takes_folders else [rule + _END]


def _rules(lines: Iterable[str]) -> "PathSpec[Any]":
    """npm's rules are git's, but ignore case and expand braces. A line that is no rule is passed over."""
    patterns: list[Any] = []
    for rule in (each for line in lines for each in _expand_braces(line.strip().lower())):
        with suppress(ValueError, IndexError, re.error):
            patterns.append(_pattern(rule))
    return PathSpec(patterns, backend="simple")  # The faster ones cannot look ahead.


def _matches(rules: "PathSpec[Any]", name: str) -> bool:
    return rules.match_file(name.lower())


def _pattern(rule: str) -> RegexPattern:
    """git knows no groups such as `@(js|css)` and `!(*.map)`, so they are put into the expression that it gives."""
    pattern: RegexPattern = GitIgnoreSpec.from_lines([_GROUP.sub(_GROUP_MARK, rule)]).patterns[0]
    if pattern.regex:
        groups = _GROUP.finditer(rule)
        pattern.regex = re.compile(re.sub(_GROUP_MARK, lambda _: _group_regex(next(groups)), pattern.regex.pattern))
        pattern.pattern = _GROUP.sub("*", rule)
    return pattern


def _group_regex(group: re.Match[str]) -> str:
    kind, options = group[1], "|".join(map(_name_regex, group[2].split("|")))
    if kind != "!":
        return f"(?:{options}){kind.strip('@')}"
    rest_of_name = group.string[group.end() :].partition("/")[0]
    return f"(?!(?:{options}){_name_regex(rest_of_name)}(?:/|{_END}?$))[^/]*"


def _name_regex(glob: str) -> str:
    if group := _GROUP.search(f"/{glob}"):
        return _name_regex(glob[: group.start() - 1]) + _group_regex(group) + _name_regex(glob[group.end() - 1 :])
    wildcards = {"*": "[^/]*", "?": "[^/]"}
    tokens = re.findall(r"\[[^]/]+]|.", glob)
    return "".join(wildcards.get(each, each.replace("[!", "[^") if each[1:] else re.escape(each)) for each in tokens)


def _expand_braces(pattern: str) -> list[str]:
    """`*.{js,css}` as two patterns."""
    if not (braces := re.search(r"\{([^{}]*,[^{}]*)\}", pattern)):
        return [pattern]
    before, after = pattern[: braces.start()], pattern[braces.end() :]
    return [each for option in braces[1].split(",") for each in _expand_braces(before + option + after)]


def _entries(manifest: dict[str, Any]) -> Iterator[str]:
    """The files that the manifest points at."""
    patch = layout.table(manifest, "dsh", "bundle").get("patch")
    named = [*map(manifest.get, ("main", "browser", "bin")), *layout.table(manifest, "bin").values()]
    named += patch if isinstance(patch, list) else [patch]
    return (each for each in named if isinstance(each, str))


def _commands(source: Path, manifest: dict[str, Any]) -> Iterator[str]:
    """The files of `directories.bin`, which stands in for `bin`."""
    folder = layout.table(manifest, "directories").get("bin")
    if not isinstance(folder, str) or "bin" in manifest:
        return iter(())
    inside = posixpath.normpath(f"/{folder}").lstrip("/")
    return _existing(source, (path.relative_to(source).as_posix() for path in (source / inside).rglob("[!.]*")))


def _existing(source: Path, names: Iterable[str]) -> Iterator[str]:
    """Those that are plain files inside the folder."""
    for name in (posixpath.normpath(each.lstrip("/")) for each in names):
        if os.path.isfile(source / name) and (source / name).resolve() == source.resolve() / name:
            yield name


def holds_secrets(name: str) -> bool:
    return any(part.startswith(".") and secret.is_secret_file(part) for part in name.split("/"))


_NEVER_RULES = _rules(_NEVER)
