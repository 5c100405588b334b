"""The plugins' part of the Reins page, and the cards of running jobs. Times are in milliseconds."""

from typing import Literal

from msgspec import Struct

from dsh_reins.app import App
from dsh_reins.dsh.host import plugins as host
from dsh_reins.locale import Text
from dsh_reins.plugins import rollback_preview
from dsh_reins.plugins.job import WITH_TRIAL, Request
from dsh_reins.plugins.profile import Profile
from dsh_reins.redact import excerpt, redact
from dsh_reins.worker.routing import page


class Wanted(Struct, frozen=True):
    action: Literal["check", "restore", "set_aside", "remove", "rollback"]
    target: str
    profile: str = ""


class OfJob(Struct, frozen=True):
    id: str


class Overruling(OfJob, frozen=True):
    repeat: bool


class OfSnapshot(Struct, frozen=True):
    id: int


def _profile(app: App) -> Profile:
    return app.plugins.profile(host.launch(app.link).profile)


@page
def overview(app: App) -> dict[str, object]:
    profile = _profile(app)
    plugins = [
        {
            "name": redact(each.name),
            "version": redact(each.version),
            "health": each.health,
            "detail": each.detail,
            "checked": each.last_check and each.last_check.time * 1000,
            "isolated": each.isolated,
        }
        for each in profile.plugins()
        if each.health != "set-aside"
    ]
    aside = [
        {"name": redact(each.name), "file": each.file, "time": each.time * 1000, "cause": each.cause.text}
        for each in profile.aside()
    ]
    last_good = profile.snapshots.last_good()
    snapshots = [
        {
            "id": each.id,
            "time": each.time * 1000,
            "about": each.describe(last_good),
            "good": each == last_good,
            "plugins": [redact(name) for name in each.plugins],
        }
        for each in profile.snapshots.list()
    ]
    return {"plugins": plugins, "aside": aside, "snapshots": snapshots}


@page
def preview(app: App, of: OfSnapshot) -> list[Text]:
    profile = _profile(app)
    return rollback_preview.describe(profile, profile.snapshots.get(of.id))


@page
def jobs(app: App) -> list[dict[str, object]]:
    return [
        {
            "id": job.id,
            "action": job.request.action,
            "target": excerpt(job.request.target, 2000),
            "background": job.in_background,
            "cancellable": job.request.action in WITH_TRIAL and not job.is_cancelled,
            "step": job.step and job.step.text,
            "result": job.result,
        }
        for job in app.plugins.jobs.listed()
    ]


@page
def start(app: App, wanted: Wanted) -> None:
    app.plugins.jobs.start(Request(wanted.action, wanted.target, wanted.profile))


@page
def cancel(app: App, of: OfJob) -> None:
    app.plugins.jobs.cancel(of.id)


@page
def dismiss(app: App, of: OfJob) -> None:
    app.plugins.jobs.dismiss(of.id)


@page
def overrule(app: App, asked: Overruling) -> None:
    app.plugins.jobs.overrule(asked.id, repeat=asked.repeat)
