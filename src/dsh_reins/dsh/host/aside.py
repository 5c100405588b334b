"""Forking a session into a hidden, read-only child, and driving that child (bundle/host/seams/aside.js)."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from dsh_reins.dsh.host import Link


class Fork(Struct, frozen=True):
    turn: int
    """The last turn inherited."""
    unfinished: str = ""
    """The text that the parent's model had streamed, but not finished, at the fork."""


class Question(Struct, frozen=True):
    id: str
    text: str


class Step(Struct, frozen=True):
    """One of the child's own events: a question `queued`, then `withdrawn` or `asked`, `answered`, its turn `ended`."""

    kind: Literal["queued", "withdrawn", "asked", "answered", "ended"]
    id: str = ""
    text: str = ""
    """The message; for an ended turn, its error."""
    outcome: str = ""
    """DSH's reason for the end of a turn."""


class Activity(Struct, frozen=True):
    running: bool
    steps: tuple[Step, ...]


def fork(link: Link, parent: str, aside: str, turn: int | None) -> Fork:
    """Cut at the end of `turn`; at the present if that is None or still running."""
    return link.call("aside.fork", {"parent": parent, "aside": aside, "turn": turn}, Fork)


def send(link: Link, aside: str, questions: Sequence[Question], *, standing: str, note: str, zone: str) -> None:
    """Queue the questions, a turn for each. `standing` goes with every request, `note` only before the first."""
    params = {"aside": aside, "questions": questions, "standing": standing, "note": note, "zone": zone}
    link.call("aside.send", params, type(None))


def withdraw(link: Link, aside: str, question: str) -> bool:
    """Take a question out of the queue for good. False if a step has taken it."""
    return link.call("aside.withdraw", {"aside": aside, "question": question}, bool)


def activity(link: Link, aside: str) -> Activity:
    return link.call("aside.activity", {"aside": aside}, Activity)


def wait(link: Link, aside: str, seconds: float) -> None:
    """Until the child is idle."""
    link.call("aside.wait", {"aside": aside}, type(None), seconds)


def stop(link: Link, aside: str) -> None:
    link.call("aside.stop", {"aside": aside}, type(None))


def unload(link: Link, aside: str) -> None:
    link.call("aside.unload", {"aside": aside}, type(None))


def promote(link: Link, aside: str, *, title: str, note: str) -> str:
    """Copy the child to an ordinary, listed session in the default permission mode. Gives that session's id."""
    return link.call("aside.promote", {"aside": aside, "title": title, "note": note}, str)


def lacking(link: Link) -> list[str]:
    """The names of what asides need and this DSH does not have."""
    return link.call("aside.lacking", None, list[str])
