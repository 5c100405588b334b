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

    def move(self, at: Boundary, request: Request, write: Callable[[State], Draft]) -> str:
        """Gives the new session. Raises if the source stays, as it was."""
        move = _planned(at, request)
        self.journal.begin(move)
        steps = Steps(self.link, move.source, move.target)
        failure: Problem = Refused("handoff.unreadable")
        try:
            state = steps.begin()
            draft = write(state)
            carried = {"request": draft.material.request, "touched": draft.material.touched}
            move = self.journal.update(move, kept_goal=_kept(state.goal), **carried)
            steps.create(draft.text)
        except Problem as problem:
            failure = problem
        if not self.settle(move, goal=request.goal):
            raise failure
        return move.target

    def settle(self, move: Move, goal: str = "") -> bool:
        """Finish a move that was begun, or undo it. True if it stands."""
        steps = Steps(self.link, move.source, move.target)
        if not steps.read_back():
            steps.abandon(move.owed)
            self.journal.undo(move)
            return False
        for step in (steps.place, steps.move_schedules):
            try:
                step()
            except HostError as error:  # The work matters more. Schedules that stay still reach the target.
                tell(self.link, error.text)
        opening = self._opening(move, goal or move.goal)
        steps.carry_on(opening=opening, owed=move.owed, goal=move.kept_goal, wake=bool(opening or move.step))
        move = self.journal.update(move, state="moved")
        publish(self.link, "handoff", {"source": move.source, "target": move.target})
        self.retire(move)
        return True

    def retire(self, move: Move) -> None:
        link = Message(f"{move.target}-link", Text("handoff.link", target=move.target).render(self.language))
        if Steps(self.link, move.source, move.target).retire(link):
            self.journal.update(move, state="retired")

    def forward(self, source: str) -> str:
        """Pass on what reached a session after it moved: a prompt, or a job's or a subagent's result."""
        current = self.journal.current(source)
        Steps(self.link, source, current).carry_on(wake=True)
        return current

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


def _planned(at: Boundary, request: Request) -> Move:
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
