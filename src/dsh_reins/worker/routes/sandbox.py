"""The sandbox's seam."""

from typing import Literal

from msgspec import Struct

from dsh_reins.app import App
from dsh_reins.dsh.calls import Call, Decision
from dsh_reins.sandbox.masks import Masks
from dsh_reins.sandbox.plan import Wrapping
from dsh_reins.sandbox.service import Ending
from dsh_reins.sandbox.supervisor.permits import Peer
from dsh_reins.worker.routing import host


class Ended(Struct, frozen=True):
    call: Call
    ending: Ending
    errors: str = ""


class Afterwards(Struct, frozen=True):
    masks: Masks
    notes: list[str]


class FailedStart(Struct, frozen=True):
    call: Call
    wrapping: Wrapping


class Reaching(Struct, frozen=True):
    call: Call
    kind: Literal["host", "local", "socket"]
    name: str
    port: int
    program: str


@host
def warm(app: App) -> None:
    app.link.spawn(lambda: app.sandbox.warm())


@host
def wrapping(app: App, call: Call) -> Wrapping:
    return app.sandbox.wrapping_for_program(call)


@host
def ended(app: App, asked: Ended) -> Afterwards:
    return Afterwards(*app.sandbox.ended(asked.call, asked.ending, asked.errors))


@host
def failed(app: App, asked: FailedStart) -> str:
    return app.sandbox.check_start(asked.call, asked.wrapping)


@host
def reach(app: App, asked: Reaching) -> Decision:
    return app.sandbox.reach(asked.call, Peer(asked.kind, asked.name, asked.port), asked.program)
