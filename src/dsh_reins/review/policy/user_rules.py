"""The user's own rules: checking them, matching them, and proposing one."""

import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from dsh_reins.review import paths
from dsh_reins.review.place import Place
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
_HAS_NESTED_SUBCOMMANDS = words("gh glab aws az gcloud uv")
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
    if any(matches_command(rule, argv) for argv in callers):
        return True
    if not concern.options:
        return matches_command(rule, concern.argv)
    # Those options may stand anywhere in the command, and the rule must have them all.
    wanted = split(rule.command)
    leading = [word for word in wanted if word not in concern.options]
    rest = [word for word in concern.argv if word not in concern.options]
    has_options = all(option in wanted for option in concern.options)
    return has_options and len(rest) >= len(leading) and all(map(_fits, leading, rest))


def holds_in(rule: Rule, place: Place, real: Callable[[str], str]) -> bool:
    if not rule.project:
        return True
    project, workspace = real(paths.normal(place.expand(rule.project))), place.workspace
    return paths.inside(workspace.lower(), project.lower()) if place.windows else paths.inside(workspace, project)


def offer(tool: str, concerns: Sequence[Concern], project: str, *, unconfined: bool) -> tuple[Rule, ...]:
    """The rules that would allow this kind of call in this project. Empty unless every concern has a safe one."""
    proposed = []
    for concern in concerns:
        if REASONS[concern.rule].allow_rule != "prefix" or concern.rule in ("signal", "unknown-argument"):
            return ()
        if concern.rule in _ABOUT_A_TOOL and "*" not in tool:
            proposed.append(Rule("allow", tool=tool, project=project))
        elif leading := _kind_of(tuple(word for word in concern.argv if word not in concern.options)):
            command = " ".join((*leading, *concern.options))
            proposed.append(Rule("allow", command=command, project=project, unconfined=unconfined))
        else:
            return ()
    return tuple(dict.fromkeys(proposed))


def _kind_of(argv: Argv) -> Argv:
    """The words that say what kind of command this is. Empty where they would allow far more than that."""
    if not argv or argv[0] in _RUNS_ANYTHING or not re.fullmatch(r"[\w.+-]+", argv[0]):
        return ()
    kept = [argv[0]]
    for word in argv[1:3]:
        nested = len(kept) == 1 or kept[-1] in _GOES_ON or argv[0] in _HAS_NESTED_SUBCOMMANDS
        if not nested or not _SUBCOMMAND.fullmatch(word):
            break
        kept.append(word)
    if (len(kept) == 1 and argv[0] in _NEEDS_A_SUBCOMMAND) or kept[-1] in _GOES_ON or kept[-1] in _RUNS_ANYTHING:
        return ()
    return tuple(kept)


def strictest(rules: Sequence[Rule], tool: str, commands: Sequence[Argv]) -> Rule | None:
    """The first deny rule that matches the call, or else the first review rule."""
    found = [
        rule
        for rule in rules
        if rule.verdict != "allow"
        and (matches_tool(rule, tool) or any(matches_command(rule, argv) for argv in commands))
    ]
    return min(found, key=lambda rule: rule.verdict != "deny", default=None)
