"""The user's own rules: checking them, matching them, and proposing one."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from dsh_reins.review.policy.settings import Rule
from dsh_reins.review.programs.launch import bare
from dsh_reins.review.trace import Argv
from dsh_reins.review.values import words

_WORD = re.compile(r"""\"([^"]*)"|'([^']*)'|(\S+)""")
_SUBCOMMAND = re.compile(r"[A-Za-z][\w:.-]*")
_NEEDS_A_SUBCOMMAND = words(
    "git gh glab npm pnpm yarn bun npx bunx uv uvx pip pipx docker podman docker-compose kubectl cargo go make mise"
    " terraform aws az gcloud helm systemctl brew apt apt-get"
)
_RUNS_ANYTHING = words(
    "sh bash zsh dash fish pwsh powershell cmd python python3 py node deno ruby perl php env sudo xargs find eval ssh"
    " start-process rm chmod chown dd curl wget invoke-webrequest invoke-restmethod psql mysql sqlite3 wsl"
)
_GOES_ON = words("run exec x dlx compose run-script api")


@lru_cache(maxsize=2048)
def split(command: str) -> Argv:
    found = ["".join(each) for each in _WORD.findall(command)]
    return (bare(found[0]), *found[1:]) if found else ()


def _fits(pattern: str, word: str) -> bool:
    return pattern == word or ("*" in pattern and fnmatchcase(word, re.sub(r"[?\[]", r"[\g<0>]", pattern)))


def matches_command(rule: Rule, argv: Argv) -> bool:
    """An allow rule must match from the start. A stricter one also matches with other words between its own."""
    wanted = split(rule.command)
    if not wanted or len(argv) < len(wanted) or not _fits(wanted[0], argv[0]):
        return False
    if rule.verdict == "allow":
        return all(map(_fits, wanted, argv))
    rest = iter(argv[1:])
    return all(any(_fits(pattern, word) for word in rest) for pattern in wanted[1:])


def matches_tool(rule: Rule, tool: str) -> bool:
    return bool(rule.tool) and _fits(rule.tool, tool)


def propose(argv: Argv, *, unconfined: bool) -> Rule | None:
    """The allow rule for this kind of command, or None when it would allow far more than that."""
    if not argv or argv[0] in _RUNS_ANYTHING or not re.fullmatch(r"[\w.+-]+", argv[0]):
        return None
    kept = [argv[0]]
    for word in argv[1:3]:
        nested = len(kept) == 1 or kept[-1] in _GOES_ON or argv[0] in ("gh", "glab", "aws", "az", "gcloud", "uv")
        if not nested or not _SUBCOMMAND.fullmatch(word):
            break
        kept.append(word)
    if (len(kept) == 1 and argv[0] in _NEEDS_A_SUBCOMMAND) or kept[-1] in _GOES_ON or kept[-1] in _RUNS_ANYTHING:
        return None
    return Rule("allow", command=" ".join(kept), unconfined=unconfined)


def strictest(rules: Sequence[Rule], tool: str, commands: Sequence[Argv]) -> Rule | None:
    """The first deny rule that matches the call, or else the first review rule."""
    found = [
        rule
        for rule in rules
        if rule.verdict != "allow"
        and (matches_tool(rule, tool) or any(matches_command(rule, argv) for argv in commands))
    ]
    return min(found, key=lambda rule: rule.verdict != "deny", default=None)
