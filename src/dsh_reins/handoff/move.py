"""The move. The bundle holds the source still for the whole of it.

The new session's log is the commit point. Whatever fails or is killed, the next look at the journal finds either a
target that DSH loads, and finishes, or none, and gives the source back its messages. Every step may be repeated.
"""

import os
import time
import uuid
from collections.abc import Callable

from msgspec import Struct

from dsh_reins.dsh.host import HostError, Link, publish, tell
from dsh_reins.dsh.host.handoff import Boundary, Goal, KeptGoal, Message, Request, State, Steps
from dsh_reins.errors import Problem, Refused
from dsh_reins.handoff.journal import Journal, Move
from dsh_reins.handoff.transcript import CARRY_ON
from dsh_reins.handoff.writer import Draft
from dsh_reins.locale import Language, Text
from dsh_reins.redact import redact


class Mover(Struct, frozen=True):
    link: Link
    journal: Journal
    language: Language

    def move(self, move: Move, write: Callable[[State], Draft] | None = None, goal: str = "") -> str:
        """Make a new move, with `write`; without it, take up a recorded one where it stopped.

        Gives the session in which the work goes on, or nothing if a recorded move was rolled back.
        """
        steps, journal = Steps(self.link, move.source, move.target), self.journal
        failure: Problem = Refused("handoff.unreadable")
        if write:
            journal.begin(move)
            try:
                state = steps.begin()
                draft = write(state)
                carried = {"request": draft.material.request, "touched": draft.material.touched}
                move = journal.update(move, kept_goal=_kept(state.goal), **carried)
                steps.create(draft.text)
            except Problem as problem:
                failure = problem

        if move.state == "begun":
            if not steps.read_back():
                steps.abandon(move.owed)
                journal.undo(move)
                if write:
                    raise failure
                return ""
            self._attempt(steps.place)
            self._attempt(steps.move_schedules)
            opening = self._opening(move, goal or move.goal)
            steps.carry_on(opening=opening, owed=move.owed, goal=move.kept_goal, wake=bool(opening or move.step))
            move = journal.update(move, state="moved")
            publish(self.link, "handoff", {"source": move.source, "target": move.target})
        else:  # Something has reached the source since: a prompt, or a job's or a subagent's result.
            Steps(self.link, move.source, journal.current(move.source)).carry_on(wake=True)

        link = Message(f"{move.target}-link", Text("handoff.link", target=move.target).render(self.language))
        if move.state == "moved" and steps.retire(link):
            journal.update(move, state="retired")
            publish(self.link, "handoff")
        return journal.current(move.source)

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


def planned(at: Boundary, request: Request) -> Move:
    return Move(
        source=at.session,
        target=f"session-{uuid.uuid4()}",
        time=time.time() * 1000,
        worker=os.getpid(),
        by=request.by,
        title=redact(at.title),
        tokens=at.tokens,
        step=at.step,
        owed=at.owed,
        goal=redact(request.goal),
    )
