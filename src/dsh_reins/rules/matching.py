"""Whether a call's effect falls within a ban. A match only sends the call to review, so doubt is a match."""

import re
from fnmatch import fnmatchcase

from dsh_reins.effects import Effect
from dsh_reins.rules.bans import Ban

_MANIFESTS = ("package.json", "requirements*.txt", "pyproject.toml", "cargo.toml", "go.mod", "pom.xml", "gemfile")


def breaks(effect: Effect, ban: Ban, workspace: str) -> bool:
    if ban.kind == "command":
        return effect.kind == "run" and _runs(effect, ban.what)
    if ban.kind == "action":
        return _does(effect, ban.what[0])
    kinds: tuple[str, ...] = ("read", "search") if ban.kind == "read" else ("write", "delete")
    if effect.kind not in kinds:
        return False
    # Overwriting a named file loses it too; writing within a named folder does not.
    if ban.kind == "delete" and effect.kind == "write" and not any("." in path[1:] for path in ban.what):
        return False
    target, root = _parts(effect.target), _parts(workspace)
    if ban.kind == "change_outside":
        return target != ["dev", "null"] and not any(_within(target, _parts(path), root) for path in ban.what)
    whole_tree = effect.recursive and effect.kind != "search"
    return any(_within(target, _parts(path), root) or (whole_tree and _holds(target, path, root)) for path in ban.what)


def _runs(effect: Effect, words: tuple[str, ...]) -> bool:
    argv = [word.lower() for word in effect.argv or (effect.target,)]
    named = argv[0] == words[0] or ("." in words[0] and any(_parts(word)[-1:] == [words[0]] for word in argv))
    return named and all(word in argv or _has_flags(argv, word) for word in words[1:])


def _has_flags(argv: list[str], word: str) -> bool:
    """`-rf` is also `-fr` and `-r -f`."""
    letters = "".join(given for given in argv if re.fullmatch(r"-[a-z]+", given))
    return bool(re.fullmatch(r"-[a-z]+", word)) and set(word) <= set(letters)


def _does(effect: Effect, action: str) -> bool:
    if action == "install" and effect.kind == "write":
        return any(fnmatchcase(effect.target.lower().rpartition("/")[2], name) for name in _MANIFESTS)
    return effect.does(action)


def _parts(path: str) -> list[str]:
    return [
        part
        for part in path.lower().replace("\\", "/").replace("…", "*").split("/")
        if part not in ("", ".", "~", "**")
    ]


def _same(part: str, wanted: str) -> bool:
    # "readme" names README.md, and ".env" names .env.local.
    return part == wanted or fnmatchcase(part, wanted) or part.startswith(f"{wanted}.") or fnmatchcase(wanted, part)


def _within(target: list[str], path: list[str], root: list[str]) -> bool:
    """A relative path may lie at any depth, but the folders above the workspace are not a part of the question."""
    skipped = len(root) if target[: len(root)] == root else 0
    starts = (0, *range(skipped, len(target))) if len(path) > 1 else range(skipped, len(target))
    return any(len(target) - i >= len(path) and all(map(_same, target[i:], path)) for i in starts)


def _holds(target: list[str], path: str, root: list[str]) -> bool:
    whole = _parts(path) if re.match(r"/|[A-Za-z]:", path) else root + _parts(path)
    return len(target) <= len(whole) and all(map(_same, target, whole))
