"""Today's local rules over the calls of past sessions. Nothing runs, and no model is asked."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from dsh_reins.dsh import logs
from dsh_reins.dsh.calls import PRESET, Call
from dsh_reins.dsh.events import DirectoryChange
from dsh_reins.errors import Problem
from dsh_reins.locale import Text
from dsh_reins.review.audit.logged_calls import CALL_EVENTS, past_call, summary
from dsh_reins.review.audit.record import RuleCount, holds_secret
from dsh_reins.review.policy.service import Policy
from dsh_reins.review.policy.settings import Rule

SUGGESTIONS = 10
_CANDIDATES = 200
_EXAMPLE_CHARS = 160


class Suggestion(Struct, frozen=True):
    rules: list[Rule]
    saves: int
    """Reviews saved, beyond those that the suggestions before it save."""
    reviewed_for: str
    example: str


class Replay(Struct, frozen=True):
    sessions: int
    calls: int
    allow: int
    review: int
    deny: int
    reviewed_for: list[RuleCount]
    denied_for: list[RuleCount]
    suggestions: list[Suggestion]
    unreadable: list[Text]


def replay(policy: Policy, paths: Iterable[Path]) -> Replay:
    """Each call is judged as if made in the Reins mode, without the disk: it has changed since."""
    counts: dict[str, Counter[str]] = {"allow": Counter(), "review": Counter(), "deny": Counter()}
    kinds: Counter[frozenset[Rule]] = Counter()
    examples: dict[frozenset[Rule], tuple[str, str]] = {}
    seen: set[tuple[str, float]] = set()
    sessions, unreadable = 0, []
    for path in paths:
        try:
            for call in _calls(path, seen):
                found = policy.assess(call, disk=False)
                counts[found.verdict][found.rule] += 1
                if found.verdict == "review" and not found.user_only and (kind := frozenset(found.kind)):
                    kinds[kind] += 1
                    if kind not in examples:
                        examples[kind] = found.rule, summary(call.arguments, _EXAMPLE_CHARS)
            sessions += 1
        except Problem as problem:
            unreadable.append(problem.reason)
    allow, review, deny = (counter.total() for counter in counts.values())
    reviewed, denied = ([RuleCount(*pair) for pair in counts[name].most_common()] for name in ("review", "deny"))
    suggestions = [Suggestion(rules, saves, *examples[kind]) for kind, rules, saves in _best(kinds)]
    return Replay(sessions, allow + review + deny, allow, review, deny, reviewed, denied, suggestions, unreadable)


def _calls(path: Path, seen: set[tuple[str, float]]) -> Iterator[Call]:
    """A fork's log repeats the calls of its parent, with their ids and times."""
    cwd = workspace = logs.header(path).cwd
    for event, data in logs.read(path, *CALL_EVENTS, DirectoryChange):
        if isinstance(data, DirectoryChange):
            cwd = data.cwd or workspace
        if not isinstance(data, CALL_EVENTS):
            continue
        past = past_call(event, data)
        if not past.time or (past.id, past.time) not in seen:
            seen.add((past.id, past.time))
            yield Call(
                tool=past.tool,
                arguments=past.arguments,
                cwd=cwd,
                workspace=workspace,
                sandbox="workspace-write",
                preset=PRESET,
            )


def _best(kinds: Counter[frozenset[Rule]]) -> Iterator[tuple[frozenset[Rule], list[Rule], int]]:
    """A call is saved only once every rule of its kind is there. Each step adds the rules that save most for each."""
    left = {kind: count for kind, count in kinds.most_common(_CANDIDATES) if not any(map(holds_secret, kind))}
    chosen: frozenset[Rule] = frozenset()
    for _ in range(SUGGESTIONS):
        saves = {kind: sum(count for other, count in left.items() if other <= chosen | kind) for kind in left}
        worth = {kind: count / len(kind - chosen) for kind, count in saves.items() if count > 1}
        if not worth:
            return
        best = max(worth, key=worth.__getitem__)
        yield best, sorted(best - chosen, key=lambda rule: (rule.command, rule.tool)), saves[best]
        chosen |= best
        left = {kind: count for kind, count in left.items() if not kind <= chosen}
