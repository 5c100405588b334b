"""Last-good snapshots, from a running DSH."""

from msgspec import Struct

from dsh_reins.app import App
from dsh_reins.dsh.host import publish
from dsh_reins.worker.routing import host


class Worked(Struct, frozen=True):
    profile: str
    began: float
    files: dict[str, bytes | None]
    """The manifest and the patches as DSH started with them, by their paths from the profile."""
    idle: dict[str, str]
    """The id of each row that is not running, by its module."""


@host
def worked(app: App, run: Worked) -> None:
    if app.plugins.profile(run.profile).record_good_start(run.began, run.files, run.idle):
        publish(app.link, "plugins")
