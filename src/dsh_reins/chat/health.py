"""The health of a running DSH, for `/reins` and the Reins page."""

import os

from msgspec import Struct

from dsh_reins import __version__
from dsh_reins.app import App
from dsh_reins.health import Check
from dsh_reins.locale import Text


class Seams(Struct):
    profile: str
    attached: list[str]
    faults: dict[str, str]


def running_health(app: App) -> list[Check]:
    seams = app.link.call("seams.list", None, Seams)
    title = Text("base.seams")
    broken = [
        Check("seams", title, "warn", Text("base.seam_broken", name=name, error=error), Text("base.seam_remedy"))
        for name, error in seams.faults.items()
    ]
    rows = [
        Check("worker", Text("base.worker"), "ok", Text("base.worker_ok", version=__version__, pid=os.getpid())),
        *(broken or [Check("seams", title, "ok", Text("base.seams_ok", count=len(seams.attached)))]),
        *app.setup.health(seams.profile),
        *app.health(),
    ]
    return sorted(rows, key=lambda row: (row.state != "fail", row.state != "warn"))


def health_lines(app: App) -> list[Text]:
    """The health rows as `/reins` shows them."""
    lines = []
    for check in running_health(app):
        mark = {"ok": "✓", "warn": "!", "fail": "✗"}[check.state]
        lines.append(Text("base.row", mark=mark, title=check.title, detail=check.detail))
        if check.remedy:
            lines.append(Text("base.remedy", remedy=check.remedy))
    return lines
