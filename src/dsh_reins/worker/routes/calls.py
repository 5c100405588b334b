"""Each tool call, before and after it runs."""

from msgspec import Struct

from dsh_reins import pipeline
from dsh_reins.app import App
from dsh_reins.call_steps import Amendment, Result
from dsh_reins.dsh.calls import Call, Decision
from dsh_reins.worker.routing import host


class Ended(Struct, frozen=True):
    call: Call
    result: Result
    waiting: dict[str, str]


@host
def before(app: App, call: Call) -> Decision:
    app.lineage.confirm(call.top_session)
    return pipeline.before(app, call)


@host
def after(app: App, ended: Ended) -> Amendment:
    return pipeline.after(app, ended.call, ended.result, ended.waiting)
