"""What a trial is asked to do, and what it saw. Both cross a pipe to the confined driver."""

from typing import Literal

from msgspec import Struct

Step = Literal["turn", "restart", "browser"]
"""What may follow the start, which is always tried. `restart` needs `turn`."""


class Job(Struct, frozen=True):
    root: str
    argv: tuple[str, ...]
    steps: tuple[Step, ...]
    patience: float
    stay: float
    """Seconds that DSH must outlive its start, unless it is plain that no plugin code has put off any work."""
    browser: str | None
    confined: bool
    subject: str | None = None
    """The bundle on trial. Its session is reopened without it too, if that holds events that the baseline's lacks."""
    baseline: "Observation | None" = None
    """With one, the first start finds that run's sessions, and a second is made only if it can tell more."""
    own_code_only: bool = False
    """What is on trial sets none of DSH's own code to work, so the trial can see all that it does."""


class Row(Struct, frozen=True):
    """A row of DSH's plugin tree that is not running, or a failed fiber beneath one."""

    id: str
    name: str
    state: Literal["import", "failed", "nested", "pending", "loading"]
    error: str = ""
    """For a pending row, the services that it waits for."""

    @property
    def key(self) -> str:
        return f"{self.state} {self.id} {self.name}"


class Hook(Struct, frozen=True):
    """A call of a plugin's hook that did not pass control on."""

    event: str
    owner: str
    state: Literal["stuck", "silent", "threw"]
    error: str = ""


class Start(Struct, frozen=True):
    seconds: float
    ready: bool
    status: int | None
    """The exit status, if DSH ended by itself."""
    output: str
    rows: tuple[Row, ...] = ()
    hooks: tuple[Hook, ...] = ()
    crash: str = ""
    """An error that nothing caught."""
    exit_call: str = ""
    """The stack of the first call of `process.exit`."""
    stall: str = ""
    """The stack of the main thread, if it is stuck."""


class Turn(Struct, frozen=True):
    problem: Literal["", "session", "hang", "error", "tool", "unheard"] = ""
    error: str = ""
    bad_tools: tuple[tuple[str, str], ...] = ()
    """Each tool that the provider would refuse, and why."""
    tools: tuple[str, ...] = ()
    events: tuple[str, ...] = ()


class Page(Struct, frozen=True):
    state: Literal["ok", "failed", "hang", "blank", "no-browser"]
    error: str = ""
    crashes: tuple[str, ...] = ()
    """Components that crashed in a page that did load."""


class Observation(Struct, frozen=True):
    start: Start
    turn: Turn | None = None
    restart: Start | None = None
    reopen: str = ""
    """Why the session did not open after the restart."""
    reopen_without: str = ""
    page: Page | None = None
    traces: frozenset[str] = frozenset()
    """The names of what the first start and its turn left on the disk."""
    leftovers: dict[str, bytes] = {}
    """The sessions and stored data among that."""
    left_no_trace: bool = False
    """It left only what the baseline did, and its session opened from the disk. So it was not started again."""
