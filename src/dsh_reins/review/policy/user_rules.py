"""The user's own rules: checking them, matching them, and proposing one."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from dsh_reins.review.policy.settings import Rule
from dsh_reins.review.programs.launch import bare
from dsh_reins.review.reasons import REASONS
from dsh_reins.review.trace import Argv, Concern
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
_ABOUT_A_TOOL = words("mcp-tool unknown-tool schedule")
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


def answers(rule: Rule, concern: Concern, tool: str, callers: Sequence[Argv], *, confined: bool) -> bool:
    """Whether an allow rule settles a concern. `callers` are the commands that started the script that it is in."""
    needed = REASONS[concern.rule].allow_rule
    if rule.verdict != "allow" or not needed:
        return False
    if concern.rule == "unknown-argument" and any("…" in word for word in concern.argv):
        return False
    if not concern.argv and (concern.rule in _ABOUT_A_TOOL or concern.rule == "network"):
        return matches_tool(rule, tool)
    if not (confined or rule.unconfined):
        return False
    if needed == "exact":
        return split(rule.command) == concern.argv
    return any(matches_command(rule, argv) for argv in (concern.argv, *callers))


def offer(tool: str, concerns: Sequence[Concern], *, unconfined: bool) -> tuple[Rule, ...]:
    """The rules that would allow this kind of call. Empty unless every concern has one that is safe."""
    proposed = []
    for concern in concerns:
        if REASONS[concern.rule].allow_rule != "prefix" or concern.rule in ("signal", "unknown-argument"):
            return ()
        if concern.rule in _ABOUT_A_TOOL:
            rule = Rule("allow", tool=tool) if "*" not in tool else None
        else:
            rule = propose(concern.argv, unconfined=unconfined)
        if rule is None:
            return ()
        proposed.append(rule)
    return tuple(dict.fromkeys(proposed))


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
