"""Whether a call's effect falls within a rule's reach. A match only sends the call to review, so doubt is a match."""

import re
from fnmatch import fnmatchcase

from dsh_reins.effects import Effect
from dsh_reins.rules.reach import Reach

_WORD = r"(?:\S+ )*?"
# Each is matched against the start of a command's words.
_COMMANDS = {
    action: re.compile(pattern)
    for action, pattern in {
        "commit": r"git (?:commit|cherry-pick|revert|am|merge|commit-tree) |(?:jj|hg|svn) commit ",
        "push": r"git push |gh pr create |jj git push |hg push ",
        "force_push": rf"git push {_WORD}(?:--force|--mirror|-[a-z]*f|\+)",
        "rebase": rf"git rebase |git pull {_WORD}(?:--rebase|-r )",
        "merge": r"git merge |gh pr merge |glab mr merge ",
        "stash": r"git stash (?!list |show )",
        "pull": r"git pull ",
        "amend": rf"git commit {_WORD}--amend ",
        "rewrite": (
            rf"git (?:rebase|reset|filter-branch|filter-repo) |git (?:commit|push) {_WORD}(?:--amend|--force|-f )"
        ),
        "branch": r"git (?:switch|checkout|worktree add) |git branch [^-]",
        "install": (
            r"(?:npm|pnpm|yarn|bun|pip[\dx.]*|uv|poetry|pdm|conda|mamba|cargo|go|gem|bundle|composer|brew|apt|apt-get"
            rf"|dnf|yum|winget|choco|dotnet|python[\d.]* -m pip) {_WORD}"
            r"(?:install|i|add|get|require|update|upgrade|up) "
        ),
        "publish": (
            rf"(?!(?:cat|ls|grep|rg|echo|head|tail|find|git|cd|sed) ){_WORD}\S*(?:deploy|publish|release)"
            r"(?<!--release)\S* |(?:kubectl|terraform) apply |helm (?:install|upgrade) |docker push |twine upload "
            r"|vercel "
        ),
        "kill": r"(?:kill|pkill|killall|taskkill|stop-process) ",
        "test": (
            r"(?:pytest|jest|vitest|mocha|tox|rspec|phpunit|ctest) |(?:npm|pnpm|yarn|bun|npx|cargo|go|make|mvn"
            rf"|gradlew?|dotnet|uv|poetry|python[\d.]*) {_WORD}(?:test\S*|pytest|unittest|jest|vitest) "
        ),
    }.items()
}
_KINDS = {"network": ("network",), "kill": ("signal",), "delete": ("delete",), "write": ("write", "delete")}
_MANIFESTS = ("package.json", "requirements*.txt", "pyproject.toml", "cargo.toml", "go.mod", "pom.xml", "gemfile")


def breaks(effect: Effect, reach: Reach, workspace: str) -> bool:
    if reach.kind == "command":
        return effect.kind == "run" and _runs(effect, reach.what)
    if reach.kind == "action":
        return _does(effect, reach.what[0])
    kinds: tuple[str, ...] = ("read", "search") if reach.kind == "read" else ("write", "delete")
    if effect.kind not in kinds:
        return False
    # Overwriting a named file loses it too; writing within a named folder does not.
    if reach.kind == "delete" and effect.kind == "write" and not any("." in path[1:] for path in reach.what):
        return False
    target, root = _parts(effect.target), _parts(workspace)
    if reach.kind == "change_outside":
        return target != ["dev", "null"] and not any(_within(target, _parts(path), root) for path in reach.what)
    whole_tree = effect.recursive and effect.kind != "search"
    return any(
        _within(target, _parts(path), root) or (whole_tree and _holds(target, path, root)) for path in reach.what
    )


def _runs(effect: Effect, words: tuple[str, ...]) -> bool:
    argv = [word.lower() for word in effect.argv or (effect.target,)]
    named = argv[0] == words[0] or ("." in words[0] and any(_parts(word)[-1:] == [words[0]] for word in argv))
    return named and all(word in argv or _has_flags(argv, word) for word in words[1:])


def _has_flags(argv: list[str], word: str) -> bool:
    """`-rf` is also `-fr` and `-r -f`."""
    letters = "".join(given for given in argv if re.fullmatch(r"-[a-z]+", given))
    return bool(re.fullmatch(r"-[a-z]+", word)) and set(word) <= set(letters)


def _does(effect: Effect, action: str) -> bool:
    if effect.kind in _KINDS.get(action, ()):
        return True
    if action == "install" and effect.kind == "write":
        return any(fnmatchcase(effect.target.lower().rpartition("/")[2], name) for name in _MANIFESTS)
    pattern = _COMMANDS.get(action)
    return bool(pattern and effect.kind == "run" and pattern.match(" ".join(effect.argv[:40]).lower() + " "))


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
