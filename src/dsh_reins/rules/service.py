"""Standing rules, for the worker and the command line alike."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from cachetools import LRUCache
from msgspec import Struct

from dsh_reins.config import Config
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.host import Link, publish, tell
from dsh_reins.dsh.logs import UserMessage
from dsh_reins.effects import Effect
from dsh_reins.errors import BadInput, Problem, Refused
from dsh_reins.health import Check
from dsh_reins.lineage import Lineage
from dsh_reins.locale import Text
from dsh_reins.redact import redact
from dsh_reins.rules.ancestry import Ancestry
from dsh_reins.rules.asking import ask_session
from dsh_reins.rules.chain import Chain, key_of
from dsh_reins.rules.matching import breaks
from dsh_reins.rules.notes import BY_USER, Note, Notes
from dsh_reins.rules.reminder import Fit, fit, reminder
from dsh_reins.rules.rule import Book, Rule
from dsh_reins.rules.settings import Settings
from dsh_reins.rules.transcripts import Transcripts
from dsh_reins.rules.views import View, view_of
from dsh_reins.store import Store

MAX_RULE = 1000
CHAINS_KEPT = 64


class Reminder(Struct, frozen=True, rename="camel"):
    """The bundle holds both, so that the rules follow a compaction even if the worker is down at that moment."""

    now: str
    after_loss: str


class Rules:
    def __init__(self, home: Home, config: Config, store: Store, lineage: Lineage, link: Link, *, in_dsh: bool) -> None:
        self.transcripts = Transcripts(home)
        self._config, self._lineage, self._link = config, lineage, link
        self._store, self._in_dsh = store, in_dsh
        self._checked_epoch: int | None = None
        self._notes = Notes(store)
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
        """The first rule that those effects fall under."""
        with self._open(session) as (_, chain):
            rules, workspace, effects = chain.book.standing, chain.workspace, tuple(effects)
        return next((r for r in rules if any(breaks(e, ban, workspace) for ban in r.bans for e in effects)), None)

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
                    found.setdefault(self._lineage.origin(session), self._lineage.chain(session)[-1])
        return list(found.values())

    def view(self, session: str) -> View:
        budget = self.settings().budget
        with self._open(session) as (_, chain):
            return view_of(session, chain.book, chain.messages, fit(chain.book.standing, budget).left_out, budget)

    def reminder(self, session: str) -> Reminder:
        """While an agent still has the user's own messages, repeating them would only cost tokens."""
        self.fitted(session)
        book = self.book(session)
        text = reminder(book, self.settings().budget)
        owner = self._ancestry.owner(session)
        delegated = owner != session and not self._lineage.aside_parent(session)
        unseen = book.edited or delegated or self._ancestry.sessions(self._lineage.chain(owner))[0] != owner
        return Reminder(text if unseen else "", text)

    def settings(self) -> Settings:
        """Broken settings must not cost the user their rules; `health` reports them."""
        try:
            return self._config.section("rules", Settings)
        except BadInput:
            return Settings()

    def refine(self, session: str) -> None:
        """The model pass, when context is about to be lost. If it fails, the local pass stands."""
        try:
            if self.settings().model_pass:
                self.scan(session, again=False)
        except Problem as problem:
            tell(self._link, Text("rules.model_failed", why=problem.reason), "info")
        with self._open(session) as (origin, chain):
            self._notes.change(origin, chain.copies_to_save(), [note for note in chain.notes if note.kind == "kept"])

    def scan(self, session: str, *, again: bool = True) -> None:
        """The model pass. It adds to what earlier ones found, so a rule is not lost to one poor answer."""
        with self._open(session) as (_, chain):
            refining = chain.refining
        with refining:
            with self._open(session) as (origin, chain):
                read = [note for note in chain.notes if note.kind == "read"]
                unread = [note.message for note in read] != [key_of(message) for message in chain.messages[-1:]]
            if not (again or unread):
                return
            self._notes.change(origin, chain.consult(partial(ask_session, self._link, session)), read)
        self._changed()

    def add(self, session: str, text: str) -> None:
        with self._open(session) as (origin, _):
            self._notes.change(origin, [Note("added", text=_checked(text))])
        self._changed()

    def edit(self, session: str, rule_id: str, text: str) -> None:
        with self._open(session) as (origin, chain):
            note = chain.place(_named(chain.book.standing, rule_id))
            if note.kind in BY_USER:
                self._notes.reword(origin, note, _checked(text))
            else:
                self._notes.change(origin, [note._replace(kind="edited", text=_checked(text))])
        self._changed()

    def drop(self, session: str, rule_id: str) -> None:
        with self._open(session) as (origin, chain):
            note = chain.place(_named(chain.book.standing, rule_id))
            self._notes.change(origin, [note._replace(kind="dropped")], [note])
        self._changed()

    def restore(self, session: str, rule_id: str) -> None:
        """Bring back a rule that ended. It is then the user's own, and only they can end it again."""
        with self._open(session) as (origin, chain):
            rule = _named([ended.rule for ended in chain.book.ended], rule_id)
            note = chain.place(rule)
            self._notes.change(origin, [note._replace(kind="edited", text=redact(rule.text))], [note])
        self._changed()

    def health(self) -> list[Check]:
        settings = self._config.section("rules", Settings)
        title = Text("rules.title")
        newest = self.latest(1)
        books = [self.book(session) for session in newest]
        with self._lock:
            books += [chain.book for chain in list(self._chains.values())]
        if over := max((len(fit(book.standing, settings.budget).left_out) for book in books), default=0):
            return [Check("rules", title, "warn", Text("rules.over_budget", count=over, budget=settings.budget))]
        found = (
            Text("rules.health_latest", session=newest[0], count=len(books[0].standing))
            if newest
            else Text("rules.health_none")
        )
        return [
            Check(
                "rules",
                title,
                "ok",
                Text("rules.health_both" if settings.model_pass else "rules.health_local", found=found),
            )
        ]

    @contextmanager
    def _open(self, session: str) -> Iterator[tuple[str, Chain]]:
        """The chain, up to date and held, with its first session's id."""
        owner = self._ancestry.owner(session)
        generations = self._lineage.chain(owner)
        origin, sessions = generations[0], self._ancestry.sessions(generations)
        self._tell_of_loss()
        with self._lock:
            chain = self._chains.setdefault(origin, Chain())
        with chain.lock:
            said = [*map(self.transcripts.earlier, sessions[:-1]), self.transcripts.of(sessions[-1])]
            chain.update(sessions, said, self._ancestry.notes(origin))
            yield origin, chain

    def _tell_of_loss(self) -> None:
        if self._in_dsh and self._checked_epoch != self._store.epoch:
            self._checked_epoch = self._store.epoch
            if loss := self._store.untold_loss():
                tell(self._link, loss.text)

    def _changed(self) -> None:
        self._link.notify("rules.changed", None)
        publish(self._link, "rules")


def _checked(text: str) -> str:
    text = " ".join(text.split())
    if not text or len(text) > MAX_RULE:
        raise BadInput("rules.too_long" if text else "rules.empty", limit=MAX_RULE)
    return redact(text)


def _named(rules: Iterable[Rule], rule_id: str) -> Rule:
    if rule := next((rule for rule in rules if rule.id == rule_id), None):
        return rule
    raise Refused("rules.gone")
