"""The parts of Reins for one DSH home. Each is built on first use, by `build` in `wiring/<its name>.py`."""

from __future__ import annotations

import threading
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from dsh_reins.capability import declared, settings_sections
from dsh_reins.config import Config
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.host import Absent, Link
from dsh_reins.errors import Problem
from dsh_reins.health import Check
from dsh_reins.lineage import Lineage
from dsh_reins.locale import Language, Text, system_language
from dsh_reins.store import Store

if TYPE_CHECKING:
    from dsh_reins.aside.service import Asides
    from dsh_reins.checkpoints.overview import Overview
    from dsh_reins.checkpoints.service import Checkpoints
    from dsh_reins.handoff.service import Handoff
    from dsh_reins.plugins.attention import PluginTroubles
    from dsh_reins.plugins.service import Plugins
    from dsh_reins.ports.service import Ports
    from dsh_reins.review.connections import Connections
    from dsh_reins.review.gate import Gate
    from dsh_reins.review.permits import Permits
    from dsh_reins.review.policy.service import Policy
    from dsh_reins.review.service import Review
    from dsh_reins.rules.breaches import Breaches
    from dsh_reins.rules.service import Rules
    from dsh_reins.sandbox.service import Sandbox
    from dsh_reins.sessions.service import Sessions
    from dsh_reins.setup.service import Setup
    from dsh_reins.unattended.service import Unattended


class App:
    """A part needs no line here to work. Its annotation is for the type checker."""

    setup: Setup
    policy: Policy
    review: Review
    permits: Permits
    gate: Gate
    connections: Connections
    checkpoints: Checkpoints
    changes: Overview
    sandbox: Sandbox
    unattended: Unattended
    ports: Ports
    rules: Rules
    breaches: Breaches
    handoff: Handoff
    aside: Asides
    sessions: Sessions
    plugins: Plugins
    plugin_troubles: PluginTroubles

    def __init__(self, home: Home, link: Link | None = None) -> None:
        self._building: dict[str, threading.Lock] = {}
        self.home = home
        self.link = link or Absent()
        self.in_dsh = link is not None
        self.language: Language = system_language()
        """That of the browser in which the user last acted; at first the locale's."""
        self.session_languages: dict[str, Language] = {}
        self.config = Config(home.reins / "config.toml", tuple(settings_sections()))
        self.store = Store(home.reins / "state.db")
        self.lineage = Lineage(self.store, home)

    if not TYPE_CHECKING:  # Or the type checker would accept any misspelt name.

        def __getattr__(self, name: str) -> object:
            """Builds once, even when two requests ask at the same moment."""
            module = f"dsh_reins.wiring.{name}"
            if name.startswith("_") or not find_spec(module):
                raise AttributeError(f"App has no part {name!r}: there is no {module}")
            with self._building.setdefault(name, threading.Lock()):
                if name not in vars(self):
                    setattr(self, name, import_module(module).build(self))
            return vars(self)[name]

    def language_of(self, session: str) -> Language:
        """That of the browser from which the session was last spoken to."""
        return self.session_languages.get(session, self.language)

    def health(self) -> list[Check]:
        """Read-only. A part that cannot even report becomes a failed row, and so does any unusable setting."""
        rows: list[Check] = []
        for capability in declared():
            for part, title in capability.health.items():
                try:
                    rows += getattr(self, part).health()
                except Problem as problem:
                    rows.append(Check(part, Text(title), "fail", problem.reason, problem.hint))
        for name, kind in settings_sections().items():
            try:
                self.config.section(name, kind)
            except Problem as problem:
                broken = Check("settings", Text("base.part_policy"), "fail", problem.reason, problem.hint)
                return [broken if row.id == "settings" and row.state == "ok" else row for row in rows]
        return rows
