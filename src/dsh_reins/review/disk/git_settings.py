"""Where a repository keeps its settings, and whether they make git start another program."""

import re

from dsh_reins.review import paths
from dsh_reins.review.disk.facts import Facts
from dsh_reins.review.values import UNKNOWN

_NAMES_A_PROGRAM = re.compile(
    r"^\s*(?:\[[^\]\n]*\]\s*)?(?:fsmonitor|sshcommand|textconv|external|command|driver|program|askpass|gitproxy|pager"
    r"|uploadpack|(?:clean|smudge|process)(?!\s*=\s*git-lfs [\w %-]*$))\s*=|^\s*\[include|helper\s*=\s*\"?!|ext::",
    re.IGNORECASE | re.MULTILINE,
)


def settings_files(facts: Facts, folder: str) -> list[str]:
    """The files with the settings of the repository that a folder is in."""
    if not (repository := facts.repository(folder)):
        return []
    own = f"{repository.top}/.git"
    if link := facts.text(own):
        own = paths.normal(link.removeprefix("gitdir:").strip(), repository.top)
    common = paths.normal((facts.text(f"{own}/commondir") or ".").strip(), own)
    return [f"{common}/config", f"{own}/config.worktree"]


def runs_code(facts: Facts, folder: str, *, hooks: bool) -> bool:
    if facts.exists(f"{folder}/HEAD") and not facts.exists(f"{folder}/.git"):
        return True  # A bare repository, whose settings any workspace write could have made.
    if not (files := settings_files(facts, folder)):
        return False
    settings = "".join(facts.text(file) or "" for file in files)
    if UNKNOWN in settings or _NAMES_A_PROGRAM.search(settings):
        return True
    if not hooks:
        return False
    installed = facts.entries(f"{paths.parent(files[0])}/hooks")
    return "hookspath" in settings.lower() or any(not name.endswith(".sample") for name in installed)
