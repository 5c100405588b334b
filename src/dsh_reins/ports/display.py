"""Listeners as a person reads them, in the terminal and in chat."""

import os
import time
from collections.abc import Iterator, Sequence

from dsh_reins.locale import Text
from dsh_reins.ports.records import Listener, Origin
from dsh_reins.ports.stop import name_of

_UNITS = ((86400, "days"), (3600, "hours"), (60, "minutes"), (1, "seconds"))


def age(started: float | None) -> Text | str:
    if not started:
        return "-"
    seconds = max(time.time() - started, 1)
    size, unit = next(pair for pair in _UNITS if seconds >= pair[0])
    return Text(f"ports.{unit}", count=int(seconds // size))


def starter(origin: Origin) -> Text | str:
    """Enough of the session's id for any command that takes one."""
    if not origin.top_session:
        return "-"
    session = origin.top_session.removeprefix("session-")[:8]
    key = "by_terminal" if origin.terminal else "by_turn" if origin.turn else "by_session"
    by = Text(f"ports.{key}", session=session, turn=origin.turn, terminal=origin.terminal)
    return Text(f"ports.by_{origin.level}", by=by)


def pids(listener: Listener) -> str:
    return ",".join(map(str, listener.pids[:3])) + (",…" if listener.pids[3:] else "") or "-"


def row(listener: Listener) -> tuple[object, ...]:
    return (
        listener.port,
        listener.address + " *" * listener.exposed,
        pids(listener),
        listener.program or "-",
        age(listener.started),
        os.path.basename(listener.project) or "-",
        starter(listener.origin),
        listener.command[:79] + "…" if listener.command[80:] else listener.command,
    )


def details(listener: Listener) -> Iterator[Text]:
    yield Text("ports.exposed_at" if listener.exposed else "ports.local_at", endpoint=listener.endpoint)
    origin = listener.origin
    facts: list[tuple[str, object]] = [
        *(
            ("process", Text("ports.process_line", pid=one.pid, age=age(one.started), command=one.command))
            for one in listener.processes
        ),
        ("project", listener.project),
        ("origin", Text(f"ports.level_{origin.level}", evidence=origin.evidence)),
        ("session", origin.top_session),
        ("subagent", origin.session != origin.top_session and origin.session),
        (
            "call",
            origin.call
            and Text("ports.call_line", call=origin.call, tool=origin.tool, turn=origin.turn, step=origin.step),
        ),
        ("request", origin.request and " ".join(origin.request.split())),
        ("owner", listener.owner and name_of(listener.owner)),
        ("protected", not listener.owner and listener.processes and listener.processes[0].protected),
    ]
    yield from (Text(f"ports.fact_{name}", value=value) for name, value in facts if value)


def shown(listeners: Sequence[Listener], *, everything: bool) -> list[Listener]:
    """This project's first."""
    groups = ("project", "development", "other")[: 3 if everything else 2]
    return [listener for group in groups for listener in listeners if listener.group == group]


def chat(listeners: Sequence[Listener], notice: Text | None, port: int | None, *, everything: bool) -> Iterator[Text]:
    if notice:
        yield notice
    if port is not None:
        yield from [line for one in listeners for line in details(one)] or [Text("ports.free", port=port)]
        return
    rows = shown(listeners, everything=everything)
    yield Text("ports.chat_head", count=len(rows))
    for one in rows:
        where = Text("ports.exposed_at", endpoint=one.endpoint) if one.exposed else one.endpoint
        facts = {"program": one.program or "-", "pids": pids(one), "age": age(one.started), "by": starter(one.origin)}
        yield Text("ports.chat_row", where=where, **facts)
    if len(rows) < len(listeners):
        yield Text("ports.more", count=len(listeners) - len(rows), command="/ports all")
