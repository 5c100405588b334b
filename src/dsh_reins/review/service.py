"""Review as the worker and the command line use it."""

from typing import Literal

from dsh_reins.dsh import logs
from dsh_reins.dsh.calls import PRESET, Call
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.host import Link, publish
from dsh_reins.errors import Refused
from dsh_reins.health import Check
from dsh_reins.lineage import Lineage
from dsh_reins.locale import Text
from dsh_reins.review.allowances import Allowances
from dsh_reins.review.audit.history import History, Row
from dsh_reins.review.audit.record import Audit, Only, Stats
from dsh_reins.review.audit.replay import Replay, replay
from dsh_reins.review.gate import Gate, GateNeeds
from dsh_reins.review.model.answers import Answers
from dsh_reins.review.policy.service import Policy
from dsh_reins.review.policy.settings import Rule
from dsh_reins.store import Store

Scope = Literal["session", "always"]


class Review:
    def __init__(
        self, home: Home, link: Link, store: Store, lineage: Lineage, policy: Policy, around: GateNeeds
    ) -> None:
        self._home = home
        self._link = link
        self._lineage = lineage
        self._policy = policy
        self._around = around
        self._audit = Audit(Store(store.path), link, around.settings)
        self._history = History(home, link, policy)
        self.allowances = Allowances(store, lineage)
        self.gate = Gate(policy, self.allowances, Answers(home, lineage), self._audit, link, around)

    def warm(self, shell: str) -> None:
        """Load what the first verdict needs."""
        folder = str(self._home.path)
        call = Call(tool=shell, arguments={"command": "ls"}, cwd=folder, workspace=folder, preset=PRESET)
        self.gate.assess(call).reason.both()

    def log(self, session: str | None, only: Only, limit: int) -> list[Row]:
        """The latest decisions, newest first: of a session, its subagents and its other generations, or of all."""
        return self._history.rows(self._audit.entries(self._sessions(session), only, limit))

    def stats(self, session: str | None) -> Stats:
        return self._audit.stats(self._sessions(session))

    def replay(self, session: str | None) -> Replay:
        paths = logs.all_logs(self._home)
        if (wanted := self._sessions(session)) is not None:
            paths = [path for path in paths if path.parent.name in wanted]
        return replay(self._policy, paths)

    def allow_kind(self, number: int, scope: Scope) -> tuple[Rule, ...]:
        """Allow calls like the one with this number in the audit, and give the rules that now do."""
        entry = self._audit.entry(number)
        if entry is None:
            raise Refused("review.no_entry", number=number)
        [row] = self._history.rows([entry])
        if not row.kind:
            raise Refused("review.no_kind", number=number)
        if scope == "always":
            self._policy.remember(row.kind)
        else:
            self.allowances.add_rules(entry.session, row.kind)
        publish(self._link, "review")
        return row.kind

    def forget(self, session: str) -> None:
        self.allowances.forget(session)
        publish(self._link, "review")

    def health(self) -> list[Check]:
        settings, title = self._around.settings(), Text("review.reviewer")
        if outage := self.gate.outage:
            reviewer = Check("reviewer", title, "warn", outage.reason, outage.hint or Text("review.outage_remedy"))
        elif settings.enabled:
            detail = Text("review.uses", model=settings.model or Text("review.sessions_model"))
            reviewer = Check("reviewer", title, "ok", detail)
        else:
            reviewer = Check("reviewer", title, "ok", Text("review.off"))
        if fault := self._audit.fault:
            return [reviewer, Check("audit", Text("review.audit"), "fail", fault.reason, fault.hint)]
        kept = Text("review.audit_kept", count=self.stats(None).calls, limit=settings.audit_entries)
        return [reviewer, Check("audit", Text("review.audit"), "ok", kept)]

    def _sessions(self, session: str | None) -> list[str] | None:
        return None if session is None else [*self._lineage.chain(session), *self._lineage.asides(session)]
