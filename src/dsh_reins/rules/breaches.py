"""The record of changes that broke a standing rule. Each needs the user until it is taken back or dismissed."""

import os
import shlex
import time
from collections.abc import Callable, Collection, Sequence

import msgspec
from msgspec import Struct

from dsh_reins.attention import Action, Item
from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.host import Link, publish, tell
from dsh_reins.errors import Refused
from dsh_reins.locale import Text
from dsh_reins.redact import redact
from dsh_reins.store import Schema, Store

SCHEMA = Schema("rule_breaches", ("CREATE TABLE rule_breaches (id INTEGER PRIMARY KEY AUTOINCREMENT, breach BLOB)",))
_PATHS_SHOWN = 3
_PATHS_KEPT = 10
_LISTED = 50

InForce = Callable[[str, Collection[str]], set[tuple[int, str, str]]]
"""Given a session and some of its calls: the turn, call and absolute path of each change that is not taken back."""


class Breach(Struct, frozen=True, kw_only=True):
    session: str
    turn: int
    """A model may use a call's id again in a later turn."""
    call: str
    time: float
    rule: str
    shown: str
    """The first few paths."""
    more: int
    paths: tuple[str, ...]
    """All of them, absolute. Empty where a command cannot name them, so that the whole call is taken back."""
    is_certain: bool

    @property
    def text(self) -> Text:
        paths = Text("rules.more_paths", paths=self.shown, count=self.more) if self.more else self.shown
        return Text("rules.breach" if self.is_certain else "rules.maybe_breach", rule=self.rule, paths=paths)


def breach_of(call: Call, turn: int, rule: str, paths: Sequence[str], *, is_certain: bool) -> Breach:
    shown = ", ".join(path.removeprefix(os.path.join(call.workspace, "")) for path in paths[:_PATHS_SHOWN])
    can_name = len(paths) <= _PATHS_KEPT and all(path.isprintable() and redact(path) == path for path in paths)
    return Breach(
        session=call.top_session,
        turn=turn,
        call=call.call_id,
        time=time.time(),
        rule=redact(rule),
        shown=redact(os.fsencode(shown).decode(errors="backslashreplace")),
        more=len(paths[_PATHS_SHOWN:]),
        paths=tuple(paths) if can_name else (),
        is_certain=is_certain,
    )


class Breaches:
    def __init__(self, store: Store, link: Link, in_force: InForce) -> None:
        self._store, self._link, self._in_force = store, link, in_force

    def add(self, breach: Breach) -> None:
        tell(self._link, breach.text)
        with self._store.write(SCHEMA) as db:
            db.execute("INSERT INTO rule_breaches VALUES (NULL, ?)", (msgspec.json.encode(breach),))
        publish(self._link, "attention")

    def attention(self) -> list[Item]:
        rows = self._store.read(SCHEMA, "SELECT id, breach FROM rule_breaches ORDER BY id DESC LIMIT ?", (_LISTED,))
        breaches = {number: msgspec.json.decode(record, type=Breach) for number, record in rows}
        calls = {breach.call for breach in breaches.values()}
        in_force = {session: self._in_force(session, calls) for session in {each.session for each in breaches.values()}}
        return [_item(number, each) for number, each in breaches.items() if _stands(each, in_force[each.session])]

    def dismiss(self, number: int) -> None:
        with self._store.write(SCHEMA) as db:
            if not db.execute("DELETE FROM rule_breaches WHERE id = ?", (number,)).rowcount:
                raise Refused("rules.no_breach", number=number)
        publish(self._link, "attention")


def _stands(breach: Breach, in_force: set[tuple[int, str, str]]) -> bool:
    changed = (path for turn, call, path in in_force if (turn, call) == (breach.turn, breach.call))
    return any(path in breach.paths or not breach.paths for path in changed)


def _item(number: int, breach: Breach) -> Item:
    words = ["undo", breach.session, "--turn", str(breach.turn), "--call", breach.call]
    words += (word for path in breach.paths for word in ("--path", path))
    choice = {"what": "call", "turn": breach.turn, "call": breach.call, "paths": breach.paths}
    take_back = Action(
        Text("rules.take_back" if breach.paths else "rules.take_back_call"),
        "checkpoints.take_back",
        {"session": breach.session, "choice": choice},
        shlex.join(words),
    )
    dismiss = Action(Text("rules.dismiss"), "rules.dismiss", {"id": number}, f"rules dismiss {number}")
    return Item(
        id=f"rules-{number}",
        kind="changes",
        session=breach.session,
        time=breach.time,
        text=breach.text,
        # What may be the user's own edit is taken back only after a preview.
        actions=(take_back, dismiss) if breach.is_certain else (dismiss,),
    )
