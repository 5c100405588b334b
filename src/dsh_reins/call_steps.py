"""How a capability takes part in each call that review lets through."""

from typing import Literal, Protocol

from msgspec import Struct

from dsh_reins.dsh.calls import Call
from dsh_reins.effects import Effect
from dsh_reins.needs import Needs


class Cleared(Struct, frozen=True):
    """A call that is about to run, in any permission mode."""

    call: Call
    effects: tuple[Effect, ...] = ()
    read_only: bool = False
    """It is understood, and changes no file."""
    approved: bool = False
    """The reviewer or the user approved it, as it was shown to them."""
    contained: bool = False
    """It was let through only because it is contained. A step that cannot hold it must raise."""
    needs: Needs = Needs()


class Preparation(Struct, frozen=True):
    data: object = None
    """For the step's own seam: `reins.prepared(exec, name)`."""
    wants: Literal["nothing", "ending"] = "nothing"
    """Whether `after` is called."""


class Result(Struct, frozen=True):
    job: str = ""
    """The background job in which the call goes on."""


class ChangedFiles(Struct, frozen=True):
    """Files that changed while a call ran, or while it went on as a background job."""

    call: Call
    turn: int
    """The turn in which the call began."""
    paths: tuple[str, ...]
    """Absolute."""
    is_certain: bool
    """Otherwise the user, or another session, may have changed them."""


class Amendment(Struct, frozen=True):
    notes: tuple[str, ...] = ()
    """For the agent, right after the result."""


class CallStep(Protocol):
    def before(self, cleared: Cleared) -> Preparation:
        """Raising a Problem refuses the call, and tells the agent and the user why."""

    def after(self, call: Call, result: Result) -> Amendment:
        """`call.ticket` is the same as in `before`. The worker may have been restarted since."""
