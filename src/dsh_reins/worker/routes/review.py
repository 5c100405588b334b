"""Tool calls, the review tab, and `/reins`."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from dsh_reins.app import App
from dsh_reins.dsh.calls import Call, Decision
from dsh_reins.dsh.host import publish
from dsh_reins.dsh.host.review import describe
from dsh_reins.errors import BadInput, Problem
from dsh_reins.locale import Text
from dsh_reins.redact import excerpt
from dsh_reins.review.allowances import Allowed
from dsh_reins.review.audit.history import Row
from dsh_reins.review.audit.record import Only, Stats
from dsh_reins.review.gate import under_review
from dsh_reins.review.service import Scope
from dsh_reins.worker.routes.reins import health_lines
from dsh_reins.worker.routing import Command, host, page, reply

SHELL = "pwsh" if sys.platform == "win32" else "bash"
MOST_ROWS = 1000
_HISTORY_ROWS = 10


class Listing(Struct, frozen=True):
    session: str | None = None
    only: Only = "all"
    limit: Annotated[int, Meta(ge=0, le=MOST_ROWS)] = 50


class Listed(Struct, frozen=True):
    stats: Stats
    rows: list[Row]
    allowed: Allowed


class Allowing(Struct, frozen=True):
    id: int
    scope: Scope


class Session(Struct, frozen=True):
    session: str


@host
def warm(app: App) -> None:
    app.link.spawn(lambda: app.review.warm(SHELL))


@host
def check(app: App, call: Call) -> Decision:
    return app.review.gate.check(call)


@page
def log(app: App, asked: Listing) -> Listed:
    allowed = app.review.allowances.of(asked.session) if asked.session else Allowed()
    return Listed(app.review.stats(asked.session), app.review.log(asked.session, asked.only, asked.limit), allowed)


@page
def allow(app: App, asked: Allowing) -> None:
    app.review.allow_kind(asked.id, asked.scope)


@page
def forget(app: App, asked: Session) -> None:
    app.review.forget(asked.session)


@host
def command(app: App, typed: Command) -> str:
    word, *rest = typed.text.split(maxsplit=1) or ["status"]
    if word not in _WORDS:
        raise BadInput("review.usage", word=word)
    return reply(app, _WORDS[word](app, typed.session, "".join(rest)))


def _status(app: App, session: str, _: str) -> Iterator[Text]:
    call = describe(app.link, session, SHELL, {})
    yield Text("review.mode_on") if under_review(call) else Text("review.mode_off", mode=call.preset)
    for part in (_totals, _context, _standing, _allowed):
        try:
            yield from part(app, session)
        except Problem as problem:
            yield problem.reason
    yield from health_lines(app)


def _totals(app: App, session: str) -> Iterator[Text]:
    yield app.review.stats(session).describe()


def _context(app: App, session: str) -> Iterator[Text]:
    yield from app.handoff.status(session)


def _standing(app: App, session: str) -> Iterator[Text]:
    rules = app.rules.standing(session)
    yield Text("review.standing_count", count=len(rules))
    yield from (Text("review.item", text=rule.text) for rule in rules)


def _allowed(app: App, session: str) -> Iterator[Text]:
    allowed = app.review.allowances.of(session)
    for rule in allowed.rules:
        yield Text(
            "review.allowed_unconfined" if rule.unconfined else "review.allowed_rule", rule=rule.command or rule.tool
        )
    yield from (Text("review.allowed_path", path=path) for path in allowed.paths)


def _history(app: App, session: str, count: str) -> Iterator[Text]:
    if count and not (count.isdecimal() and len(count) < 5 and 0 < int(count) <= MOST_ROWS):
        raise BadInput("review.bad_count", count=count, most=MOST_ROWS)
    rows = app.review.log(session, "all", int(count or _HISTORY_ROWS))
    if not rows:
        yield Text("review.no_decisions")
    for row in rows:
        yield Text(
            "review.history_row",
            time=time.strftime("%H:%M:%S", time.localtime(row.time / 1000)),
            outcome=row.outcome,
            tool=row.tool,
            action=excerpt(" ".join(row.action.split()), 120),
            rule=row.rule,
            reason=row.reason,
        )


def _check(app: App, session: str, text: str) -> Iterator[Text]:
    if not text:
        raise BadInput("review.usage", word="check")
    tool, arguments = SHELL, {"command": text}
    name, _, rest = text.partition(" ")
    with suppress(msgspec.DecodeError, RecursionError):
        tool, arguments = name, msgspec.json.decode(rest, type=dict)
    call = describe(app.link, session, tool, arguments)
    found = app.review.gate.assess(call)
    verdict = "user" if found.verdict == "review" and found.user_only else found.verdict
    yield Text(f"review.would_{verdict}", rule=found.rule, reason=found.reason)
    yield from (Text("review.item", text=text) for text in dict.fromkeys(effect.describe() for effect in found.effects))
    if found.hint:
        yield found.hint
    if not found.hard and not under_review(call):
        yield Text("review.mode_off", mode=call.preset)


def _allow(app: App, session: str, path: str) -> Iterator[Text]:
    opened = app.review.allowances.open_path(session, path, describe(app.link, session, SHELL, {}).cwd)
    publish(app.link, "review")
    yield Text("review.opened", path=opened)


def _forget(app: App, session: str, _: str) -> Iterator[Text]:
    app.review.forget(session)
    yield Text("review.forgotten")


def _help(app: App, session: str, _: str) -> Iterator[Text]:
    yield Text("review.usage.hint")


_WORDS: dict[str, Callable[[App, str, str], Iterator[Text]]] = {
    "status": _status,
    "history": _history,
    "check": _check,
    "allow": _allow,
    "forget": _forget,
    "help": _help,
}
