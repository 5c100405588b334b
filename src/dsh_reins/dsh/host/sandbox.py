"""What the running DSH's sandbox is, and the environment that its commands get."""

from msgspec import Struct

from dsh_reins.dsh.host import Link


class Confinement(Struct, frozen=True):
    runner: str
    """The program with which DSH confines a command; empty if it has none."""
    door: str = ""
    """The socket at which the bundle takes a supervisor's questions."""
    program: str = ""
    """DSH's own executable."""
    environment: dict[str, str] = {}
    """The user's variables that say where tools, mirrors and sockets are. A login in an address is left out."""


def confinement(link: Link) -> Confinement:
    return link.call("sandbox.confinement", None, Confinement, 20)
