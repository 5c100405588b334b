"""What the Reins page shows of this profile's plugins. It only reads: a change could end the DSH that serves it."""

import shlex

from dsh_reins.app import App
from dsh_reins.chat.health import Seams
from dsh_reins.redact import redact
from dsh_reins.worker.routing import page


@page
def overview(app: App) -> dict[str, object]:
    """Times are in milliseconds. Each command is the one that the user would run next."""
    profile = app.plugins.profile(app.link.call("seams.list", None, Seams).profile)
    option = ["--profile", profile.name] if profile.option else []

    def command(*words: str) -> str:
        return redact(shlex.join(["reins", "plugins", *words, *option]))

    plugins = [
        {
            "name": redact(each.name),
            "version": redact(each.version),
            "health": each.health,
            "detail": each.detail,
            "checked": each.last_check and each.last_check.time * 1000,
            "isolated": each.isolated,
            "command": command("check", each.name) if each.health in ("failed", "partial", "unchecked") else None,
        }
        for each in profile.plugins()
        if each.health != "set-aside"
    ]
    aside = [
        {
            "name": redact(each.name),
            "file": each.file,
            "time": each.time * 1000,
            "cause": each.cause.text,
            "command": command("restore", each.name),
        }
        for each in profile.aside()
    ]
    snapshots = [
        {
            "id": each.id,
            "time": each.time * 1000,
            "about": each.about,
            "good": each.reason == "good",
            "plugins": [redact(name) for name in each.plugins],
            "command": command("rollback", str(each.id)),
        }
        for each in profile.snapshots.list()
    ]
    return {"plugins": plugins, "aside": aside, "snapshots": snapshots}
