"""Reading a live session, and the steps that move it into a new one. Any step may be repeated after a crash."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from dsh_reins.dsh.events import BriefEdit
from dsh_reins.dsh.host import Link
from dsh_reins.dsh.host.model import Route

_LOAD_SECONDS = 120
"""A step may have to load a long session first."""


class Gauge(Struct, frozen=True, kw_only=True, rename="camel"):
    session: str
    title: str = ""
    tokens: int = 0
    """The provider's last count, plus DSH's estimate of what came since."""
    window: int = 0
    """Zero before the session's first request."""
    reserved: int = 0
    """Tokens set aside for the reply."""
    ratio: float = 0.8
    headroom: int = 65_536
    """With `ratio`, the session's compaction settings. The defaults are DSH's."""
    turns: int = 0
    """Finished turns in which the model answered."""
    longest_turn: int = 0
    """In steps."""


class Request(Struct, frozen=True, kw_only=True):
    by: Literal["pressure", "agent", "user"]
    goal: str = ""
    notes: str = ""
    """What the agent wants its successor to know."""
    brief: str = ""
    """A preview, as the user left it."""
    original: str = ""
    """That preview, before they changed it."""
    through: int = 0
    """How many of the source's events that preview covers."""


class Owed(Struct, frozen=True):
    """Finds waiting messages in the source's log, should DSH end: these ids, and whatever was sent from `since` on."""

    ids: tuple[str, ...]
    since: int


class Boundary(Gauge, frozen=True, kw_only=True, rename="camel"):
    """A session that the bundle holds still until we answer."""

    step: int = 0
    """The step of its turn that is about to run; zero when the session is idle."""
    request: Request | None = None
    archived: bool = False
    stopped: bool = False
    """The user pressed Stop during the last hold."""
    owed: Owed = Owed((), 0)


class Rest(Gauge, frozen=True, kw_only=True, rename="camel"):
    """A session that has become idle."""

    pending: bool = False
    """Messages wait in its inbox."""


class Answer(Struct, frozen=True, kw_only=True, rename="camel"):
    target: str = ""
    """The session that goes on instead of this one."""
    note: str = ""
    """For the model, with this step."""
    ask_at: int | None = None
    """Steps below this many tokens need not be reported."""


class Goal(Struct, frozen=True, rename="camel"):
    objective: str
    phase: str
    activation: str
    max_goal_rounds: int
    rounds_started: int
    blocked_reason: object = None


class Running(Struct, frozen=True):
    kind: Literal["job", "subagent", "schedule"]
    id: str
    label: str


class State(Struct, frozen=True):
    seq: int = 0
    """The number of events so far, all of them on disk."""
    route: Route | None = None
    goal: Goal | None = None
    running: tuple[Running, ...] = ()


class KeptGoal(Struct, frozen=True):
    rounds: int
    armed: bool


class NextGoal(Struct, frozen=True):
    """DSH's goal, as the target is to have it."""

    objective: str
    rounds: int
    state: Literal["armed", "disarmed", "paused", "blocked"]
    reason: object = None


class Dependants(Struct, frozen=True, rename="camel"):
    """What still runs under a session."""

    job_kinds: tuple[str, ...]
    subagents: int


class Message(Struct, frozen=True, rename="camel"):
    id: str
    text: str
    from_user: bool = False


class Activity(Struct, frozen=True):
    running: bool = False
    requested: bool = False
    """A handoff waits for its present step to end."""


def activity(link: Link, session: str) -> Activity:
    """Loads nothing: a session that is not loaded is at rest."""
    return link.call("handoff.activity", {"session": session}, Activity)


def withdraw(link: Link, session: str) -> None:
    """Forget a handoff that waits for a step to end."""
    link.call("handoff.withdraw", {"session": session}, object)


def stop(link: Link, session: str) -> None:
    """As the user's Stop button does."""
    link.call("handoff.stop", {"session": session}, object)


def gauge(link: Link, session: str) -> Gauge:
    return link.call("handoff.gauge", {"session": session}, Gauge, _LOAD_SECONDS)


def describe(link: Link, session: str) -> State:
    return link.call("handoff.describe", {"source": session}, State, _LOAD_SECONDS)


def hold(link: Link, session: str, request: Request | None, timeout: float) -> Answer | None:
    """Have the bundle report the session's next boundary. Gives our answer to it, or None if the session is busy."""
    return link.call("handoff.hold", {"session": session, "request": request}, Answer | None, timeout)  # type: ignore[arg-type]


def restore(link: Link, session: str) -> None:
    link.call("handoff.restore", {"session": session}, object)


class Steps(Struct, frozen=True):
    """Only while the source is held."""

    link: Link
    source: str
    target: str

    def begin(self) -> State:
        return self.link.call("handoff.begin", {"source": self.source}, State, _LOAD_SECONDS)

    def create(self, brief: str, edit: BriefEdit | None) -> None:
        """Write the target, with the source's model, permissions, plan mode, folder and todos."""
        self._do("create", brief=brief, edit=edit)

    def read_back(self) -> bool:
        return self._do("readBack") is True

    def abandon(self, owed: Owed) -> None:
        """Hide whatever exists of the target, and give the source its messages back."""
        self._do("abandon", owed=owed)

    def place(self) -> None:
        """Title, workspace and pin."""
        self._do("place")

    def move_schedules(self) -> None:
        self._do("schedules")

    def carry_on(
        self, *, wake: bool, opening: Sequence[Message] = (), owed: Owed | None = None, goal: NextGoal | None = None
    ) -> None:
        """Pass on the goal, the use of running jobs, and every waiting message, after the opening ones."""
        self._do("carryOn", wake=wake, opening=opening, owed=owed, goal=goal)

    def add_link(self, link: Message) -> None:
        """Say in the source where its work goes on."""
        self._do("link", link=link)

    def dependants(self) -> Dependants:
        return self.link.call("handoff.dependants", {"source": self.source}, Dependants)

    def archive(self) -> bool:
        """False if DSH refuses, because the source is still at work."""
        return self._do("archive") is True

    def _do(self, step: str, **params: object) -> object:
        sessions = {"source": self.source, "target": self.target}
        return self.link.call(f"handoff.{step}", sessions | params, object, _LOAD_SECONDS)
