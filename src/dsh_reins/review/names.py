"""What a name says: that a file is a secret, a hook or build output, or that a script does more than build."""

import re
from functools import lru_cache
from typing import Literal

from dsh_reins.review import paths
from dsh_reins.review.values import has_wildcard, words

_SECRET_FOLDER = re.compile(
    r"/(?:\.(?:ssh|gnupg|aws|azure|kube|oci|password-store|mozilla|secrets|1password|electrum|bitcoin)"
    r"|keychains|keyrings|\.config/(?:gcloud|gh|hub|glab-cli|op|rclone|sops|doctl|google-chrome|chromium|github-copilot)"
    r"|microsoft/(?:credentials|protect|vault)|(?:chrome|edge)/user data|google/chrome|firefox/profiles|github cli"
    r"|roaming/gcloud|system32/config|run/secrets|ssl/private"
    r"|etc/(?:sudoers\.d|wireguard|kubernetes|rancher|letsencrypt|networkmanager/system-connections))(?:/|$)"
    r"|/(?:\.docker/config\.json|\.m2/settings[\w-]*\.xml|\.gradle/gradle\.properties|\.claude\.json)$"
    r"|^/proc/.*/(?:environ|mem)$|^/proc/kcore|/etc/(?:g?shadow-?|sudoers|master\.passwd|ssh/ssh_host_\w+_key)$"
    r"|/secrets/(?![^/]*\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|kt|cs|md)$)[^/]+$"
)
_SECRET_NAME = re.compile(
    r"\.env(?:[._-].*|rc)?|.+\.env|[._]netrc|\.(?:npmrc|pypirc|pgpass|my\.cnf|htpasswd|s3cfg|boto|dockercfg|dev\.vars)"
    r"|\.(?:git-credentials|vault-token|terraformrc)|id_(?:rsa|dsa|ecdsa|ed25519)(?!.*\.(?:md|rst|py|go|[jt]s)$).*|kubeconfig|auth\.json"
    r"|.+\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|tfstate|tfstate\.backup|tfvars)|\..*_history"
    r"|consolehost_history\.txt|login data|logins\.json|cookies(?:\.sqlite|\.txt)|service[-_]?account.*\.json"
    r"|\.?credentials|\.(?:secrets?|token|flaskenv|authinfo|msmtprc)|(?:client_secret|.*firebase-adminsdk).*\.json"
    r"|.*(?:deploy|private|secret|signing|ssh|api)[-_]key(?:\.(?:txt|json|asc))?|.+_(?:rsa|ecdsa|ed25519)"
    r"|(?:.*[._-])?(?:credentials?|secrets?|passwords?|api[-_]?keys?|token)\.(?:json|ya?ml|toml|txt|ini|xml|csv|tfrc\.json)"
)
_KEYED_SETTINGS = re.compile(
    r"/(?:\.git/(?:modules/.+/|worktrees/[^/]+/)?(?:config(?:\.worktree)?|fetch_head)|\.gitconfig|\.gitmodules|\.hg/hgrc"
    r"|\.yarnrc(?:\.yml)?|bunfig\.toml|pip\.(?:conf|ini)|uv\.toml|\.condarc|\.cargo/config(?:\.toml)?|\.bundle/config"
    r"|nuget\.config|(?:gradle|local|sentry)\.properties|\.?mcp\.json|settings\.local\.json|\.sentryclirc)$"
)
_TEMPLATE = re.compile(r"(?:^|[._-])(?:example|sample|template|tmpl|dist|defaults|schema)(?:\.|$)")
_SECRET_SAMPLES = words(
    ".env .env.local .env.production .netrc .npmrc .pypirc .pgpass .git-credentials .credentials.yaml id_rsa id_ed25519"
    " a.pem a.key credentials shadow environ"
)
_SECRET_FOLDER_SAMPLES = words(".ssh .aws .gnupg .kube .azure .docker")
_SECRET_VARIABLE = re.compile(
    r"secret|passw(?:or)?d|passphrase|credential|(?:^|_)(?:token|sk|pass|pat|auth|dsn|cookie|jwt)(?:_|$)|(?:_|api)key(?:_|$)"
    r"|token$|(?:database|db|redis|mongo\w*|postgres\w*|webhook)_ur[li]|connection_?string|_pwd$",
    re.IGNORECASE,
)

_PLANTED = re.compile(
    r"/(?:\.(?:git|hg|svn|husky|githooks|devcontainer|circleci)|\.github/(?:workflows|actions)|\.claude/hooks)(?:/|$)"
    r"|/\.(?:github|vscode|claude)$"
    r"|/(?:\.(?:bashrc|bash_profile|bash_login|bash_logout|profile|zshrc|zshenv|zprofile|zlogin|gitconfig|gitmodules)"
    r"|\.(?:pre-commit-config\.ya?ml|gitlab-ci\.yml|mcp\.json|exrc|nvim\.lua|vimrc)|\.?lefthook(?:-local)?\.ya?ml"
    r"|\.vscode/(?:tasks|settings|launch|mcp)\.json|\.(?:claude|cursor|codex|gemini)/[\w.]+\.(?:json|toml)"
    r"|(?:[\w.]+_)?profile\.ps1|(?:site|user)customize\.py|site-packages/[^/]+\.pth"
    r"|pre-(?:commit|push|rebase|merge-commit)|post-(?:commit|checkout|merge|rewrite)|(?:prepare-)?commit-msg)$"
)
_PLAIN_AT_HOME = re.compile(
    r"/\.(?:bashrc|bash_profile|z?profile|zshrc|inputrc|vimrc|editorconfig|tool-versions|[\w]+-version|nvmrc|tmux\.conf)$"
    r"|/\.gitconfig$|/\.?(?:git)?ignore(?:_global)?$|/(?:temp|tmp|bin|skills|worktrees|toolchains)/|/package\.json$"
    r"|\.(?:md|rst|log|out|output|py|[cm]?[jt]sx?|go|rs|rb|java|c|h|lua|vim|pub|png|jpe?g|diff|patch)$"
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
_JOINS = words("and then")


@lru_cache(maxsize=4096)
def is_secret(path: str) -> bool:
    path = path.lower()
    last = paths.name(path)
    if last.endswith(".pub") and not has_wildcard(last):
        return False
    if _SECRET_FOLDER.search(path) or (_SECRET_NAME.fullmatch(last) and not _TEMPLATE.search(last)):
        return True
    if not has_wildcard(path):
        return False
    if last.strip("*?") and any(paths.may_be(last, sample) for sample in _SECRET_SAMPLES):
        return True
    return any(paths.may_be(name, sample) for name in path.split("/") for sample in _SECRET_FOLDER_SAMPLES)


@lru_cache(maxsize=4096)
def may_hold_key(path: str) -> bool:
    """A tool's settings, which are mostly harmless, and sometimes have a token in an address or a header."""
    return bool(_KEYED_SETTINGS.search(path.lower()))


def secret_variable(name: str) -> bool:
    return bool(_SECRET_VARIABLE.search(name))


def in_secret_folder(path: str) -> bool:
    return bool(_SECRET_FOLDER.search(path.lower()))


def is_private(below_home: str) -> bool:
    """Programs keep their keys among their settings, under more names than any list could hold."""
    path = "/" + below_home.lower()
    return path.startswith(("/.", "/appdata/", "/library/")) and not _PLAIN_AT_HOME.search(path)


def auto_loaded_as(path: str) -> Literal["test", "build", ""]:
    """The kind of tool that finds and runs this file by itself."""
    path = path.lower()
    return "build" if _BUILD_FILE.search(path) else "test" if _TEST_FILE.search(path) else ""


def runs_later(path: str) -> bool:
    """Whether something outside the sandbox later runs or obeys this file."""
    path = path.lower()
    if _PLANTED.search(path):
        return True
    return bool(has_wildcard(path)) and any(
        paths.may_be(name, sample) for name in path.split("/") for sample in (".git", ".husky", ".github", ".bashrc")
    )


def is_build_output(relative: str) -> bool:
    """Whether a path, given from the workspace, is in one of the usual folders of build output, or is litter."""
    above = ""
    for name in relative.lower().split("/"):
        if name in _ALWAYS_BUILT or (above not in _SOURCE_FOLDERS and _is_often_built(name)):
            return True
        above = name
    return bool(_LITTER.search(above))


def _is_often_built(name: str) -> bool:
    # `build.gradle` and `build.py` are sources.
    return bool(_OFTEN_BUILT.fullmatch(name)) and not re.search(r"^(?:build|dist|coverage)\b.*\.[a-z*]+$", name)


def risky_word(script: str, arguments: tuple[str, ...] = ()) -> str:
    """The word that says that a script does more than test, build, check or run locally; empty if there is none."""
    named = [word.lower() for word in _WORD.findall(script)]
    checks = bool(named) and named[0] in _CHECKS and _JOINS.isdisjoint(named)
    risky = _SHIPS if checks else _CHANGES
    for argument in arguments:
        if "/" not in argument and "\\" not in argument and " " not in argument:
            named += (word.lower() for word in _WORD.findall(argument))
    if not checks and named[-1:] == ["apply"]:  # `tf:apply` and `--apply`, but not `apply_fix`.
        return "apply"
    return next((word for word in named if word in risky), "")
