"""What we report about a listener. All text here is already redacted and bounded."""

from typing import Literal

from msgspec import Struct

from dsh_reins.locale import Text

Group = Literal["project", "development", "other"]


class Origin(Struct, frozen=True, kw_only=True):
    level: Literal["verified", "inferred", "none"]
    evidence: Text
    session: str | None = None
    top_session: str | None = None
    """The session that the user sees: a subagent's is the one above it."""
    workspace: str | None = None
    turn: int | None = None
    step: int | None = None
    call: str | None = None
    seq: int | None = None
    """Where the call's turn begins in the session's log."""
    root_call: str | None = None
    """The `run_code` call that made this one."""
    tool: str | None = None
    request: str | None = None
    """What the user had last asked for."""
    terminal: str | None = None
    marked: bool = False
    """It carries an agent's marker, even if nothing confirms it."""


class Owner(Struct, frozen=True):
    """The live DSH job or terminal that a process runs in."""

    kind: Literal["job", "terminal"]
    id: str
    session: str
    dsh: int
    """The PID of the DSH that runs it."""
    label: str = ""


class Holder(Struct, frozen=True, kw_only=True):
    """One of the processes that have a socket open."""

    pid: int
    parent: int
    program: str
    exe: str
    command: str
    cwd: str
    project: str
    toolchain: str
    started: float
    birth: float
    origin: Origin
    owner: Owner | None
    protected: Text | None
    """Why we will never end it."""


class Listener(Struct, frozen=True, kw_only=True):
    """The fields from `program` to `owner` are those of the eldest process."""

    port: int
    address: str
    exposed: bool
    """Other machines can reach it."""
    pids: tuple[int, ...]
    program: str = ""
    command: str = ""
    project: str = ""
    toolchain: str = ""
    started: float | None = None
    origin: Origin
    owner: Owner | None = None
    group: Group = "other"
    processes: tuple[Holder, ...] = ()

    @property
    def endpoint(self) -> str:
        return f"[{self.address}]:{self.port}" if ":" in self.address else f"{self.address}:{self.port}"
