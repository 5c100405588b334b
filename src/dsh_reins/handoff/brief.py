"""The brief: the one message that a new session starts from. Its head is always made afresh; its body can be edited."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from dsh_reins.dsh.events import Todo
from dsh_reins.dsh.host.handoff import Running
from dsh_reins.handoff.injection import screened
from dsh_reins.handoff.quote import cut, fitting, one_line, size, tagged
from dsh_reins.handoff.touched import Touched
from dsh_reins.handoff.transcript import Turn
from dsh_reins.handoff.turns import digest, verbatim
from dsh_reins.locale import Language, Text
from dsh_reins.redact import redact

RECENT_TURNS = 5

_NOTES = re.compile(r"<agent-notes>(.*?)</agent-notes>", re.DOTALL)
_LINE_BYTES = 300


class Material(Struct, frozen=True, kw_only=True):
    """What the logs say of the work so far."""

    turns: list[Turn]
    """Oldest first. They reach into earlier generations when the last one had few."""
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
    """Each section has a share of the room, and the recent turns have all that is left."""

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
    older, recent = material.turns[:-RECENT_TURNS], material.turns[-RECENT_TURNS:]
    sections = [
        _section("done", todos("completed") or [say("see_turns")], language),
        _section("under_way", under_way or [say("see_turns" if material.mid_turn else "nothing")], language),
        _section("next", todos("pending") or [say("nothing_listed")], language),
        _section("notes", [tagged("agent-notes", notes)] if notes else [], language),
        files("changed", material.touched.changed),
        files("read", material.touched.read),
        _section("older", [digest(older, limit // 10)], language),
    ]
    text = "\n\n".join(filter(None, sections))
    return _with_turns(text, "recent", recent, limit, language)


def edited_body(text: str, later: Sequence[Turn], limit: int, language: Language) -> str:
    """The user's text, and what the session did while they were editing it."""
    if not text.startswith("#"):  # It would read as one more standing rule.
        text = _section("edited", [text], language)
    return _with_turns(text, "later", later, limit, language)


def _with_turns(text: str, title: str, turns: Sequence[Turn], limit: int, language: Language) -> str:
    room = limit - size(text) - size(_section(title, ["\n\n"], language))
    return "\n\n".join(filter(None, (text, _section(title, [verbatim(turns, room)], language))))


def _section(name: str, lines: Sequence[str], language: Language) -> str:
    return "\n".join((f"## {Text(f'handoff.title_{name}').render(language)}", *lines)) if any(lines) else ""
