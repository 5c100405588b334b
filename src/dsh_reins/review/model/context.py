"""What the model reviewer is shown, within its budget."""

import json
import re
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from dsh_reins.errors import Refused
from dsh_reins.redact import MASK, redact
from dsh_reins.review.audit.logged_calls import subject
from dsh_reins.review.case import Case, without_pleas
from dsh_reins.review.model.answers import Said
from dsh_reins.review.model.timeline import PastStep

_INSTRUCTION_CHARS = 6000
_MESSAGE_CAPS = (64_000, 32_000, 16_000, 8000, 4000, 2000, 1000, 400)
_EFFECTS = 60
_HEADINGS_CHARS = 400

_WORD = re.compile(r"[\w+-]{8,}+", re.ASCII)


class Background(Struct, frozen=True):
    """What bears on a case. Each sequence has the oldest first."""

    said: Sequence[Said] = ()
    calls: Sequence[PastStep] = ()
    rules: Sequence[str] = ()
    instructions: Sequence[str] = ()
    facts: Mapping[str, object] = {}


Timed = tuple[float, str]


def build_prompt(case: Case, background: Background, budget: int) -> str:
    """Each item is one line of JSON, so that no text can pass for a heading. What seldom changes comes first, for
    the provider's cache. Raises Refused when the action and the standing rules do not fit whole."""
    action = _action(case, background.facts, budget)
    rules = [_rule(rule, case) for rule in background.rules]
    room = budget - _HEADINGS_CHARS - _size(action) - _size(rules)
    if room < 0:
        raise Refused("review.too_large", limit=budget)

    project = _instructions(background.instructions, min(_INSTRUCTION_CHARS, budget // 5, room // 2))
    room -= _size(project)
    calls = [
        (call.time, _line({"call": call.tool, "on": call.subject, "result": call.result})) for call in background.calls
    ]
    messages = _messages(background.said, room - _timed_size(_newest(calls, room // 5)))
    shown_calls = _newest(calls, room - _timed_size(messages))

    timeline = [
        *_gap(len(background.said) - len(messages), "messages"),
        *_gap(len(calls) - len(shown_calls), "calls"),
        *(line for _, line in sorted((*messages, *shown_calls), key=lambda timed: timed[0])),
    ]
    sections = {
        "PROJECT_INSTRUCTIONS": project or _gap(len(background.instructions), "instructions"),
        "TIMELINE": timeline,
        "STANDING_RULES": rules,
        "PENDING_ACTION": action,
    }
    return "\n\n".join("\n".join((title, *(lines or ["(none)"]))) for title, lines in sections.items())


def _rule(text: str, case: Case) -> str:
    return _line({"may_concern" if text == case.standing_rule else "rule": _masked(text)})


def _action(case: Case, facts: Mapping[str, object], budget: int) -> list[str]:
    call, found = case.call, case.found
    given: list[object] = [
        {"tool": call.tool, "arguments": without_pleas(call)},
        *({"runs_code_from": code.origin, "code": code.text} for code in found.code),
    ]
    if case.connection:
        given = [{"connection": case.connection, "by_call": call.tool, "on": subject(call.arguments, budget // 10)}]
    if len(_line(given)) > budget:
        raise Refused("review.too_large", limit=budget)
    effects = list(dict.fromkeys(effect.describe() for effect in found.effects))
    about = {
        "cwd": call.cwd,
        "workspace": call.workspace,
        "sandbox": call.sandbox or "unknown",
        "asks_to_widen_sandbox_to": call.escalation,
        "made_by": "a subagent" if call.ancestors else "the agent",
        "effects": [effect.render("en") for effect in effects[:_EFFECTS]],
        "further_effects": len(effects[_EFFECTS:]),
        "would_end_listeners": [listener.render("en") for listener in case.listeners],
        "sent_to_you_because": [concern.render("en") for concern in case.concerns],
        "facts": _masked_value(dict(facts)),
    }
    return [*map(_line, map(_masked_value, given)), _line({key: value for key, value in about.items() if value})]


def _messages(said: Sequence[Said], room: int) -> list[Timed]:
    """Long messages lose their middles before any message is dropped: they are mostly pasted text, and a permission
    or a ban is a sentence or two. The lengths come from a fixed list, so the next review cuts them alike."""
    fitting = (cap for cap in _MESSAGE_CAPS if _size([_message(each, cap, str) for each in said]) <= room * 0.98)
    cap = next(fitting, _MESSAGE_CAPS[-1])
    return _newest([(each.time, _message(each, cap, _masked)) for each in said], room)


def _message(said: Said, cap: int, mask: Callable[[str], str]) -> str:
    question = {"agent_asked": _cut(said.agent_asked, cap, mask)} if said.agent_asked else {}
    return _line({**question, "user": _cut(said.user, cap, mask)})


def _instructions(texts: Sequence[str], room: int) -> list[str]:
    lines = (_line(_cut("\n".join(texts), room * share // 8, _masked)) for share in (7, 4, 1))
    return [line for line in lines if len(line) < room][:1] if texts else []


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


def _newest(lines: Sequence[Timed], room: int) -> list[Timed]:
    kept = []
    for time, line in reversed(lines):
        room -= len(line) + 1
        if room < 0:
            break
        kept.append((time, line))
    return kept[::-1]


def _gap(missing: int, what: str) -> list[str]:
    return [f"[{missing} earlier {what} omitted for lack of room]"] if missing else []


def _timed_size(lines: Sequence[Timed]) -> int:
    return _size([line for _, line in lines])


def _line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _size(lines: Sequence[str]) -> int:
    return sum(len(line) + 1 for line in lines)
