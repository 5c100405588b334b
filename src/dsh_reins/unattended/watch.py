"""Following each run from what the bundle reports, and deciding before each step whether it goes on."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cachetools import LRUCache
from msgspec import Struct, structs

from dsh_reins.dsh.host.unattended import (
    Agent,
    Asked,
    Event,
    Named,
    Question,
    Rested,
    Settled,
    Spent,
    Spoke,
    Started,
    Step,
)
from dsh_reins.dsh.titles import shown_title
from dsh_reins.lineage import Lineage
from dsh_reins.locale import Text
from dsh_reins.redact import excerpt
from dsh_reins.unattended import limits, outages
from dsh_reins.unattended.loops import Loop, LoopWatch
from dsh_reins.unattended.matters import Matters, new_matter
from dsh_reins.unattended.notices import Notices
from dsh_reins.unattended.records import Matter, Records, Run, matter_id
from dsh_reins.unattended.settings import UnattendedSettings

_WATCHED_AGENTS = 256
_HANDOFF_SECONDS = 5
"""A run that stops and starts again within this time has only changed sessions."""


class Verdict(Struct, frozen=True):
    pause: Text | None = None
    note: str = ""
    """For the agent, with this step."""
    is_calm: bool = False
    """Only a failed call or a new limit could change the next verdict, so without one that step need not wait."""


class Watch:
    """Its caller lets in one thread at a time."""

    def __init__(
        self,
        records: Records,
        matters: Matters,
        notices: Notices,
        lineage: Lineage,
        settings: Callable[[], UnattendedSettings],
    ) -> None:
        self._records = records
        self._matters = matters
        self._notices = notices
        self._lineage = lineage
        self._settings = settings
        self._loops: LRUCache[str, LoopWatch] = LRUCache(_WATCHED_AGENTS)
        self._running: dict[str, set[str]] = {}
        """The sessions at work in each chain. The bundle reports them again to a new worker."""
        self._endings: dict[str, Rested] = {}
        """How a chain's own agent came to rest, while its subagents work on."""

    def loops_of(self, session: str) -> LoopWatch:
        return self._loops.setdefault(session, LoopWatch())

    def hear(self, event: Event) -> None:
        match event:
            case Started():
                self._started(event)
            case Rested():
                self._rested(event)
            case Spent():
                owner = self._lineage.aside_parent(event.top_session) or event.top_session
                with self._records.editing(self._lineage.origin(owner)) as run:
                    run.tokens += event.tokens
            case Spoke():
                self._loops.pop(event.session, None)
                self._records.set_away(False)
                if event.answered:
                    self._matters.close(self._question_id(event, event.answered))
            case Named():
                self._named(event)
            case Asked():
                self._asked(event)
            case Settled():
                self._settled(event)

    def step(self, step: Step) -> Verdict:
        loop = self.loops_of(step.session).add(step.calls) if step.in_reins_mode else None
        with self.run_of(step) as run:
            run.goal_armed |= step.goal_armed
            if pause := self._limit(run) or (loop and loop.must_pause and self._loop(run, step, loop)):
                return Verdict(pause)
            run.steps, run.is_asking = run.steps + 1, False
            if not step.ancestors:
                run.state, run.goal_armed = "working", step.goal_armed
                self._matters.close_stops(run.chain)
        if loop:
            return Verdict(note=Text("unattended.loop_note", call=loop.call, count=loop.rounds).render("en"))
        is_watched = limits.in_force(run, self._settings()) or self.loops_of(step.session).may_be_in_a_cycle
        return Verdict(is_calm=not is_watched)

    @contextmanager
    def run_of(self, agent: Agent) -> Iterator[Run]:
        session = self._lineage.current(agent.top_session)
        with self._records.editing(self._lineage.origin(session)) as run:
            run.touch()
            run.session, run.in_reins_mode = session, agent.in_reins_mode
            if agent.top_session == session:
                run.title = shown_title(agent.title) or run.title
                run.folder = agent.folder or run.folder
            yield run

    def _limit(self, run: Run) -> Text | None:
        if not (reached := limits.reached(run, self._settings())):
            return None
        text = Text("unattended.limit_reached", amount=limits.words(*next(iter(reached.items()))))
        run.state = "paused"
        stop = self._matters.stop_of(run.chain)
        if not stop or stop.kind != "limit" or stop.dismissed:
            self._matters.open(run, new_matter(run, "limit", text, resumable=True))
        return text

    def _loop(self, run: Run, step: Step, loop: Loop) -> Text:
        """A subagent's loop ends only its own turn. DSH tells its parent, which works on."""
        self._loops.pop(step.session, None)
        text = Text(
            "unattended.subagent_loop" if step.ancestors else "unattended.loop", call=loop.call, count=loop.rounds
        )
        if not step.ancestors:
            run.state = "paused"
        self._matters.open(run, new_matter(run, "loop", text, resumable=not step.ancestors))
        return text

    def _named(self, event: Named) -> None:
        """A new name is not work, so the session keeps its place in the list."""
        chain = self._lineage.origin(event.session)
        if event.session == self._lineage.current(chain) and self._records.run(chain):
            with self._records.editing(chain) as run:
                run.title = shown_title(event.title)
            self._matters.changed()

    def _started(self, event: Started) -> None:
        chain = self._lineage.origin(event.top_session)
        if (last := self._records.run(chain)) and last.dsh not in (0, event.dsh):
            self._matters.recover()
        self._running.setdefault(chain, set()).add(event.session)
        with self.run_of(event) as run:
            is_handed_on = last and last.state == "stopped" and run.touched - last.touched < _HANDOFF_SECONDS
            if not run.dsh and not is_handed_on:
                run.began = run.touched
            if not run.dsh and not self._matters.stop_of(chain):
                run.state = "working"
            run.dsh = event.dsh
        self._matters.changed()

    def _rested(self, event: Rested) -> None:
        with self.run_of(event) as run:
            running = self._running.get(run.chain, set())
            running.discard(event.session)
            if event.session == run.session:
                self._endings[run.chain] = event
                self._note_failure(run, event)
            if not running:
                self._running.pop(run.chain, None)
                self._end(run, self._endings.pop(run.chain, None))
        self._matters.changed()

    def _note_failure(self, run: Run, event: Rested) -> None:
        if event.outcome == "error":
            text, resumable = outages.describe(event.code, excerpt(event.error, 300)), True
        elif event.outcome == "max-tokens":
            text, resumable = Text("unattended.cut_off"), True
        elif event.goal_blocked:
            text, resumable = Text("unattended.goal_blocked", reason=excerpt(event.goal_blocked, 300)), False
        else:
            return
        run.state = "error"
        if run.in_reins_mode:
            self._matters.open(run, new_matter(run, "error", text, resumable=resumable))

    def _end(self, run: Run, ending: Rested | None) -> None:
        run.dsh = 0
        if run.state not in ("working", "retrying"):
            return
        if ending and ending.ended_with_dsh:
            self._matters.interrupt(run, notify=False)
        elif not ending or ending.outcome != "completed":
            run.state = "stopped"
        else:
            run.state = "finished"
            if run.in_reins_mode and (took := run.touched - run.began) >= self._settings().long_run_minutes * 60:
                text = Text("unattended.finished", time=limits.duration(took))
                self._notices.send(matter_id(run.chain, run.began), run.session, run.title, text)

    def _asked(self, event: Asked) -> None:
        if not event.in_reins_mode:
            return
        questions = tuple(map(_shown, event.questions))
        text = Text("unattended.asks", question=excerpt(" ".join(each.question for each in questions), 500))
        if event.plan:
            heading = excerpt(event.plan.lstrip("# \r\n"), 200).partition("\n")[0]
            text = Text("unattended.plan_waits", title=heading)
        with self.run_of(event) as run:
            matter = Matter(
                id=self._question_id(event, event.call_id),
                chain=run.chain,
                kind="question",
                time=time.time(),
                words=text.both(),
                call_id=event.call_id,
                questions=questions if event.timed else (),
                is_waiting=True,
            )
            run.is_asking = True
            self._matters.open(run, matter)

    def _settled(self, event: Settled) -> None:
        if not (matter := self._records.matter(self._question_id(event, event.call_id))):
            return
        with self._records.editing(matter.chain) as run:
            run.touch()
            run.is_asking = False
        if event.outcome == "unanswered":
            self._matters.stop_waiting(matter)
        else:
            self._matters.close(matter.id)
        if event.outcome != "withdrawn":
            self._records.set_away(event.outcome == "unanswered")

    def _question_id(self, agent: Agent, call_id: str) -> str:
        return matter_id(self._lineage.origin(agent.top_session), call_id)


def _shown(question: Question) -> Question:
    options = tuple(excerpt(option, 500) for option in question.options)
    return structs.replace(question, question=excerpt(question.question, 2000), options=options)
