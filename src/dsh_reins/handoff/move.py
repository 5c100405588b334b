"""The move. The bundle holds the source still for the whole of it.

The new session's log is the commit point. Whatever fails or is killed, the next look at the journal finds either a
target that DSH loads, and finishes, or none, and gives the source back its messages. Every step may be repeated.
"""

import os
import time
import uuid
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from dsh_reins.dsh.host import HostError, Link, publish, tell
from dsh_reins.dsh.host.handoff import (
    Boundary,
    Goal,
    KeptGoal,
    Message,
    NextGoal,
    Request,
    State,
    Steps,
    describe,
    stop,
)
from dsh_reins.dsh.titles import shown_title
from dsh_reins.errors import Problem, Refused
from dsh_reins.handoff.journal import Journal, Move
from dsh_reins.handoff.transcript import CARRY_ON
from dsh_reins.handoff.writer import Draft
from dsh_reins.locale import Language, Text
from dsh_reins.redact import redact

_SHELL_JOBS = frozenset({"bash", "pwsh"})
"""These run on under an archived session. Any other job may yet start a subagent, which DSH would refuse there."""


class Mover(Struct, frozen=True):
    """Each method gives the session in which the work goes on, or nothing if the move was rolled back."""

    link: Link
    journal: Journal
    language: Language

    def start(self, move: Move, write: Callable[[State], Draft], goal: str) -> str:
        steps = self._steps(move)
        failure: Problem = Refused("handoff.unreadable")
        self.journal.begin(move)
        publish(self.link, "handoff")
        try:
            state = steps.begin()
            draft = write(state)
            carried = {"request": draft.material.request, "touched": draft.material.touched}
            move = self.journal.update(move, kept_goal=_kept(state.goal), **carried)
            steps.create(draft.text, draft.edit)
        except Problem as problem:
            failure = problem
        if not self._is_committed(move):
            raise failure
        return self._retire(self._hand_over(move, self._opening(move, goal), wake=move.step > 0))

    def resume(self, move: Move, at: Boundary) -> str:
        """Take up a recorded move where it stopped, and pass on what has reached the source since."""
        if move.state != "begun":
            self._forward(move, at)
            return self._retire(move)
        if not self._is_committed(move):
            return ""
        if not at.stopped:
            return self._retire(self._hand_over(move, self._opening(move, move.goal), wake=move.step > 0))
        stop(self.link, move.target)  # It may have been woken just before the stop.
        resting = move.kept_goal and replace(move.kept_goal, armed=False)
        return self._retire(self._hand_over(replace(move, kept_goal=resting), [], wake=at.step > 0))

    def _is_committed(self, move: Move) -> bool:
        """Rolls back a move whose target DSH cannot load."""
        steps = self._steps(move)
        if steps.read_back():
            return True
        steps.abandon(move.owed)
        self.journal.undo(move)
        publish(self.link, "handoff")
        return False

    def _hand_over(self, move: Move, opening: list[Message], *, wake: bool) -> Move:
        steps = self._steps(move)
        self._attempt(steps.place)
        self._attempt(steps.move_schedules)
        goal = _next_goal(describe(self.link, move.source).goal, move.kept_goal) if move.kept_goal else None
        steps.carry_on(opening=opening, owed=move.owed, goal=goal, wake=wake or bool(opening))
        move = self.journal.update(move, state="moved")
        publish(self.link, "handoff", {"source": move.source, "target": move.target})
        return move

    def _forward(self, move: Move, at: Boundary) -> None:
        """A prompt, a job's or a subagent's result, or the user's Stop."""
        steps = Steps(self.link, move.source, self.journal.goes_on_in(move.source))
        if at.stopped:
            stop(self.link, steps.target)
        steps.carry_on(wake=at.step > 0 or not at.stopped)

    def _retire(self, move: Move) -> str:
        """Link the source to its successor, and archive it unless that would stall work under it."""
        if move.state == "moved":
            steps = self._steps(move)
            words = Text("handoff.link", target=move.target).render(self.language)
            steps.add_link(Message(f"{move.target}-link", words))
            under = steps.dependants()
            if not under.subagents and _SHELL_JOBS.issuperset(under.job_kinds) and steps.archive():
                self.journal.update(move, state="retired")
                publish(self.link, "handoff")
        return self.journal.goes_on_in(move.source)

    def _steps(self, move: Move) -> Steps:
        return Steps(self.link, move.source, move.target)

    def _attempt(self, step: Callable[[], None]) -> None:
        """The work matters more than its title. A schedule that stays behind still reaches the target."""
        try:
            step()
        except HostError as error:
            tell(self.link, error.text)

    def _opening(self, move: Move, goal: str) -> list[Message]:
        if goal:
            return [Message(f"{move.target}-goal", goal, from_user=True)]
        if move.step > 1:
            return [Message(f"{move.target}-{CARRY_ON}", Text("handoff.carry_on").render(self.language))]
        return []


def _kept(goal: Goal | None) -> KeptGoal | None:
    """Rounds already used stay used, so that handoffs cannot stretch the limit. DSH accepts no fewer than one."""
    if not goal or goal.phase == "complete":
        return None
    left = goal.max_goal_rounds - goal.rounds_started
    return KeptGoal(rounds=max(left, 1), armed=goal.activation == "armed" and left > 0)


def _next_goal(goal: Goal | None, kept: KeptGoal) -> NextGoal | None:
    if not goal or goal.phase == "complete":
        return None
    if goal.phase == "paused":
        return NextGoal(goal.objective, kept.rounds, "paused")
    if goal.phase == "blocked":
        return NextGoal(goal.objective, kept.rounds, "blocked", goal.blocked_reason)
    return NextGoal(goal.objective, kept.rounds, "armed" if kept.armed else "disarmed")


def planned(at: Boundary, request: Request) -> Move:
    return Move(
        source=at.session,
        target=f"session-{uuid.uuid4()}",
        time=time.time() * 1000,
        worker=os.getpid(),
        by=request.by,
        title=shown_title(at.title),
        tokens=at.tokens,
        step=at.step,
        owed=at.owed,
        goal=redact(request.goal),
    )
