"""Tool calls, and `/reins`."""

from dsh_reins.app import App
from dsh_reins.dsh.calls import Call, Decision
from dsh_reins.worker.routes.reins import health_lines
from dsh_reins.worker.routing import Command, host, reply


@host
def check(app: App, call: Call) -> Decision:
    decision: Decision = app.review.check(call)
    return decision


@host
def command(app: App, typed: Command) -> str:
    return reply(app, health_lines(app))
