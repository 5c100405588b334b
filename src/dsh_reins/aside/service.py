"""Opening, continuing, keeping and promoting asides."""

import threading
import time
import uuid
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from weakref import WeakValueDictionary

from msgspec import Struct
from msgspec.structs import replace

from dsh_reins.aside import guard, prompt
from dsh_reins.aside.records import Aside, Records
from dsh_reins.aside.thread import Thread, fold
from dsh_reins.dsh import events, logs
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.host import Absent, HostError, Link, publish
from dsh_reins.dsh.host import aside as host
from dsh_reins.dsh.host.aside import Question
from dsh_reins.errors import BadInput, Refused
from dsh_reins.health import Check
from dsh_reins.lineage import Lineage
from dsh_reins.locale import Text
from dsh_reins.redact import excerpt, printable, redact
from dsh_reins.store import Store

ID_PREFIX = "aside-"
"""The page knows an aside's session by this."""
QUESTION_LIMIT = 100_000
QUOTE_LIMIT = 20_000
TITLE_LIMIT = 120
ANSWER_SECONDS = 600


class Opening(Struct, frozen=True):
    """A first question, and what it is about."""

    session: str
    text: str
    turn: int | None = None
    """The turn whose answer is asked about; None for the conversation as it stands."""
    quote: str = ""
    node: str = ""
    occurrence: int = 0
    zone: str = ""
    """The asker's time zone."""


class Asides:
    decide = staticmethod(guard.decide)

    def __init__(self, home: Home, store: Store, lineage: Lineage, link: Link) -> None:
        self._home = home
        self._records = Records(store)
        self._lineage = lineage
        self._link = link
        self._locks: WeakValueDictionary[str, AbstractContextManager[object]] = WeakValueDictionary()
        self._locking = threading.Lock()

    def of(self, session: str) -> list[Aside]:
        """The asides of the session and of the other generations of its chain, oldest first."""
        return [aside for aside in map(self._records.find, self._lineage.asides(session)) if aside]

    def of_empty_sessions(self) -> list[Aside]:
        """DSH lists no session that has had no turn, so the way to these cannot be through their own."""
        return [aside for aside in self._records.before_any_turn() if not self._has_turn(aside.parent)]

    def open(self, opening: Opening) -> Aside:
        text = _checked(opening.text)
        quote = opening.quote.strip()
        if len(quote) > QUOTE_LIMIT:
            raise BadInput("aside.long_quote", limit=QUOTE_LIMIT)
        if opening.session.startswith(ID_PREFIX):
            raise Refused("aside.nested")
        session = f"{ID_PREFIX}{uuid.uuid4()}"
        self._lineage.add_aside(opening.session, session)
        try:
            fork = host.fork(self._link, opening.session, session, opening.turn)
            mark = (redact(quote), opening.node, opening.occurrence)
            aside = Aside(session, opening.session, fork.turn, _title(text), time.time(), False, *mark)
            self._records.put(aside)
            note = prompt.unfinished(fork.unfinished) if fork.unfinished else ""
            self._send(session, [_question(prompt.question(text, quote))], opening.zone, note)
        except Exception:
            self._forget(session)
            raise
        publish(self._link, "asides")
        return aside

    def ask(self, aside: str, text: str, zone: str = "") -> None:
        """A follow-up. Questions that a stop or a restart left waiting go first."""
        question = _question(_checked(text))
        with self._lock(aside):
            if self._records.get(aside).archived:
                self.archive(aside, archived=False)
            thread = self.thread(aside)
            self._send(aside, [question] if thread.running else [*thread.waiting, question], zone)

    def retry(self, aside: str, zone: str = "") -> None:
        """Send the question that failed, and any left waiting."""
        with self._lock(aside):
            thread = self.thread(aside)
            again = [_question(thread.failed.text)] if thread.failed else []
            if not thread.running and (again or thread.waiting):
                self._send(aside, [*again, *thread.waiting], zone)

    def withdraw(self, aside: str, question: str) -> str:
        """Take back a question that waits, and give its text."""
        with self._lock(aside):
            texts = {waiting.id: waiting.text for waiting in self.thread(aside).waiting}
            if question not in texts or not host.withdraw(self._link, aside, question):
                raise Refused("aside.not_waiting")
        return texts[question]

    def thread(self, aside: str) -> Thread:
        thread = fold(host.activity(self._link, self._records.get(aside).id))
        return replace(thread, error=redact(thread.error))

    def answer(self, session: str, text: str) -> Text:
        """Open an aside and wait for its reply, for an asker who has no panel."""
        aside = self.open(Opening(session, text))
        kept = Text("aside.kept", title=aside.title, aside=aside.id)
        try:
            host.wait(self._link, aside.id, ANSWER_SECONDS)
        except HostError as error:
            if error.kind != "timeout":
                raise
            return Text("aside.still_running", kept=kept)
        thread = self.thread(aside.id)
        if thread.error or not thread.answer:
            raise Refused("aside.no_answer", error=thread.error or Text("aside.empty_reply"), kept=kept)
        return Text("aside.answered", answer=thread.answer, kept=kept)

    def stop(self, aside: str) -> None:
        host.stop(self._link, self._records.get(aside).id)

    def rename(self, aside: str, title: str) -> None:
        if not title.strip():
            raise BadInput("aside.no_title")
        with self._lock(aside):
            self._records.put(replace(self._records.get(aside), title=_title(title[:QUESTION_LIMIT])))
        publish(self._link, "asides")

    def archive(self, aside: str, *, archived: bool) -> None:
        with self._lock(aside):
            self._records.put(replace(self._records.get(aside), archived=archived))
            if archived:
                host.stop(self._link, aside)
        publish(self._link, "asides")

    def promote(self, aside: str) -> str:
        """Continue the aside as an ordinary session, and give that session's id."""
        with self._lock(aside):
            thread = self.thread(aside)
            if thread.running or thread.waiting:
                raise Refused("aside.busy")
            session = host.promote(self._link, aside, title=self._records.get(aside).title, note=prompt.PROMOTED)
            self._records.drop(aside)  # Its place in the lineage stays: the new session's history goes through it.
            host.unload(self._link, aside)
        publish(self._link, "asides")
        return session

    def health(self) -> list[Check]:
        if isinstance(self._link, Absent):
            return []
        title = Text("aside.title")
        if names := host.lacking(self._link):
            return [Check("aside", title, "warn", Text("aside.lacking", names=", ".join(names)), Text("aside.upgrade"))]
        return [Check("aside", title, "ok", Text("aside.ready"))]

    def _send(self, aside: str, questions: Sequence[Question], zone: str, note: str = "") -> None:
        host.send(self._link, aside, questions, standing=prompt.STANDING, note=note, zone=zone)

    def _has_turn(self, session: str) -> bool:
        with suppress(Refused):
            return bool((log := logs.find(self._home, session)) and next(logs.read(log, events.TurnStart), None))
        return False

    def _forget(self, aside: str) -> None:
        self._lineage.drop_aside(aside)
        self._records.drop(aside)

    def _lock(self, aside: str) -> AbstractContextManager[object]:
        with self._locking:
            return self._locks.setdefault(aside, threading.RLock())


def _checked(text: str) -> str:
    if len(text) > QUESTION_LIMIT:
        raise BadInput("aside.long_question", limit=QUESTION_LIMIT)
    if not text.strip():
        raise BadInput("aside.no_question")
    return text.strip()


def _question(text: str) -> Question:
    return Question(str(uuid.uuid4()), text)


def _title(text: str) -> str:
    return excerpt(printable(" ".join(redact(text).split())), TITLE_LIMIT)
