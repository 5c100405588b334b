"""One call's way through Reins: review, then each declared step before it runs, and those steps again after."""

from functools import cache

from msgspec import structs

from dsh_reins.app import App
from dsh_reins.call_steps import Amendment, CallStep, Preparation, Result
from dsh_reins.capability import declared
from dsh_reins.dsh.calls import Call, Decision
from dsh_reins.dsh.host import tell
from dsh_reins.errors import Problem


@cache
def step_names() -> tuple[str, ...]:
    return tuple(capability.name for capability in declared() if capability.joins_calls)


def _step(app: App, name: str) -> CallStep:
    step: CallStep = getattr(app, name)
    return step


def before(app: App, call: Call) -> Decision:
    prepared: dict[str, Preparation] = {}
    decision = app.gate.check(
        call, prepare=lambda cleared: prepared.update((name, _step(app, name).before(cleared)) for name in step_names())
    )
    if not decision.allow:
        return decision
    return structs.replace(
        decision,
        prepared={name: each.data for name, each in prepared.items() if each.data is not None},
        waiting={name: each.wants for name, each in prepared.items() if each.wants != "nothing"},
    )


def after(app: App, call: Call, result: Result, waiting: dict[str, str]) -> Amendment:
    """The call has run, so a step that fails costs only its own notes."""
    notes: list[str] = []
    for name in filter(waiting.__contains__, step_names()):
        try:
            notes += _step(app, name).after(call, result).notes
        except Problem as problem:
            tell(app.link, problem.text, "fail")
    return Amendment(tuple(notes))
