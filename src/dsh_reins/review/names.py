"""What a name says: that a file is a secret, a hook or build output, or that a script does more than build."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from dsh_reins import secret
from dsh_reins.review import paths
from dsh_reins.review.values import words
from dsh_reins.review.wildcards import has_wildcard

_RUNS_LATER = re.compile(
    r"/(?:\.(?:git|hg|svn|husky|githooks|devcontainer|circleci)|\.github/(?:workflows|actions)|\.claude/hooks)(?:/|$)"
    r"|/\.(?:github|vscode|claude)$"
    r"|/(?:\.(?:bashrc|bash_profile|bash_login|bash_logout|profile|zshrc|zshenv|zprofile|zlogin|gitconfig|gitmodules)"
    r"|\.(?:pre-commit-config\.ya?ml|gitlab-ci\.yml|mcp\.json|exrc|nvim\.lua|vimrc)|\.?lefthook(?:-local)?\.ya?ml"
    r"|\.vscode/(?:tasks|settings|launch|mcp)\.json|\.(?:claude|cursor|codex|gemini)/[\w.]+\.(?:json|toml)"
    r"|(?:[\w.]+_)?profile\.ps1|(?:site|user)customize\.py|site-packages/[^/]+\.pth"
    r"|pre-(?:commit|push|rebase|merge-commit)|post-(?:commit|checkout|merge|rewrite)|(?:prepare-)?commit-msg)$"
)
_TEST_FILE = re.compile(
    r"/(?:conftest|tests?|test_[^/]*)\.py$|[._](?:test|spec)\.(?:py|go|rb|exs|[cm]?[jt]sx?)$|tests?\.(?:java|kt|cs|php)$"
    r"|/(?:__tests__|test)/[^/]+\.[cm]?[jt]sx?$|/tests/[^/]+\.rs$"
)
_BUILD_FILE = re.compile(
    r"/(?:(?:setup|noxfile|hatch_build)\.py|build\.rs|rakefile|(?:gulp|grunt|\.pnpm)file\.[cm]?js"
    r"|(?:vite|vitest|jest|webpack|rollup|eslint|babel|next|playwright|postcss|tsup)\.(?:config|setup)\.[cm]?[jt]s)$"
)

_ALWAYS_BUILT = words(
    "node_modules __pycache__ .cache .pytest_cache .mypy_cache .ruff_cache .tox .nox .venv venv .eggs .hypothesis"
    " .next .nuxt .output .svelte-kit .astro .turbo .vite .parcel-cache .docusaurus .angular .expo .nyc_output .gradle"
    " .dart_tool .build _build .stack-work dist-newstyle .zig-cache zig-out deriveddata htmlcov dist obj .tmp _site"
    " bower_components storybook-static playwright-report test-results testresults cmakefiles .ipynb_checkpoints"
    " .terraform .serverless .sass-cache elm-stuff"
)
_OFTEN_BUILT = re.compile(
    r"(?:.*[ ._-])?(?:build|out|outputs?|tmp|temp|cache|coverage|scratch|generated|artifacts|egg-info)"
    r"|(?:tmp|temp|scratch|build|dist|cmake-build|coverage)[ ._-].*|target|bin|logs?|debug|release|pods"
)
_SOURCE_FOLDERS = words("src lib app internal pkg cmd")
_LITTER = re.compile(
    r"\.(?:py[co]|o|a|so|obj|class|log|tmp|temp|bak|orig|rej|swp|out|exe|dll|pdb|tsbuildinfo|pid|prof|map|ds_store"
    r"|egg-info|coverage|eslintcache|aux|toc)$|~$|thumbs\.db$"
)

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SHIPS = words("deploy redeploy undeploy publish unpublish push upload ship promote provision destroy nuke rollout")
_CHANGES = _SHIPS | words(
    "release migrate migration migrations reset rollback revert restore drop dropdb wipe purge prune flush truncate"
    " delete remove erase teardown seed prod production staging live install uninstall login logout kill killall stop"
    " restart shutdown reboot sync send notify rotate revoke terraform kubectl helm ansible docker compose ssh sudo"
    " upgrade downgrade db database secret secrets credentials bootstrap hooks distclean pristine"
    " up down flyway liquibase jib image tf k8s aws gcloud s3 loaddata createsuperuser"
)
_CHECKS = words(
    "test tests runtests spec check lint verify validate build compile typecheck format fmt bench benchmark repro"
    " reproduce debug inspect assemble bundle"
)
_PARAMETER = re.compile(r"--(?:random[-_])?(?:seed|stop|db|database|image)(?:[-_](?:size|path|file))?")
_LOCAL_DATA = re.compile(r"\.(?:db|sqlite3?|duckdb|png|jpe?g)$")
_JOINS = words("and then")


@lru_cache(maxsize=4096)
def is_secret(path: str) -> bool:
    """Whether a path, or anything that its wildcards may match, is a secret file."""
    if secret.is_secret_file(path):
        return True
    if not has_wildcard(path):
        return False
    path = path.lower()
    last = paths.name(path)
    if last.endswith(".pub") and not has_wildcard(last):
        return False
    if last.strip("*?") and any(paths.may_be(last, sample) for sample in secret.SAMPLE_FILES):
        return True
    return any(paths.may_be(name, sample) for name in path.split("/") for sample in secret.SAMPLE_FOLDERS)


def auto_loaded_as(path: str) -> Literal["test", "build", ""]:
    """The kind of tool that finds and runs this file by itself."""
    path = path.lower()
    return "build" if _BUILD_FILE.search(path) else "test" if _TEST_FILE.search(path) else ""


def runs_later(path: str) -> bool:
    """Whether something outside the sandbox later runs or obeys this file."""
    path = path.lower()
    if _RUNS_LATER.search(path):
        return True
    return bool(has_wildcard(path)) and any(
        paths.may_be(name, sample) for name in path.split("/") for sample in (".git", ".husky", ".github", ".bashrc")
    )


def is_build_output(relative: str) -> bool:
    """Whether a path, given from the workspace, is in one of the usual folders of build output, or is litter."""
    above = ""
    if paths.name(relative).startswith(".git"):  # As `.git.bak`.
        return False
    for name in relative.lower().split("/"):
        if name in _ALWAYS_BUILT or (above not in _SOURCE_FOLDERS and _is_often_built(name)):
            return True
        above = name
    return bool(_LITTER.search(above))


def _is_often_built(name: str) -> bool:
    # `build.gradle` and `build.py` are sources.
    return bool(_OFTEN_BUILT.fullmatch(name)) and not re.search(r"^(?:build|dist|coverage)\b.*\.[a-z*]+$", name)


def _without_parameters(arguments: tuple[str, ...]) -> Iterator[str]:
    """`--seed 42` and `--db test.db` give a program a value, and ask for nothing."""
    split = [part for argument in arguments for part in (argument.split("=", 1) if argument[:1] == "-" else [argument])]
    for argument, following in pairwise((*split, "")):
        names_a_value = _PARAMETER.fullmatch(argument) and (following.isdigit() or _LOCAL_DATA.search(following))
        if not (names_a_value or _LOCAL_DATA.search(argument)):
            yield argument


def risky_word(script: str, arguments: tuple[str, ...] = ()) -> str:
    """The word that says that a script does more than test, build, check or run locally; empty if there is none."""
    named = [word.lower() for word in _WORD.findall(script)]
    checks = bool(named) and named[0] in _CHECKS and _JOINS.isdisjoint(named)
    risky = _SHIPS if checks else _CHANGES
    for argument in _without_parameters(arguments):
        if "/" not in argument and "\\" not in argument and " " not in argument:
            named += (word.lower() for word in _WORD.findall(argument))
    if not checks and named[-1:] == ["apply"]:  # `tf:apply` and `--apply`, but not `apply_fix`.
        return "apply"
    return next((word for word in named if word in risky), "")
