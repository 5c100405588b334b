"""The brief: the one message that a new session starts from. Its head is always made afresh; its body can be edited."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from dsh_reins.dsh.events import Todo
from dsh_reins.dsh.host.handoff import Running
from dsh_reins.handoff.injection import screened
from dsh_reins.handoff.quote import cut, cut_mark, escaped, fitting, one_line, size, tagged
from dsh_reins.handoff.touched import Touched
from dsh_reins.handoff.transcript import Turn
from dsh_reins.handoff.turns import digest, verbatim
from dsh_reins.locale import Language, Text
from dsh_reins.redact import redact
from dsh_reins.user_record import user_record

RECENT_TURNS = 5

_NOTES = re.compile(r"<agent-notes>(.*?)</agent-notes>", re.DOTALL)
_LINE_BYTES = 300
_HEADING_BYTES = 100
_RECORD_BYTES = 2000
"""Enough for the record's heading and the first message."""
_RECENT_SHARE = 0.45
_OLDER_SHARE = 0.1
"""What the last turns and the older ones are sure of, however much the user has written."""


class Material(Struct, frozen=True, kw_only=True):
    """What the logs say of the work so far."""

    turns: list[Turn]
    """Oldest first. They reach into earlier generations."""
    messages: Sequence[str] = ()
    """All that the user typed in the whole conversation, oldest first."""
    unreadable: Sequence[int] = ()
    """The generations whose logs are missing or damaged."""
    edits: Sequence[tuple[str, str]] = ()
    """What the user wrote into earlier briefs, oldest first, each after its ref."""
    request: str = ""
    """The user's words that the unfinished turn answers, redacted."""
    todos: Sequence[Todo] = ()
    touched: Touched = Touched()
    earlier_notes: str = ""

    @property
    def mid_turn(self) -> bool:
        return bool(self.turns) and not self.turns[-1].ending


def notes_in(brief: str) -> str:
    return "\n".join(_NOTES.findall(brief))


def head(generation: int, goal: str | Text, rules: Sequence[str], limit: int, language: Language) -> str:
    """A goal is quoted only when it was set as one. A past request never becomes one: it may have been a one-off."""
    kept = fitting((f"- {rule}" for rule in rules), limit // 3)
    if len(kept) < len(rules):
        kept.append(Text("handoff.brief_more_rules", count=len(rules) - len(kept)).render(language))
    sections = (
        Text("handoff.brief_intro", generation=generation).render(language),
        _section(
            "goal", [goal.render(language) if isinstance(goal, Text) else cut(redact(goal), limit // 10)], language
        ),
        _section("rules", kept, language),
    )
    return "\n\n".join(filter(None, sections))


def body(material: Material, running: Sequence[Running], notes: str, limit: int, language: Language) -> str:
    """Each section has a share of the room, and the conversation has all that is left."""

    def say(key: str, **params: object) -> str:
        return Text(f"handoff.brief_{key}", **params).render(language)

    def listed(items: Iterable[str], count: int, share: int) -> list[str]:
        lines = fitting((f"- {one_line(item, _LINE_BYTES)}" for item in items), limit // share)
        return lines + [say("more", count=count - len(lines))] * (len(lines) < count)

    def todos(status: str) -> list[str]:
        found = [todo.content for todo in material.todos if todo.status == status]
        return listed(found, len(found), 30)

    def files(kind: str, paths: Sequence[str]) -> str:
        return _section(kind, listed(paths, len(paths), 20), language)

    request = [say("request"), tagged("user-said", cut(material.request, limit // 8))] if material.request else []
    labels = (f"{say(item.kind, id=item.id)} {item.label}" for item in running)
    under_way = [*request, *todos("in_progress"), *listed(labels, len(running), 20)]
    notes = cut(screened(redact(notes)), limit // 5).strip()
    sections = [
        _section("edits", quoted_edits(material.edits, limit // 5, language), language),
        _section("done", todos("completed") or [say("see_turns")], language),
        _section("under_way", under_way or [say("see_turns" if material.mid_turn else "nothing")], language),
        _section("next", todos("pending") or [say("nothing_listed")], language),
        _section("notes", [tagged("agent-notes", notes)] if notes else [], language),
        files("changed", material.touched.changed),
        files("deleted", material.touched.deleted),
        files("read", material.touched.read),
    ]
    state = "\n\n".join(filter(None, sections))
    said, older, recent = _conversation(material, limit - size(state) - 3 * _HEADING_BYTES, language)
    whole = (
        _section("said", [said], language),
        state,
        _section("older", [older], language),
        _section("recent", [recent], language),
    )
    return "\n\n".join(filter(None, whole))


def _conversation(material: Material, room: int, language: Language) -> tuple[str, str, str]:
    """The user's messages, the older turns and the last turns. Each takes the room that the others do not need."""
    older, recent = material.turns[:-RECENT_TURNS], material.turns[-RECENT_TURNS:]
    for_older = size(digest(older, int(room * _OLDER_SHARE)))
    for_recent = size(verbatim(recent, int(room * _RECENT_SHARE)))
    in_recent = sum(entry.kind == "user" for turn in recent for entry in turn.entries)
    if in_recent >= len(material.messages):  # The record would only repeat them, so it need not crowd them out.
        for_recent = size(verbatim(recent, room - min(_RECORD_BYTES, room // 2) - for_older))
    gaps = [Text("handoff.brief_unreadable", generation=number).render(language) for number in material.unreadable]
    record = user_record(material.messages, room - for_older - for_recent - sum(map(size, gaps)), language)
    said = "\n".join(filter(None, (escaped(record), *gaps)))
    last = verbatim(recent, room - size(said) - for_older)
    return said, digest(older, room - size(said) - size(last)), last


def quoted_edits(edits: Sequence[tuple[str, str]], limit: int, language: Language) -> list[str]:
    """They share the room evenly, and what a short one leaves goes to the longer ones."""
    if not edits:
        return []
    shown = {}
    for left, (ref, text) in zip(range(len(edits), 0, -1), sorted(edits, key=lambda edit: size(edit[1])), strict=True):
        shown[ref] = tagged("user-edit", cut(text, limit // left, cut_mark(ref)), f' ref="{ref}"')
        limit -= size(shown[ref])
    return [Text("handoff.brief_edits").render(language), *(shown[ref] for ref, _ in edits)]


def edited_body(text: str, later: Sequence[Turn], limit: int, language: Language) -> str:
    """The user's text, and what the session did while they were editing it."""
    if not text.startswith("#"):  # It would read as one more standing rule.
        text = _section("edited", [text], language)
    since = verbatim(later, limit - size(text) - _HEADING_BYTES)
    return "\n\n".join(filter(None, (text, _section("later", [since], language))))


def _section(name: str, lines: Sequence[str], language: Language) -> str:
    return "\n".join((f"## {Text(f'handoff.title_{name}').render(language)}", *lines)) if any(lines) else ""
