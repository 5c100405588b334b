"""Standing rules, for the worker and the command line alike."""

import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from cachetools import LRUCache
from msgspec import Struct

from dsh_reins.call_steps import Amendment, ChangedFiles, Cleared, Preparation, Result
from dsh_reins.config import Config
from dsh_reins.dsh.calls import Call, is_reins_mode
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.host import Link, publish, tell
from dsh_reins.dsh.logs import UserMessage
from dsh_reins.effects import Effect
from dsh_reins.errors import BadInput, Problem
from dsh_reins.health import Check
from dsh_reins.lineage import Lineage
from dsh_reins.locale import Text
from dsh_reins.rules import enforcing, listing
from dsh_reins.rules.ancestry import Ancestry
from dsh_reins.rules.chain import Chain, key_of
from dsh_reins.rules.edits import Edits
from dsh_reins.rules.matching import may_change
from dsh_reins.rules.notes import Notes
from dsh_reins.rules.path_watch import PathWatch
from dsh_reins.rules.reminder import Fit, fit, reminder
from dsh_reins.rules.rule import Book, Rule
from dsh_reins.rules.settings import Settings
from dsh_reins.rules.transcripts import Transcripts
from dsh_reins.rules.views import View, view_of
from dsh_reins.store import Store
from dsh_reins.user_record import user_record
from dsh_reins.vault import Vault

RECORD_BYTES_A_TOKEN = 0.25
"""For each token of the model's window: the record fills well under a tenth of it."""
CHAINS_KEPT = 64


class Reminder(Struct, frozen=True, rename="camel"):
    """The bundle holds both, so that the rules follow a compaction even if the worker is down at that moment."""

    now: str
    after_loss: str


class Rules:
    def __init__(
        self,
        home: Home,
        config: Config,
        store: Store,
        lineage: Lineage,
        link: Link,
        watch: PathWatch,
        brief_edits: Callable[[str, int], str],
        *,
        in_dsh: bool,
    ) -> None:
        self._watch, self._brief_edits = watch, brief_edits
        self.transcripts = Transcripts(home)
        self._config, self._lineage, self._link = config, lineage, link
        self._store, self._in_dsh = store, in_dsh
        self._checked_epoch: int | None = None
        self._notes = Notes(store)
        self._edits = Edits(self._notes, Vault(home.path))
        self._pending = listing.Pending(link)
        self._outage: Problem | None = None
        self._ancestry = Ancestry(lineage, self.transcripts, self._notes, may_write=in_dsh)
        self._chains: LRUCache[str, Chain] = LRUCache(CHAINS_KEPT)
        self._told: LRUCache[str, int] = LRUCache(CHAINS_KEPT)
        self._lock = threading.Lock()

    def standing(self, session: str) -> list[Rule]:
        """Oldest first, for the session's whole chain. An aside or a subagent has its parent's."""
        return self.book(session).standing

    def book(self, session: str) -> Book:
        with self._open(session) as (_, chain):
            return chain.book

    def messages(self, session: str) -> list[UserMessage]:
        with self._open(session) as (_, chain):
            return chain.messages

    def objection(self, session: str, effects: Iterable[Effect]) -> Rule | None:
        """The first rule that those effects may break. A call that changes something waits briefly for the model."""
        effects = tuple(effects)
        if any(map(may_change, effects)):
            self._pending.wait(self._ancestry.owner(session))
        with self._open(session) as (_, chain):
            book, workspace = chain.book, chain.workspace
        return enforcing.objection(book, effects, workspace)

    def protected_paths(self, session: str, workspace: str) -> tuple[str, ...]:
        """The files and folders that exist and that a rule says must stay as they are."""
        return enforcing.protected_paths(self.book(session), workspace)

    def before(self, cleared: Cleared) -> Preparation:
        if cleared.read_only or not cleared.call.session:
            return Preparation()
        with suppress(Problem):  # Review has met the same fault, and has had the user approve the call.
            self._pending.wait(self._ancestry.owner(cleared.call.top_session))
            return self._watch.before(cleared, self.book(cleared.call.top_session))
        return Preparation()

    def after(self, call: Call, result: Result) -> Amendment:
        return self._watch.after(call, self.book(call.top_session))

    def judge_job(self, job: ChangedFiles) -> list[str]:
        """Gives notes for the agent."""
        return self._watch.after_job(job, self.book(job.call.top_session))

    def fitted(self, session: str) -> Fit:
        """The rules that fit the budget, and the others. The user is told whenever more are left out than before."""
        budget = self.settings().budget
        with self._open(session) as (origin, chain):
            fitted = fit(chain.book.standing, budget)
        count = len(fitted.left_out)
        with self._lock:
            told, self._told[origin] = self._told.get(origin, 0), count
        if count > told:
            tell(self._link, Text("rules.over_budget", count=count, budget=budget))
        return fitted

    def latest(self, count: int) -> list[str]:
        """Those of the latest sessions that have rules, one for each chain."""
        found: dict[str, str] = {}
        for session in self.transcripts.latest(count):
            with suppress(Problem):  # `reins sessions check` is the place to hear of a damaged log.
                if self._ancestry.owner(session) == session and self.standing(session):
                    found.setdefault(self._lineage.origin(session), self._lineage.current(session))
        return list(found.values())

    def view(self, session: str) -> View:
        budget = self.settings().budget
        reviewed = is_reins_mode(self.transcripts.readable(self._ancestry.owner(session)).mode)
        with self._open(session) as (_, chain):
            return view_of(session, chain.book, chain.messages, budget, reviewed=reviewed)

    def reminder(self, session: str, compacted: float = 0, window: int = 0) -> Reminder:
        """`compacted` is the time of the session's last compaction, and `window` its model's, in tokens.

        While an agent still has the user's own messages, repeating them would only cost tokens.
        """
        self.fitted(session)
        book, settings = self.book(session), self.settings()
        listed = reminder(book, settings.budget)
        owner = self._ancestry.owner(session)
        delegated = owner != session and not self._lineage.aside_parent(session)
        handed_off = len(self._ancestry.sessions(self._lineage.chain(owner))) > 1
        lost = [message.text for message in self.messages(session) if message.time < compacted and not delegated]
        room = min(settings.record, int(window * RECORD_BYTES_A_TOKEN) or settings.record)
        edits = self._brief_edits(session, room // 4) if compacted and handed_off and not delegated else ""
        after_loss = "\n\n".join(filter(None, (user_record(lost, room - len(edits.encode()), "en"), edits, listed)))
        return Reminder(listed if book.edited or delegated or handed_off else "", after_loss)

    def settings(self) -> Settings:
        """Broken settings must not cost the user their rules; `health` reports them."""
        try:
            return self._config.section("rules", Settings)
        except BadInput:
            return Settings()

    def list_rules(self, session: str, new_messages: Collection[str] | None = None) -> None:
        """Start the model pass, unless none of the new messages, given by their ids, may bear on a rule."""
        if self.settings().model_pass:
            self._pending.start(session, partial(self._catch_up, session, new_messages))

    def refine(self, session: str) -> None:
        """Before context is lost: have the model read what it has missed, and save a copy of each rule."""
        self.list_rules(session)
        self._pending.wait(session)
        with self._open(session) as (origin, chain):
            stale = [note for note in chain.notes if note.kind == "kept" and note.details]
            self._notes.change(origin, chain.copies_to_save(), stale)

    def scan(self, session: str, *, everything: bool = True) -> None:
        """The model pass. It adds to what earlier ones found, so a rule is not lost to one poor answer."""
        with self._open(session) as (origin, chain):
            asking = chain.asking
        with asking:
            self.book(session)  # Takes in the answer that was just waited for.
            ask = partial(listing.ask_session, self._link, session)
            for notes in listing.answers(chain, ask, everything=everything):
                self._notes.change(origin, notes)
                self._outage = None
                self.book(session)
                self._changed()

    def add(self, session: str, text: str) -> None:
        self._change(session, self._edits.add, text)

    def edit(self, session: str, rule_id: str, text: str) -> None:
        self._change(session, self._edits.edit, rule_id, text)

    def drop(self, session: str, rule_id: str) -> None:
        self._change(session, self._edits.drop, rule_id)

    def restore(self, session: str, rule_id: str) -> None:
        self._change(session, self._edits.restore, rule_id)

    def health(self) -> list[Check]:
        settings = self._config.section("rules", Settings)
        title = Text("rules.title")
        if self._outage:
            return [Check("rules", title, "warn", Text("rules.model_failed", why=self._outage.reason))]
        newest = self.latest(1)
        books = [self.book(session) for session in newest]
        with self._lock:
            books += [chain.book for chain in list(self._chains.values())]
        if over := max((len(fit(book.standing, settings.budget).left_out) for book in books), default=0):
            return [Check("rules", title, "warn", Text("rules.over_budget", count=over, budget=settings.budget))]
        found = Text("rules.health_none")
        if newest:
            found = Text("rules.health_latest", session=newest[0], count=len(books[0].standing))
        passes = "rules.health_both" if settings.model_pass else "rules.health_local"
        return [Check("rules", title, "ok", Text(passes, found=found))]

    def _catch_up(self, session: str, new_messages: Collection[str] | None) -> None:
        """If the model fails, the local pass stands, and the user is told once."""
        try:
            if self._ancestry.owner(session) != session:
                return
            with self._open(session) as (_, chain):
                unread = {key_of(chain.messages[turn]) for turn in listing.unread(chain)}
            if unread and (new_messages is None or not unread.isdisjoint(new_messages)):
                self.scan(session, everything=False)
        except Problem as problem:
            if not self._outage:
                tell(self._link, Text("rules.model_failed", why=problem.reason), "info")
            self._outage = problem

    def _change(self, session: str, change: Callable[..., None], *arguments: str) -> None:
        with self._open(session) as (origin, chain):
            change(origin, chain, *arguments)
        self._changed()

    @contextmanager
    def _open(self, session: str) -> Iterator[tuple[str, Chain]]:
        """The chain, up to date and held, with its first session's id."""
        owner = self._ancestry.owner(session)
        generations, current = self._lineage.chain(owner), self._lineage.current(owner)
        if current not in generations:  # A handoff has come between the two questions.
            current = generations[-1]
        origin, sessions = generations[0], self._ancestry.sessions(generations)
        self._tell_of_loss()
        with self._lock:
            chain = self._chains.setdefault(origin, Chain(self._edits.words_of))
        with chain.lock:
            said = [(self.transcripts.of if each == current else self.transcripts.earlier)(each) for each in sessions]
            chain.update(sessions, said, self._ancestry.notes(origin), current)
            yield origin, chain

    def _tell_of_loss(self) -> None:
        if self._in_dsh and self._checked_epoch != self._store.epoch:
            self._checked_epoch = self._store.epoch
            if loss := self._store.untold_loss():
                tell(self._link, loss.text)

    def _changed(self) -> None:
        self._link.notify("rules.changed", None)
        publish(self._link, "rules")
