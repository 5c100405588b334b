"""The parts of Reins for one DSH home. Each is built on first use, by `build` in `wiring/<its name>.py`."""

from __future__ import annotations

import threading
from importlib import import_module
from typing import TYPE_CHECKING, Generic, TypeVar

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
    from dsh_reins.checkpoints.service import Checkpoints
    from dsh_reins.handoff.service import Handoff
    from dsh_reins.plugins.attention import PluginTroubles
    from dsh_reins.plugins.service import Plugins
    from dsh_reins.ports.service import Ports
    from dsh_reins.review.connections import Connections
    from dsh_reins.review.gate import Gate
    from dsh_reins.review.policy.service import Policy
    from dsh_reins.review.service import Review
    from dsh_reins.rules.breaches import Breaches
    from dsh_reins.rules.service import Rules
    from dsh_reins.sandbox.service import Sandbox
    from dsh_reins.sessions.service import Sessions
    from dsh_reins.setup.service import Setup
    from dsh_reins.unattended.service import Unattended

T = TypeVar("T")


class Part(Generic[T]):
    """Builds once, even when two requests ask at the same moment."""

    def __set_name__(self, owner: object, name: str) -> None:
        self._name = name
        self._lock = threading.Lock()

    def __get__(self, app: App, owner: object = None) -> T:
        with self._lock:
            if self._name not in vars(app):
                vars(app)[self._name] = import_module(f"dsh_reins.wiring.{self._name}").build(app)
            built: T = vars(app)[self._name]
            return built


class App:
    setup: Part[Setup] = Part()
    policy: Part[Policy] = Part()
    review: Part[Review] = Part()
    gate: Part[Gate] = Part()
    connections: Part[Connections] = Part()
    checkpoints: Part[Checkpoints] = Part()
    sandbox: Part[Sandbox] = Part()
    unattended: Part[Unattended] = Part()
    ports: Part[Ports] = Part()
    rules: Part[Rules] = Part()
    breaches: Part[Breaches] = Part()
    handoff: Part[Handoff] = Part()
    aside: Part[Asides] = Part()
    sessions: Part[Sessions] = Part()
    plugins: Part[Plugins] = Part()
    plugin_troubles: Part[PluginTroubles] = Part()

    def __init__(self, home: Home, link: Link | None = None) -> None:
        self.home = home
        self.link = link or Absent()
        self.in_dsh = link is not None
        self.language: Language = system_language()
        """That of the browser in which the user last acted; at first the locale's."""
        self.session_languages: dict[str, Language] = {}
        self.config = Config(home.reins / "config.toml", tuple(settings_sections()))
        self.store = Store(home.reins / "state.db")
        self.lineage = Lineage(self.store, home)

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
