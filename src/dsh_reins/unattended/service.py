"""Unattended runs as the rest of Reins uses them."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from dsh_reins.attention import Item
from dsh_reins.call_steps import Amendment, ChangedFiles, Cleared, Preparation, Result
from dsh_reins.config import Config
from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.host import Link, tell
from dsh_reins.dsh.host import unattended as host
from dsh_reins.errors import Problem, Refused
from dsh_reins.health import Check
from dsh_reins.lineage import Lineage
from dsh_reins.locale import Language, Text
from dsh_reins.redact import excerpt
from dsh_reins.store import Store
from dsh_reins.unattended import limits, loops, outages
from dsh_reins.unattended.matters import Matters, item_of
from dsh_reins.unattended.notices import Delivery, Notices, services
from dsh_reins.unattended.records import Limit, Matter, Measure, Records, Run
from dsh_reins.unattended.settings import UnattendedSettings
from dsh_reins.unattended.watch import Verdict, Watch

_FOR_EVER = -1


class UnattendedNeeds(NamedTuple):
    language_of: Callable[[str], Language]
    question_seconds: Callable[[], float]
    changed_by: Callable[[Call], Sequence[ChangedFiles]]


class Unattended:
    def __init__(self, store: Store, config: Config, lineage: Lineage, link: Link, needs: UnattendedNeeds) -> None:
        self._config = config
        self._lineage = lineage
        self._link = link
        self._needs = needs
        self._last_settings = UnattendedSettings()
        self._lock = threading.RLock()
        self.records = Records(store)
        self.notices = Notices(store, link, lambda: self._settings().notify, needs.language_of)
        self.matters = Matters(self.records, self.notices, link)
        self._watch = Watch(self.records, self.matters, self.notices, lineage, self._settings)

    def hear(self, events: Iterable[host.Event]) -> None:
        for event in events:
            with self._lock, self._reported():
                self._watch.hear(event)

    def step(self, step: host.Step) -> Verdict:
        """A failure goes to the bundle, which pauses an agent that it cannot check for long."""
        with self._lock:
            self.hear(step.unheard)
            return self._watch.step(step)

    def recovery(self, failure: host.Failure) -> outages.Recovery:
        recovery = outages.recovery(failure, self._settings())
        if recovery.retry and not failure.ancestors:
            with self._lock, self._reported(), self._watch.run_of(failure) as run:
                run.state = "retrying"
            self.matters.changed()
        return recovery

    def patience(self, agent: host.Agent) -> int:
        """The seconds that the agent's own question waits, as DSH's tool takes them."""
        if not agent.in_reins_mode:
            return _FOR_EVER
        return 1 if self.is_away(agent.top_session) else math.ceil(self._needs.question_seconds())

    def before(self, cleared: Cleared) -> Preparation:
        with self._lock:
            watch = self._watch.loops_of(cleared.call.session)
            if watch.is_repeating and loops.waits(cleared):
                watch.forget()
            return Preparation(wants="ending" if watch.is_repeating and not cleared.read_only else "nothing")

    def after(self, call: Call, result: Result) -> Amendment:
        if self._needs.changed_by(call):
            with self._lock:
                self._watch.loops_of(call.session).files_changed()
        return Amendment()

    def is_away(self, session: str) -> bool:
        """Whether a question has gone unanswered, in any session, with no sign of the user since."""
        with self._reported():
            return self.records.is_away()
        return False

    def went_unanswered(self, session: str) -> None:
        with self._reported():
            self.records.set_away(True)

    def is_back(self) -> None:
        with self._reported():
            self.records.set_away(False)

    def announce(self, item: Item) -> None:
        """Notify the user, once for each id. It returns at once."""
        with self._reported():
            run = self.records.run(self._lineage.origin(item.session))
            self.notices.send(item.id, item.session, run.title if run else "", item.text)

    def send_test(self) -> list[Delivery]:
        return self.notices.test(self._config.section("unattended", UnattendedSettings).notify)

    def recover(self) -> None:
        """List, and notify of, the runs that the end of a DSH has cut short."""
        with self._reported():
            self.matters.recover()

    def attention(self) -> list[Item]:
        return [self.item_of(matter) for matter in self.matters.current() if not matter.dismissed]

    def item_of(self, matter: Matter) -> Item:
        return item_of(matter, self._lineage.current(matter.chain))

    def resume(self, id: str) -> None:
        """Go on after a stop, granting again any limit that is reached."""
        with self._taken(id) as matter:
            with self.records.editing(matter.chain) as run:
                limits.extend(run, self._settings())
            note = Text("unattended.resume_note", reason=matter.text).render("en")
            host.resume(self._link, self._lineage.current(matter.chain), note, arm_goal=run.goal_armed)

    def answer(self, id: str, answers: list[host.Answer]) -> None:
        with self._taken(id) as matter:
            is_whole = [each.id for each in answers] == [each.id for each in matter.questions]
            if not is_whole or not any(each.selected or each.custom.strip() for each in answers):
                raise Refused("unattended.no_answer")
            host.answer(self._link, self._lineage.current(matter.chain), matter.call_id, matter.questions, answers)

    def set_dismissed(self, id: str, dismissed: bool) -> None:
        with self._lock:
            matter = self._open_matter(id)
            matter.dismissed = dismissed
            self.records.save(matter)
        self.matters.changed()

    def stop_of(self, session: str) -> Matter | None:
        self.matters.recover()
        return self.matters.stop_of(self._lineage.origin(session))

    def set_limits(self, session: str, typed: str) -> None:
        """A limit counts from now. `off` lifts every limit, and `default` goes back to the settings."""
        amounts: dict[Measure, float | None]
        if typed.lower() in ("off", "default"):
            amounts = dict.fromkeys(limits.MEASURES, 0 if typed.lower() == "off" else None)
        else:
            amounts = dict(limits.parse(typed))
        with self.records.editing(self._lineage.origin(session)) as run:
            run.touch()
            run.limits |= {measure: Limit(amount, run.used(measure)) for measure, amount in amounts.items()}
        host.limits_set(self._link)

    def describe(self, session: str) -> Iterator[Text]:
        """What the session has used, and its limits."""
        run = self.records.run(self._lineage.origin(session)) or Run(chain=session, session=session)
        run.touch()
        yield Text("unattended.used", **{each: limits.words(each, run.used(each)) for each in limits.MEASURES})
        in_force = limits.in_force(run, self._settings())
        for measure, (used, amount) in in_force.items():
            left = limits.words(measure, max(amount - used, 0))
            yield Text("unattended.limit_left", amount=limits.words(measure, amount), left=left)
        if not in_force:
            yield Text("unattended.no_limit")

    def health(self) -> list[Check]:
        title, urls = Text("unattended.notices"), self._config.section("unattended", UnattendedSettings).notify
        if urls and (failures := self.notices.failures):
            return [Check("notices", title, "warn", failures[0].text, Text("unattended.notice_remedy"))]
        if urls:
            return [Check("notices", title, "ok", Text("unattended.notices_to", services=", ".join(services(urls))))]
        return [Check("notices", title, "ok", Text("unattended.notices_local"))]

    def _open_matter(self, id: str) -> Matter:
        self.matters.recover()
        if not (matter := self.records.matter(id)):
            raise Refused("unattended.gone", id=excerpt(id, 40))
        return matter

    @contextmanager
    def _taken(self, id: str) -> Iterator[Matter]:
        """The matter is closed first, so that a second click does nothing, and comes back if the action fails."""
        with self._lock:
            matter = self._open_matter(id)
            self.matters.close(id)
        self.is_back()
        try:
            yield matter
        except Exception:
            self.records.save(matter)
            self.matters.changed()
            raise

    def _settings(self) -> UnattendedSettings:
        """A slip in the file lifts no limit: the last settings that could be read stay."""
        with self._reported():
            self._last_settings = self._config.section("unattended", UnattendedSettings)
        return self._last_settings

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except Problem as problem:
            tell(self._link, problem.text, "fail")
