"""What DSH, the agent and the user can ask of handoff."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Literal

from msgspec import Struct

from dsh_reins.config import Config
from dsh_reins.dsh.host import HostError, publish, tell
from dsh_reins.dsh.host import handoff as host
from dsh_reins.dsh.host.handoff import Answer, Boundary, Gauge, Request, Rest, State
from dsh_reins.dsh.titles import shown_title
from dsh_reins.errors import BadInput, Problem, Refused
from dsh_reins.handoff import brief, history, pressure
from dsh_reins.handoff.chains import Chains, Generation, Unfinished
from dsh_reins.handoff.edits import edit_between
from dsh_reins.handoff.journal import Move, Pressure
from dsh_reins.handoff.move import Mover, planned
from dsh_reins.handoff.quote import BYTES_PER_TOKEN, size
from dsh_reins.handoff.settings import HandoffSettings
from dsh_reins.handoff.transcript import Entry
from dsh_reins.handoff.writer import Draft, Writer
from dsh_reins.health import Check
from dsh_reins.locale import Language, Text
from dsh_reins.redact import redact

GOAL_CHARS = 4000
_MOVE_SECONDS = 900


class Preview(Struct, frozen=True):
    rules: list[str]
    body: str
    text: str
    """The whole brief."""
    through: int
    room: int
    """The most that the body may grow to, in tokens."""


class Place(Struct, frozen=True):
    chain: list[Generation]
    current: str
    """The session in which this one's work goes on."""
    handing_off: Literal["", "after_step", "now"]


class Restored(Struct, frozen=True):
    source: str
    running: list[str]
    """The later sessions that are still at work."""


class Handoff:
    def __init__(self, writer: Writer, config: Config, language: Callable[[str], Language]) -> None:
        self._writer = writer
        self._link, self._journal = writer.link, writer.journal
        self._config = config
        self._language = language
        self.chains = Chains(writer.home, writer.lineage, writer.journal)
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._failed: set[str] = set()
        """Sessions that could not be moved. DSH compacts them rather than have us try at every step."""

    def at_boundary(self, at: Boundary) -> Answer:
        """Decide what becomes of a session that the bundle is holding."""
        with self._locks[at.session]:  # A withdrawn request for this session may still be winding down.
            mover = Mover(self._link, self._journal, self._language(at.session))
            if target := self._successor(mover, at):
                return Answer(target=target)
            levels = pressure.levels_of(at)
            stay = Answer(ask_at=levels.invite if levels else None)
            if at.request:
                return Answer(target=self._move(mover, at, at.request))
            if not levels or not at.step or at.tokens < levels.invite or at.archived:
                return stay
            self.note_pressure(at)
            if self._why_not_automatic(at):
                return stay
            if at.tokens >= levels.move:
                return Answer(target=self._move(mover, at, Request(by="pressure")))
            if self._journal.invite(at.session):
                return Answer(ask_at=levels.invite, note=Text("handoff.invitation").render(mover.language))
            return stay

    def at_rest(self, at: Rest) -> None:
        if not (move := self._journal.leaving(at.session)):
            self.note_pressure(at)
        elif at.pending or move.state != "retired":
            self._recover(move)

    def subagent_rested(self) -> None:
        """It may have been the last one that kept a source from being archived."""
        for move in self._journal.unsettled():
            if move.state == "moved":
                self._recover(move)

    def agent_asks(self, session: str, notes: str, *, is_subagent: bool) -> Text:
        if is_subagent or self._writer.lineage.aside_parent(session):
            raise Refused("handoff.not_top_level")
        if reason := self._why_not_automatic(host.gauge(self._link, session)):
            raise Refused(reason)
        host.hold(self._link, session, Request(by="agent", notes=notes), _MOVE_SECONDS)
        publish(self._link, "handoff")
        return Text("handoff.accepted")

    def user_asks(self, session: str, request: Request) -> str:
        """Gives the new session; nothing if the source is busy, and moves after its present step."""
        self._check_request(session, request.goal)
        if request.brief:  # Refuse an overlong edit now, while the user still has it open.
            gauge, state = host.gauge(self._link, session), host.describe(self._link, session)
            self._writer.check_length(gauge, state, request, self._language(session))
        if answer := host.hold(self._link, session, request, _MOVE_SECONDS):
            return answer.target
        publish(self._link, "handoff")
        return ""

    def cancel(self, session: str) -> None:
        """A handoff that waits is forgotten, and the step runs on. One that is under way is stopped with its turn."""
        host.withdraw(self._link, session)
        if (move := self._journal.leaving(session)) and move.state == "begun":
            host.stop(self._link, session)
        publish(self._link, "handoff")

    def place(self, session: str) -> Place:
        chain, current = self.chains.of(session), self._journal.goes_on_in(session)
        if (move := self._journal.leaving(session)) and move.state == "begun":
            return Place(chain, current, "now")
        return Place(chain, current, "after_step" if host.activity(self._link, session).requested else "")

    def preview(self, session: str, goal: str = "", *, live: bool) -> Preview:
        """Without a running DSH it is the plain brief, and knows nothing of jobs or of DSH's goal."""
        if live:
            self._check_request(session, goal)
        state = host.describe(self._link, session) if live else State()
        source = self._writer.read(session)
        gauge = host.gauge(self._link, session) if live else source.gauge
        request = Request(by="user", goal=goal)
        summary = live and self._settings().summary
        draft = self._writer.draft(
            source, gauge, state, request, self._language(session), live=live, with_summary=summary, preview=live
        )
        room = (draft.limit - size(draft.head)) // BYTES_PER_TOKEN
        return Preview([redact(rule) for rule in draft.rules], draft.body, redact(draft.text), state.seq, room)

    def unsent(self, session: str, edit: Request) -> str | None:
        """What the user wrote into a preview, if the session handed off without it. None until it has moved."""
        if not (move := self._journal.leaving(session)) or move.state == "begun":
            return None
        sent = self._writer.brief_of(move.target).edit.added.splitlines()
        lines = [line for line in edit_between(edit.original, edit.brief).added.splitlines() if line not in sent]
        goal = edit.goal if redact(edit.goal) != move.goal else ""
        return "\n".join(filter(None, (*lines, goal)))

    def would_restore(self, session: str) -> Restored:
        """A session that handed off comes back itself. For any other, it is the one that it came from."""
        source = self._restorable(session).source
        return Restored(source, self._running_beside(source))

    def restore(self, session: str, *, stop_others: bool = False) -> Restored:
        move, restored = self._restorable(session), self.would_restore(session)
        with self._locks[move.source]:
            host.restore(self._link, move.source)
            self._journal.restore(move)
        publish(self._link, "handoff", {"source": move.target, "target": move.source, "restored": True})
        if not stop_others:
            return restored
        for other in restored.running:
            host.stop(self._link, other)
        return Restored(move.source, [])

    def recover(self) -> None:
        """Have each unsettled move looked at. One whose source another DSH has loaded is that DSH's to settle."""
        self._journal.settle_restores()
        for move in self._journal.unsettled():
            self._link.spawn(partial(self._recover, move))

    def history(self, session: str, query: str, ref: str, offset: int) -> str:
        if not (earlier := self._writer.ancestry.earlier(session)):
            raise Refused("handoff.no_history")
        generations: list[Callable[[], Iterable[Entry]]] = [partial(self._writer.entries, other) for other in earlier]
        generations.append(lambda: self._writer.brief_of(session).additions)  # A compaction may have taken the brief.
        return history.read(generations, ref, offset) if ref else history.search(generations, query, offset)

    def edits(self, session: str, limit: int) -> str:
        """What the user wrote into briefs, for an agent whose own brief has been compacted away."""
        return "\n".join(brief.quoted_edits(self._writer.edits(session)[0], limit, "en"))

    def note_pressure(self, gauge: Gauge) -> None:
        if levels := pressure.levels_of(gauge):
            title = shown_title(gauge.title)
            self._journal.note_pressure(Pressure(gauge.session, title, gauge.tokens, levels.threshold))

    def status(self, session: str) -> list[Text]:
        """For `/reins`."""
        try:
            lines = [Text("handoff.status_generation", generation=self._writer.ancestry.generation(session))]
            try:
                gauge, is_web = host.gauge(self._link, session), True
            except Refused:
                gauge, is_web = Gauge(session=session), False
                with suppress(Problem):
                    gauge = self._writer.read(session).gauge
            if levels := pressure.levels_of(gauge):
                share = gauge.tokens / levels.threshold
                lines.append(Text("handoff.status_pressure", tokens=gauge.tokens, share=share, of=levels.threshold))
            if reason := self._why_not_automatic(gauge) if is_web else "handoff.not_top_level":
                lines.append(Text(reason))
            elif levels:
                lines.append(Text("handoff.status_levels", invite=levels.invite, move=levels.move))
        except Problem as problem:
            return [problem.text]
        return lines

    def unfinished(self) -> list[Unfinished]:
        return self.chains.unfinished()

    def health(self) -> list[Check]:
        return self.chains.health(automatic=self._settings().automatic)

    def _running_beside(self, session: str) -> list[str]:
        others = (other for other in self._writer.lineage.chain(session) if other != session)
        return [other for other in others if host.activity(self._link, other).running]

    def _restorable(self, session: str) -> Move:
        move = self._journal.leaving(session) or self._journal.arriving(session)
        if not move or move.state in ("begun", "restored"):
            raise Refused("handoff.nothing_to_restore")
        return move

    def _recover(self, move: Move) -> None:
        try:
            host.hold(self._link, move.source, None, _MOVE_SECONDS)
        except HostError as error:
            if error.kind == "session/not-found":
                self._journal.update(move, state="retired")
            elif error.kind != "session/writer-held":
                tell(self._link, error.text)

    def _successor(self, mover: Mover, at: Boundary) -> str:
        """Settle whatever move the session is already part of."""
        if not (move := self._journal.leaving(at.session)):
            return ""
        if move.state == "retired" and not at.archived:  # The user took it out of DSH's archive.
            self._journal.restore(move)
            publish(self._link, "handoff")
            for other in self._running_beside(move.source):
                tell(self._link, Text("handoff.still_running", session=other))
            return ""
        return mover.resume(move, at)

    def _move(self, mover: Mover, at: Boundary, request: Request) -> str:
        def write(state: State) -> Draft:
            source = self._writer.read(at.session)
            return self._writer.draft(
                source, at, state, request, mover.language, live=True, with_summary=self._settings().summary
            )

        try:
            return mover.start(planned(at, request), write, request.goal)
        except Problem as problem:
            if request.by != "user":
                self._failed.add(at.session)
            raise Refused("handoff.failed", reason=problem.text) from problem

    def _why_not_automatic(self, gauge: Gauge) -> str:
        """A locale key. Every path but the user's own request goes through here."""
        if not self._settings().automatic:
            return "handoff.off"
        if gauge.session in self._failed:
            return "handoff.failed_before"
        if self._journal.was_restored(gauge.session):
            return "handoff.was_restored"
        if self._journal.arriving(gauge.session) and pressure.in_grace(gauge):
            return "handoff.in_grace"
        return ""

    def _check_request(self, session: str, goal: str) -> None:
        if len(goal) > GOAL_CHARS:
            raise BadInput("handoff.long_goal", limit=GOAL_CHARS)
        if (current := self._journal.goes_on_in(session)) != session:
            # It may have left the archive since, which only a look at the live session shows.
            answer = host.hold(self._link, session, None, _MOVE_SECONDS)
            if not answer or answer.target:
                raise Refused("handoff.already", target=current)

    def _settings(self) -> HandoffSettings:
        return self._config.section("handoff", HandoffSettings)
