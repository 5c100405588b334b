"""What the bundle reports of each run, and what Python asks of one."""

from msgspec import Struct

from dsh_reins.dsh.calls import Caller, is_reins_mode
from dsh_reins.dsh.host import Link

_LOAD_SECONDS = 100


class Agent(Caller, frozen=True, kw_only=True, tag_field="event"):
    """Where an event comes from."""

    preset: str = ""
    """The permission mode of the top-level session."""
    title: str = ""
    folder: str = ""

    @property
    def in_reins_mode(self) -> bool:
        return is_reins_mode(self.preset)


class Started(Agent, frozen=True, kw_only=True, tag="started"):
    dsh: int
    """DSH's process id."""


class Rested(Agent, frozen=True, kw_only=True, tag="rested"):
    """The agent is idle, and no goal is about to wake it."""

    outcome: str = ""
    """DSH's word for how its last turn ended: `completed`, `error`, `aborted`, `blocked` or `max-tokens`."""
    error: str = ""
    code: str = ""
    ended_with_dsh: bool = False
    goal_blocked: str = ""
    """Why its goal cannot go on, if that came about in this run."""


class Spent(Agent, frozen=True, kw_only=True, tag="spent"):
    tokens: int


class Spoke(Agent, frozen=True, kw_only=True, tag="spoke"):
    """The user has typed a message, or answered a question."""

    answered: str = ""
    """The call whose question they answered late."""


class Named(Agent, frozen=True, kw_only=True, tag="named"):
    """DSH or the user has given a top-level session its title."""


class Question(Struct, frozen=True, rename="camel"):
    id: str
    question: str
    options: tuple[str, ...] = ()
    multi_select: bool = False


class Asked(Agent, frozen=True, kw_only=True, tag="asked"):
    call_id: str
    questions: tuple[Question, ...]
    timed: bool
    """False for a question that only its own card can answer, such as the approval of a plan."""
    plan: str = ""
    """The plan that is to be approved, in Markdown."""


class Settled(Agent, frozen=True, kw_only=True, tag="settled"):
    """The agent no longer waits for its question."""

    call_id: str
    outcome: str
    """`answered`, `unanswered` or `withdrawn`."""


Event = Started | Rested | Spent | Spoke | Named | Asked | Settled


class Finished(Struct, frozen=True):
    """A call and its result, refused ones too. A long string is cut, or stands as its digest."""

    tool: str
    arguments: object
    failed: bool
    text: str


class Step(Agent, frozen=True, kw_only=True):
    """An agent is about to ask its model."""

    calls: tuple[Finished, ...] = ()
    """Those since its last step."""
    goal_armed: bool = False
    unheard: tuple[Event, ...] = ()
    """What happened before it, and has not been reported yet."""


class Failure(Agent, frozen=True, kw_only=True):
    """A model request has failed."""

    code: str
    status: int = 0
    seconds: float = 0
    """Since the first failure of this step."""


class Answer(Struct, frozen=True, omit_defaults=True):
    id: str
    selected: tuple[str, ...]
    custom: str = ""


def resume(link: Link, session: str, note: str, *, arm_goal: bool) -> None:
    link.call("unattended.resume", {"session": session, "text": note, "armGoal": arm_goal}, object, _LOAD_SECONDS)


def limits_set(link: Link) -> None:
    """Each run's next step then waits for its verdict, however calm the last one was."""
    link.notify("unattended.limitsSet", None)


def answer(link: Link, session: str, call_id: str, questions: tuple[Question, ...], answers: list[Answer]) -> None:
    """`session` may be a later generation than the one that asked."""
    params = {"session": session, "callId": call_id, "questions": questions, "answers": answers}
    link.call("unattended.answer", params, object, _LOAD_SECONDS)
