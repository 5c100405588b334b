"""Gathers what a brief needs from the logs, the standing rules and the model."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from dsh_reins.dsh import logs
from dsh_reins.dsh.events import BriefEdit
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.host import HostError, Link, tell
from dsh_reins.dsh.host.handoff import Gauge, Request, State
from dsh_reins.dsh.host.model import model_info
from dsh_reins.errors import BadInput, Problem, Refused
from dsh_reins.handoff import brief, transcript
from dsh_reins.handoff.ancestry import Ancestry
from dsh_reins.handoff.brief import RECENT_TURNS, Material
from dsh_reins.handoff.edits import edit_between
from dsh_reins.handoff.journal import Journal
from dsh_reins.handoff.pressure import brief_tokens
from dsh_reins.handoff.quote import BYTES_PER_TOKEN, cut, size
from dsh_reins.handoff.summary import summarise
from dsh_reins.handoff.touched import ShellEffects, Touched, touched_in
from dsh_reins.handoff.transcript import Brief, Entry, Transcript, Turn, ref_of
from dsh_reins.lineage import Lineage
from dsh_reins.locale import Language, Text
from dsh_reins.redact import redact

_READING_SECONDS = 120
_POLL_SECONDS = 0.25
_REQUEST_BYTES = 12_000
_TURNS_READ = 300
"""More than the largest brief has lines for."""
_PREVIEW_SHARE = 0.8
"""A preview leaves room for the user's additions, and for what happens while they edit."""


class Quoted(Protocol):
    @property
    def text(self) -> str: ...


class Rules(Protocol):
    def standing(self, session: str) -> Sequence[Quoted]: ...

    def messages(self, session: str) -> Sequence[Quoted]: ...

    def refine(self, session: str) -> object: ...


class Draft(Struct, frozen=True):
    head: str
    body: str
    rules: list[str]
    material: Material
    limit: int
    """For head and body together, in bytes."""
    edit: BriefEdit | None = None

    @property
    def text(self) -> str:
        return cut(f"{self.head}\n\n{self.body}", self.limit)


class Writer(Struct, frozen=True):
    home: Home
    link: Link
    lineage: Lineage
    journal: Journal
    rules: Callable[[], Rules]
    """Slow to build, and only a brief needs them."""
    effects_of: ShellEffects

    @property
    def ancestry(self) -> Ancestry:
        return Ancestry(self.home, self.lineage)

    def read(self, session: str) -> Transcript:
        return transcript.read(self._log(session), self.ancestry.generation(session))

    def entries(self, session: str) -> Iterator[Entry]:
        return transcript.entries_in(self._log(session), self.ancestry.generation(session))

    def brief_of(self, session: str) -> Brief:
        return transcript.brief_in(self._log(session))

    def edits(self, session: str) -> tuple[list[tuple[str, str]], set[str]]:
        """What the user wrote into the briefs so far, oldest first and each after its ref, and the refs taken out."""
        made: dict[str, BriefEdit] = {}
        for each in (*reversed(self.ancestry.sources(session)), session):
            with suppress(Problem):
                received = self.brief_of(each)
                made[ref_of(self.ancestry.generation(each), received.seq)] = received.edit
        removed = {ref for edit in made.values() for ref in edit.removed}
        return [(ref, edit.added) for ref, edit in made.items() if edit.added and ref not in removed], removed

    def draft(
        self,
        source: Transcript,
        gauge: Gauge,
        state: State,
        request: Request,
        language: Language,
        *,
        live: bool,
        with_summary: bool,
        preview: bool = False,
    ) -> Draft:
        session = gauge.session
        if not (source.turns or source.brief):
            raise Refused("handoff.empty")
        limit = self._limit(gauge, state)
        with self._refining(session) if live else nullcontext():
            material = self._material(source, session)
            summary = self._summary(session, state, material, limit) if with_summary and not request.brief else ""
        rules = [rule.text for rule in self.rules().standing(session)]
        head = self._head(session, _goal(request, state, mid_turn=material.mid_turn), rules, limit, language)
        room = limit - size(head) - 2
        if not request.brief:
            notes = "\n\n".join(filter(None, (request.notes, summary or material.earlier_notes)))
            body = brief.body(material, state.running, notes, int(room * _PREVIEW_SHARE) if preview else room, language)
            return Draft(head, body, rules, material, limit)
        # A client of DSH's API need not say which text it edited.
        original = request.original or brief.body(material, state.running, material.earlier_notes, room, language)
        body = brief.edited_body(request.brief, _since(source.turns, request.through), room, language)
        return Draft(head, body, rules, material, limit, edit_between(original, request.brief))

    def check_length(self, gauge: Gauge, state: State, request: Request, language: Language) -> None:
        rules = [rule.text for rule in self.rules().standing(gauge.session)]
        limit = self._limit(gauge, state)
        head = self._head(gauge.session, _goal(request, state, mid_turn=True), rules, limit, language)
        if (over := size(f"{head}\n\n{request.brief}") - limit) > 0:
            raise BadInput("handoff.too_long", over=over // BYTES_PER_TOKEN + 1, limit=limit // BYTES_PER_TOKEN)

    @contextmanager
    def _refining(self, session: str) -> Iterator[None]:
        """The rules' model pass runs beside the body, so that the user waits for one answer and not for two."""
        done = threading.Event()

        def refine() -> None:
            try:
                self.rules().refine(session)
            finally:
                done.set()

        self.link.spawn(refine)
        yield
        while not done.wait(_POLL_SECONDS):
            self.link.check_cancelled()
            self.link.extend(_READING_SECONDS)

    def _log(self, session: str) -> Path:
        self.link.extend(_READING_SECONDS)
        if not (log := logs.find(self.home, session)):
            raise BadInput("base.no_session", session=session, home=self.home.path)
        return log

    def _limit(self, gauge: Gauge, state: State) -> int:
        """In bytes. The gauge is of the last request, but the new session uses the model that is chosen now."""
        gauges = [gauge]
        if state.route:
            with suppress(HostError):
                info = model_info(self.link, state.route)
                gauges.append(replace(gauge, window=info.context_window or 0, reserved=info.default_max_tokens or 0))
        return min(map(brief_tokens, gauges)) * BYTES_PER_TOKEN

    def _head(self, session: str, goal: str | Text, rules: list[str], limit: int, language: Language) -> str:
        if moving := self.journal.leaving(session):
            generation = self.ancestry.generation(moving.target)
        else:  # A preview. The new session would follow the chain's last one, also after a restore.
            generation = self.ancestry.generation(self.lineage.chain(session)[-1]) + 1
        return brief.head(generation, goal, rules, limit, language)

    def _material(self, source: Transcript, session: str) -> Material:
        arrival = self.journal.arriving(self.ancestry.original(session))
        turns, unreadable = source.turns, []
        for earlier in self.ancestry.sources(session):
            try:
                if len(turns) < _TURNS_READ:
                    turns = self.read(earlier).turns + turns
            except Problem:  # A generation that was removed or damaged takes only its own words with it.
                unreadable.append(self.ancestry.generation(earlier))
        edits, removed = self.edits(session)
        said = []
        if source.turns and not (last := source.turns[-1]).ending:
            said = [arrival.request] if arrival and last.resumed else []
            said += [redact(entry.text) for entry in last.entries if entry.kind == "user"]
        return Material(
            turns=[_without(turn, removed) for turn in turns],
            messages=[message.text for message in self.rules().messages(session)],
            unreadable=unreadable,
            edits=edits,
            request=cut("\n\n".join(filter(None, said)), _REQUEST_BYTES),
            todos=source.todos if len(source.turns) - source.todos_turn < RECENT_TURNS else (),
            touched=touched_in(source, arrival.touched if arrival else Touched(), self.effects_of),
            earlier_notes=brief.notes_in(source.brief),
        )

    def _summary(self, session: str, state: State, material: Material, limit: int) -> str:
        try:
            return summarise(self.link, session, state.route, material, limit) if state.route else ""
        except Problem as problem:
            tell(self.link, Text("handoff.plain_brief", reason=problem.reason), "info")
            return ""


def _goal(request: Request, state: State, *, mid_turn: bool) -> str | Text:
    if request.goal:
        return request.goal
    if state.goal and state.goal.phase == "active":
        return state.goal.objective
    return Text("handoff.brief_goal_turn" if mid_turn else "handoff.brief_goal_none")


def _without(turn: Turn, removed: set[str]) -> Turn:
    """What the user took out of one brief is not quoted in the next."""
    if not removed:
        return turn
    return replace(turn, entries=[entry for entry in turn.entries if turn.ref(entry.seq) not in removed])


def _since(turns: Sequence[Turn], seq: int) -> list[Turn]:
    return [turn.since(seq) for turn in turns if turn.seqs[-1] >= seq]
