"""Review's records, as the screens and the command line use them. Nothing here judges a call."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from msgspec import Struct

from dsh_reins.attention import Item
from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.host import Link, publish
from dsh_reins.dsh.host.model import Provider
from dsh_reins.dsh.host.review import wake
from dsh_reins.errors import Problem, Refused
from dsh_reins.health import Check
from dsh_reins.lineage import Lineage
from dsh_reins.locale import Text
from dsh_reins.review.allowances import Allowances
from dsh_reins.review.approvals import Approval, Approvals, State
from dsh_reins.review.audit.history import History, Row
from dsh_reins.review.audit.record import Audit, Entry, Only, Stats
from dsh_reins.review.policy.settings import Rule
from dsh_reins.review.settings import ReviewerSettings
from dsh_reins.store import Store


class Pending(Struct, frozen=True, eq=False):
    """A call that the reviewer or the user is deciding now."""

    session: str
    time: float
    """Milliseconds since the epoch."""
    tool: str
    action: str
    reason: Text


class Review:
    def __init__(
        self,
        home: Home,
        link: Link,
        store: Store,
        lineage: Lineage,
        settings: Callable[[], ReviewerSettings],
        provider: Callable[[str], Provider | None],
        current_generation: Callable[[str], str],
        user_is_back: Callable[[], None],
    ) -> None:
        """`provider` gives None for one that only a running DSH knows."""
        self._link = link
        self._lineage = lineage
        self._settings = settings
        self._provider = provider
        self._current_generation = current_generation
        self._user_is_back = user_is_back
        self._history = History(home, link)
        self._pending: list[Pending] = []
        self.audit = Audit(Store(store.path), link, settings)
        self.allowances = Allowances(store, lineage)
        self.approvals = Approvals(store, lineage)
        self.outage: Problem | None = None
        """Why the latest review gave no opinion."""

    def log(self, session: str | None, only: Only, limit: int) -> list[Row]:
        """The latest decisions, newest first: of a session, its subagents and its other generations, or of all."""
        return self._history.rows(self.audit.entries(self.sessions_of(session), only, limit))

    def stats(self, session: str | None) -> Stats:
        return self.audit.stats(self.sessions_of(session))

    def refusals(self, sessions: Sequence[str]) -> dict[str, int]:
        return self.audit.refusals(sessions)

    def notable(self, session: str, limit: int) -> list[Entry]:
        """The chain's latest calls that were reviewed or refused, newest first."""
        return self.audit.entries(self._lineage.chain(session), "notable", limit)

    def sessions_of(self, session: str | None) -> list[str] | None:
        return None if session is None else [*self._lineage.chain(session), *self._lineage.asides(session)]

    @contextmanager
    def under_way(self, call: Call, action: str, reason: Text) -> Iterator[None]:
        pending = Pending(call.top_session, time.time() * 1000, call.tool, action, reason)
        self._pending.append(pending)
        publish(self._link, "review")
        try:
            yield
        finally:
            self._pending.remove(pending)

    def pending(self, session: str | None) -> list[Pending]:
        wanted = self.sessions_of(session)
        return [each for each in list(self._pending) if wanted is None or each.session in wanted]

    def offer(self, number: int) -> tuple[Entry, tuple[Rule, ...]]:
        """The decision with this number in the audit, and the rules that were offered for calls like it."""
        entry = self.audit.entry(number)
        if entry is None:
            raise Refused("review.no_entry", number=number)
        if not entry.detail.kind:
            raise Refused("review.no_kind", number=number)
        return entry, entry.detail.kind

    def attention(self) -> list[Item]:
        return [each.item() for each in self.approvals.listed(None) if each.state in ("waiting", "missed")]

    def approve(self, numbers: Sequence[int]) -> Text:
        """Give approvals that were missed, and tell each agent to go ahead."""
        given = [self.answer(number, "given") for number in numbers]
        try:
            for session in dict.fromkeys(each.question.session for each in given):
                calls = "\n".join(
                    f"- {each.question.tool}: {each.question.action}"
                    for each in given
                    if each.question.session == session
                )
                wake(self._link, self._current_generation(session), Text("review.go_ahead", calls=calls).render("en"))
        except Problem:
            return Text("review.approved_untold", count=len(given))
        return Text("review.approved", count=len(given))

    def answer(self, number: int, state: State) -> Approval:
        if self.approvals.numbered(number).state == "waiting":
            raise Refused("review.still_waiting", number=number)
        approval = self.approvals.mark(number, state)
        self._user_is_back()
        self.changed()
        return approval

    def changed(self) -> None:
        publish(self._link, "review")
        publish(self._link, "attention")

    def health(self) -> list[Check]:
        settings = self._settings()
        if fault := self.audit.fault:
            audit = Check("audit", Text("review.audit"), "fail", fault.reason, fault.hint)
        else:
            kept = Text("review.audit_kept", count=self.stats(None).calls, limit=settings.audit_entries)
            audit = Check("audit", Text("review.audit"), "ok", kept)
        return [self._reviewer_row(settings), audit]

    def _reviewer_row(self, settings: ReviewerSettings) -> Check:
        title = Text("review.reviewer")
        if not settings.enabled:
            return Check("reviewer", title, "ok", Text("review.off"))
        if outage := self.outage:
            return Check("reviewer", title, "warn", outage.reason, outage.hint or Text("review.outage_remedy"))
        try:
            provider = self._provider(settings.provider)
        except Problem as problem:
            return Check("reviewer", title, "warn", problem.reason, problem.hint)
        if provider is None or not provider.is_set_up or provider.lacks_key:
            key = "key_unknown" if provider is None else "no_key" if provider.is_set_up else "no_provider"
            detail = Text(f"review.{key}", provider=provider.name if provider else settings.provider)
            return Check("reviewer", title, "warn", detail, Text(f"review.{key}.hint"))
        return Check(
            "reviewer", title, "ok", Text("review.uses", model=settings.model or Text("review.sessions_model"))
        )
