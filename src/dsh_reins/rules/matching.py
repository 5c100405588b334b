"""Whether a call's effects may break a ban. A match only sends the call to review, so doubt is a match."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from dsh_reins.effects import Effect
from dsh_reins.rules.bans import Ban
from dsh_reins.rules.places import anchored, is_file, is_scratch, names, parts_of, places_of

_MANIFESTS = ("package.json", "requirements*.txt", "pyproject.toml", "cargo.toml", "go.mod", "pom.xml", "gemfile")
_INTERPRETER = re.compile(r"(?:python|pypy)[\d.]*|py|node|deno|bun|perl|ruby|php")
_INLINE_FLAG = re.compile(r"-[a-zA-Z]?[cepr]|--eval|--print|eval|-")
_CODE_WRITES = re.compile(
    r"write|open\b|unlink|remove|rename|replace|move|copy|\brm|mkdir|dump|save|to_\w|truncate|system|exec|spawn"
    r"|subprocess|inplace",
    re.IGNORECASE,
)
_WORD = re.compile(r"[\w./\\~-]{1,300}")


def may_change(effect: Effect) -> bool:
    """Whether a rule that is not known yet could forbid it, reading aside."""
    return effect.kind not in ("read", "search", "run") or bool(effect.actions) or _runs_writing_code(effect)


def breaks(effects: Sequence[Effect], ban: Ban, workspace: str) -> bool:
    if ban.kind == "command":
        return any(effect.kind == "run" and _runs(effect, ban.what) for effect in effects)
    if ban.kind == "action":
        return any(_does(effect, ban.what[0], workspace) for effect in effects)
    if any(_touches(effect, ban, workspace) for effect in effects):
        return True
    runs = [effect for effect in effects if effect.kind == "run"]
    if ban.kind != "read" and any(map(_runs_writing_code, runs)):
        return True
    # A formatter or a patch may rewrite any file, unless we know which.
    writers = {effect.argv for effect in effects if effect.kind in ("write", "delete")}
    if ban.kind not in ("read", "delete") and any(run.does("write") and run.argv not in writers for run in runs):
        return True
    understood = writers | {effect.argv for effect in effects if effect.kind in ("read", "search")}
    return any(_is_handed_the_path(run, ban) for run in runs if run.argv not in understood)


def _runs(effect: Effect, words: tuple[str, ...]) -> bool:
    argv = [word.lower() for word in effect.argv or (effect.target,)]
    named = argv[0] == words[0] or ("." in words[0] and any(parts_of(word)[-1:] == [words[0]] for word in argv))
    return named and all(word in argv or _has_flags(argv, word) for word in words[1:])


def _has_flags(argv: list[str], word: str) -> bool:
    """`-rf` is also `-fr` and `-r -f`."""
    letters = "".join(given for given in argv if re.fullmatch(r"-[a-z]+", given))
    return bool(re.fullmatch(r"-[a-z]+", word)) and set(word) <= set(letters)


def _does(effect: Effect, action: str, workspace: str) -> bool:
    if action == "install" and effect.kind == "write":
        return any(fnmatchcase(effect.target.lower().rpartition("/")[2], name) for name in _MANIFESTS)
    if action == "write" and _keeps_nothing(effect, workspace):
        return False
    return effect.does(action) or (action == "write" and _runs_writing_code(effect))


def _keeps_nothing(effect: Effect, workspace: str) -> bool:
    """A ban on all changes is about the user's work. A scratch file is protected only by a rule that names it."""
    return effect.kind in ("write", "delete") and (effect.target == "/dev/null" or is_scratch(effect.target, workspace))


def _is_handed_the_path(effect: Effect, ban: Ban) -> bool:
    if ban.kind not in ("change", "read") or effect.target in ("echo", "printf", "git", "cd") or effect.does("test"):
        return False
    words = [parts_of(word) for argument in effect.argv[1:] for word in _WORD.findall(argument)]
    return any(_names_a_part(parts_of(path), word, 0) for path in ban.what for word in words)


def _runs_writing_code(effect: Effect) -> bool:
    """Code that comes on standard input is not in view here, so it may do anything."""
    if effect.kind != "run" or not effect.argv or not _INTERPRETER.fullmatch(effect.target):
        return False
    arguments = effect.argv[1:]
    if not arguments or arguments[0] == "-":
        return True
    return any(map(_INLINE_FLAG.fullmatch, arguments[:3])) and any(map(_CODE_WRITES.search, arguments))


def _touches(effect: Effect, ban: Ban, workspace: str) -> bool:
    kinds: tuple[str, ...] = ("read", "search") if ban.kind == "read" else ("write", "delete")
    if effect.kind not in kinds:
        return False
    # Overwriting a named file loses it too; writing within a named folder does not.
    if ban.kind == "delete" and effect.kind == "write" and not any("." in path[1:] for path in ban.what):
        return False
    if effect.target.startswith("…"):
        return True
    target = parts_of(effect.target)
    inside = any(_is_within(target, path, workspace) for path in ban.what)
    if ban.kind == "change_outside":
        return not inside and not _keeps_nothing(effect, workspace)
    spreads = effect.recursive or any(mark in effect.target for mark in "*?[…")
    if inside or not spreads or effect.kind == "search":
        return inside
    places = {place for path in ban.what for place in (anchored(path, workspace), *places_of(path, workspace))}
    return any(_may_reach(target, place, recursive=effect.recursive) for place in places)


def _is_within(target: list[str], path: str, workspace: str) -> bool:
    """A relative path may lie at any depth, but the folders above the workspace are not a part of the question."""
    root, whole = parts_of(workspace), parts_of(anchored(path, workspace))
    above = len(root) if target[: len(root)] == root else 0
    return _begins_with(whole, target) or _names_a_part(parts_of(path), target, above)


def _names_a_part(path: list[str], target: list[str], first: int) -> bool:
    wanted = [part for part in path if part not in ("**", "~")]
    starts = (0, *range(first, len(target))) if len(wanted) > 1 else range(first, len(target))
    return bool(wanted) and any(_begins_with(wanted, target[start:]) for start in starts)


def _begins_with(wanted: list[str], target: list[str]) -> bool:
    return len(target) >= len(wanted) and all(map(names, wanted, target))


def _may_reach(glob: list[str], place: str, *, recursive: bool) -> bool:
    """Whether the glob may match the place, something in it or, when recursive, a folder that holds it."""
    parts = parts_of(place)
    for index, (pattern, part) in enumerate(zip(glob, parts, strict=False)):
        if pattern == "**":
            last = glob[-1] if index < len(glob) - 1 else "*"
            return not is_file(place) or any(_may_be(last, each) for each in parts[index:])
        if not _may_be(pattern, part):
            return False
    return recursive if len(glob) < len(parts) else len(glob) == len(parts) or not is_file(place)


def _may_be(pattern: str, part: str) -> bool:
    return fnmatchcase(part, pattern) or names(part, pattern)
