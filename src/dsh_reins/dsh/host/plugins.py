"""DSH's plugin manager, and how this DSH was started."""

from msgspec import Struct

from dsh_reins.dsh.host import Link
from dsh_reins.locale import Text


class Launch(Struct, frozen=True):
    profile: str
    argv: tuple[str, ...]
    """Empty in the desktop app, which cannot be started as a command."""
    env: dict[str, str]
    """The user's proxy, registry and browser settings."""


def launch(link: Link) -> Launch:
    return link.call("plugins.launch", None, Launch)


def report_step(link: Link, job: str, step: Text | None) -> None:
    """For the log in DSH's install dialog."""
    link.notify("plugins.step", {"job": job, "step": step})


def repeat(link: Link, action: str, target: str, registry: str) -> None:
    """Have the plugin manager begin again a change that was refused."""
    link.call("plugins.repeat", {"action": action, "target": target, "registry": registry}, type(None))
