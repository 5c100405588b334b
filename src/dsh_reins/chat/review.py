"""Review's words of `/reins`."""

import time
from collections.abc import Iterator
from contextlib import suppress

import msgspec

from dsh_reins.app import App
from dsh_reins.dsh.calls import SHELL
from dsh_reins.dsh.host.review import describe
from dsh_reins.errors import BadInput
from dsh_reins.locale import Text
from dsh_reins.redact import excerpt
from dsh_reins.review.audit.record import MOST_ROWS
from dsh_reins.review.wording import joined

_HISTORY_ROWS = 10


def status(app: App, session: str, _: str) -> Iterator[Text]:
    call = describe(app.link, session, SHELL, {})
    yield Text("review.mode_on") if call.in_reins_mode else Text("review.mode_off", mode=call.preset)
    yield app.review.stats(session).describe()
    for permit in app.permits.listed(session):
        if permit.scope == "session":
            yield Text("review.in_this_session", rule=permit.text)


def history(app: App, session: str, count: str) -> Iterator[Text]:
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


def check(app: App, session: str, text: str) -> Iterator[Text]:
    if not text:
        raise BadInput("base.chat_usage", word="check", words=Text("review.chat_check"))
    tool, arguments = SHELL, {"command": text}
    name, _, rest = text.partition(" ")
    with suppress(msgspec.DecodeError, RecursionError):
        tool, arguments = name, msgspec.json.decode(rest, type=dict)
    call = describe(app.link, session, tool, arguments)
    case = app.gate.assess(call)
    found = case.found
    verdict = "user" if found.verdict == "review" and found.user_only else found.verdict
    yield Text(f"review.would_{verdict}", rule=found.rule, reason=joined(*case.concerns))
    yield from (Text("review.item", text=text) for text in dict.fromkeys(effect.describe() for effect in found.effects))
    if found.hint:
        yield found.hint
    if not found.hard and not call.in_reins_mode:
        yield Text("review.mode_off", mode=call.preset)


def approve(app: App, session: str, number: str) -> Iterator[Text]:
    """With no number, it lists the questions that were missed."""
    missed = [each for each in app.review.approvals.listed(session) if each.state == "missed"]
    chosen = [each for each in missed if number in ("all", str(each.id))]
    if chosen:
        yield app.review.approve([each.id for each in chosen])
    elif number and number != "all":
        raise BadInput("review.no_question", number=number)
    else:
        yield from (Text("review.numbered", number=each.id, text=each.item().text) for each in missed)
        yield Text("review.how_to_approve" if missed else "review.none_missed")


def allow(app: App, session: str, path: str) -> Iterator[Text]:
    opened = app.review.allowances.open_path(session, path, describe(app.link, session, SHELL, {}).cwd)
    app.review.changed()
    yield Text("review.opened", path=opened)


def forget(app: App, session: str, _: str) -> Iterator[Text]:
    app.review.allowances.forget(session)
    app.sandbox.remove_folder(session)
    for approval in app.review.approvals.listed(session):
        if approval.state == "given":
            app.review.approvals.mark(approval.id, "missed")
    app.review.changed()
    yield Text("review.forgotten")
