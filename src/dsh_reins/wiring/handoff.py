"""Builds handoff."""

from collections.abc import Sequence
from typing import Any

from dsh_reins.app import App
from dsh_reins.dsh.calls import Call
from dsh_reins.effects import Effect
from dsh_reins.handoff.journal import Journal
from dsh_reins.handoff.service import Handoff
from dsh_reins.handoff.writer import Writer


def build(app: App) -> Handoff:
    def effects_of(tool: str, arguments: dict[str, Any], cwd: str) -> Sequence[Effect]:
        call = Call(tool=tool, arguments=arguments, cwd=cwd, workspace=cwd, sandbox="workspace-write")
        return app.policy.assess(call, disk=False).effects

    journal = Journal(app.store, app.lineage)
    writer = Writer(app.home, app.link, app.lineage, journal, lambda: app.rules, effects_of)
    return Handoff(writer, app.config, app.language_of)
