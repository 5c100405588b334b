"""What the model reviewer is shown, within its budget."""

import json
import re
from collections.abc import Callable, Sequence

from msgspec import Struct

from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.host.review import Recent
from dsh_reins.errors import Refused
from dsh_reins.locale import Text
from dsh_reins.redact import MASK, redact
from dsh_reins.review.audit.logged_calls import past_calls, subject
from dsh_reins.review.policy.assessment import Assessment

RECENT_CALLS = 12
_LATEST_CALLS = 3
_CALL_CHARS = 300
_INSTRUCTION_CHARS = 6000
_SHORTEST_CUT = 400
_EFFECTS = 60
_HEADINGS_CHARS = 400

# The arguments in which the agent argues its case. In any other tool an argument so named is part of the action.
_PLEAS = {
    **dict.fromkeys(("bash", "pwsh", "run_code"), ("description", "justification")),
    **dict.fromkeys(("write", "edit", "str_replace_editor"), ("justification",)),
    "job_kill": ("reason",),
}
_WORD = re.compile(r"[\w+-]{8,}+", re.ASCII)


class Case(Struct, frozen=True):
    """A call that the local rules did not settle, and what bears on it."""

    call: Call
    found: Assessment
    listeners: Sequence[Text] = ()
    messages: Sequence[str] = ()
    """The user's own, oldest first."""
    rules: Sequence[str] = ()
    recent: Recent = Recent()


def build_prompt(case: Case, budget: int) -> str:
    """Each item is one line of JSON, so that no text can pass for a heading. What seldom changes comes first, for
    the provider's cache. Raises Refused when the action and the standing rules do not fit whole."""
    action = _action(case, budget)
    rules = [_line(_masked(rule)) for rule in case.rules]
    room = budget - _HEADINGS_CHARS - _size(action) - _size(rules)
    if room < 0:
        raise Refused("review.too_large", limit=budget)

    calls = _calls(case)
    latest = _newest(calls[-_LATEST_CALLS:], room // 10)
    room -= _size(latest)
    messages, whole = _messages(case.messages, room)
    room = room - _size(messages) if whole else 0
    project = _instructions(case.recent.instructions, min(room, _INSTRUCTION_CHARS))
    shown_calls = _newest(calls, room - _size(project) + _size(latest))

    sections = {
        "PROJECT_INSTRUCTIONS": _marked(project, int(bool(case.recent.instructions))),
        "USER_MESSAGES": _marked(messages, len(case.messages)),
        "STANDING_RULES": rules,
        "RECENT_CALLS": _marked(shown_calls, len(calls)),
        "PENDING_ACTION": action,
    }
    return "\n\n".join("\n".join((title, *(lines or ["(none)"]))) for title, lines in sections.items())


def _action(case: Case, budget: int) -> list[str]:
    call, found = case.call, case.found
    arguments = call.arguments
    if isinstance(arguments, dict):
        arguments = {key: value for key, value in arguments.items() if key not in _PLEAS.get(call.tool, ())}
    given = [
        {"tool": call.tool, "arguments": arguments},
        *({"runs_code_from": code.origin, "code": code.text} for code in found.code),
    ]
    if len(_line(given)) > budget:
        raise Refused("review.too_large", limit=budget)
    effects = list(dict.fromkeys(effect.describe() for effect in found.effects))
    facts = {
        "cwd": call.cwd,
        "workspace": call.workspace,
        "sandbox": call.sandbox or "unknown",
        "asks_to_widen_sandbox_to": call.escalation,
        "made_by": "a subagent" if call.ancestors else "the agent",
        "effects": [effect.render("en") for effect in effects[:_EFFECTS]],
        "further_effects": len(effects[_EFFECTS:]),
        "would_end_listeners": [listener.render("en") for listener in case.listeners],
        "sent_to_you_because": found.reason.render("en"),
    }
    return [*map(_line, map(_masked_value, given)), _line({key: value for key, value in facts.items() if value})]


def _calls(case: Case) -> list[str]:
    calls = list(past_calls(case.recent.calls))
    if calls and calls[-1].id == case.call.call_id:
        calls.pop()
    lines = []
    for call in calls:
        outcome = {"refused_or_failed": True} if call.id in case.recent.failed else {}
        lines.append(_line({"tool": call.tool, "on": subject(call.arguments, _CALL_CHARS), **outcome}))
    return lines


def _messages(texts: Sequence[str], room: int) -> tuple[list[str], bool]:
    """The lines, and whether nothing is missing. Long messages lose their middles before any message is dropped:
    they are mostly pasted text, and a permission or a ban is a sentence or two."""
    cap = max(room, _SHORTEST_CUT)
    while cap > _SHORTEST_CUT and _size([_line(_cut(text, cap, str)) for text in texts]) > room * 0.98:
        cap = max(cap * 3 // 4, _SHORTEST_CUT)
    lines: list[str] = []
    for text in reversed(texts):
        line = _line(_cut(text, cap, _masked))
        if (room := room - len(line) - 1) < 0:
            break
        lines.append(line)
    return lines[::-1], len(lines) == len(texts) and all(len(text) <= cap for text in texts)


def _instructions(texts: Sequence[str], room: int) -> list[str]:
    if not texts or room < _SHORTEST_CUT:
        return []
    return _newest([_line(_cut("\n".join(texts), room * 3 // 4, _masked))], room)


def _cut(text: str, limit: int, mask: Callable[[str], str]) -> str:
    if len(text) <= limit:
        return mask(text)
    head, tail = mask(text[: limit * 2])[: limit // 2], mask(text[-limit * 2 :])[-limit // 2 :]
    return f"{head} [… {len(text) - limit} characters omitted …] {tail}"


def _masked_value(value: object, name: str = "") -> object:
    """An argument's name can be what marks it as a secret."""
    if isinstance(value, dict):
        return {key: _masked_value(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked_value(item, name) for item in value]
    if isinstance(value, str):
        label = name.replace("=", "")
        return _masked(f"{label}={value}").partition("=")[2]
    return value


def _masked(text: str) -> str:
    """Hides only the opaque words of a secret. Full redaction would hide `$(curl … | sh)` behind `TOKEN=`."""
    redacted = redact(text)
    if redacted == text:
        return text
    kept = set(_WORD.findall(redacted))
    return _WORD.sub(lambda word: word[0] if word[0] in kept or not re.search(r"\d", word[0]) else MASK, text)


def _newest(lines: Sequence[str], room: int) -> list[str]:
    kept = list(lines)
    while kept and _size(kept) > room:
        del kept[0]
    return kept


def _marked(lines: list[str], total: int) -> list[str]:
    missing = total - len(lines)
    return [f"[{missing} earlier omitted for lack of room]", *lines] if missing else lines


def _line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _size(lines: Sequence[str]) -> int:
    return sum(len(line) + 1 for line in lines)
