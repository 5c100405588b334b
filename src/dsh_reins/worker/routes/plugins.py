"""What DSH reports of its plugins, and what its plugin manager asks before a change."""

from msgspec import Struct

from dsh_reins.app import App
from dsh_reins.dsh.host import publish
from dsh_reins.plugins import presence
from dsh_reins.plugins.job import Request, Result
from dsh_reins.worker.routing import host


class Worked(Struct, frozen=True):
    profile: str
    began: float
    files: dict[str, bytes | None]
    """The manifest and the patches as DSH started with them, by their paths from the profile."""
    idle: dict[str, str]
    """The id of each row that is not running, by its module."""


class Asked(Struct, frozen=True):
    id: str
    request: Request


class OfProfile(Struct, frozen=True):
    profile: str


class Removing(OfProfile, frozen=True):
    name: str


@host
def serving(app: App, about: OfProfile) -> None:
    presence.announce(app.home, about.profile)


@host
def worked(app: App, run: Worked) -> None:
    if app.plugins.profile(run.profile).record_good_start(run.began, run.files, run.idle):
        publish(app.link, "plugins")


@host
def job(app: App, asked: Asked) -> Result:
    return app.plugins.jobs.run(asked.request, asked.id)


@host
def removing(app: App, about: Removing) -> None:
    app.plugins.profile(about.profile).snapshots.take("remove", about.name)


@host
def changed(app: App, about: OfProfile) -> None:
    """DSH has started, or its list of plugins has changed."""
    app.link.spawn(lambda: app.plugins.follow_change(about.profile))
