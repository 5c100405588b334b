"""Builds each capability on first use, and hands it what it needs of another.

Each import waits until then too: a command pays only for what it uses.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from dsh_reins.dsh.home import Home
from dsh_reins.dsh.host import Absent, Link
from dsh_reins.errors import Problem
from dsh_reins.locale import Language, Text, system_language

if TYPE_CHECKING:
    from msgspec import Struct

    from dsh_reins.aside.service import Asides
    from dsh_reins.config import Config
    from dsh_reins.effects import Effect
    from dsh_reins.handoff.service import Handoff
    from dsh_reins.health import Check
    from dsh_reins.lineage import Lineage
    from dsh_reins.plugins.service import Plugins
    from dsh_reins.ports.service import Ports
    from dsh_reins.review.policy.service import Policy
    from dsh_reins.review.service import Review
    from dsh_reins.rules.service import Rules
    from dsh_reins.sessions.service import Sessions
    from dsh_reins.setup.service import Setup
    from dsh_reins.store import Store

T = TypeVar("T")

_REPORTING = ("store", "policy", "review", "ports", "rules", "handoff", "aside", "sessions", "plugins")


class _Once(Generic[T]):
    """A `cached_property` with the lock that Python 3.12 took from it: two requests must not build two stores."""

    def __init__(self, build: Callable[[App], T]) -> None:
        self._build = build
        self._lock = threading.Lock()

    def __get__(self, app: App, owner: object = None) -> T:
        with self._lock:
            if self._build.__name__ not in vars(app):
                vars(app)[self._build.__name__] = self._build(app)
            built: T = vars(app)[self._build.__name__]
            return built


class App:
    def __init__(self, home: Home, link: Link | None = None) -> None:
        self.home = home
        self.link = link or Absent()
        self.in_dsh = link is not None
        self.language: Language = system_language()
        """The locale's, until a browser reports its own."""

    @_Once
    def config(self) -> Config:
        from dsh_reins.config import Config

        return Config(self.home.reins / "config.toml")

    @_Once
    def store(self) -> Store:
        from dsh_reins.store import Store

        return Store(self.home.reins / "state.db")

    @_Once
    def lineage(self) -> Lineage:
        from dsh_reins.lineage import Lineage

        return Lineage(self.store)

    @_Once
    def setup(self) -> Setup:
        from dsh_reins.setup.service import Setup

        return Setup(self.home)

    @_Once
    def policy(self) -> Policy:
        from dsh_reins.review.policy.service import Policy

        return Policy(self.home, self.config)

    @_Once
    def review(self) -> Review:
        from dsh_reins.review.gate import GateNeeds
        from dsh_reins.review.service import Review
        from dsh_reins.review.settings import ReviewerSettings

        def objection(session: str, effects: Sequence[Effect]) -> str | None:
            rule = self.rules.objection(session, effects)
            return rule.text if rule else None

        around = GateNeeds(
            settings=lambda: self.config.section("reviewer", ReviewerSettings),
            language=lambda: self.language,
            user_messages=lambda session: self.rules.messages(session),
            standing_rules=lambda session: [rule.text for rule in self.rules.standing(session)],
            objection=objection,
            listeners_hit=lambda effects, session: self.ports.would_hit(effects, session),
            aside_parent=self.lineage.aside_parent,
            decide_aside=lambda call, found: self.aside.decide(
                call, read_only=found.read_only, verdict=found.verdict, reason=found.reason
            ),
        )
        return Review(self.home, self.link, self.store, self.lineage, self.policy, around)

    @_Once
    def ports(self) -> Ports:
        from dsh_reins.ports.service import Ports
        from dsh_reins.ports.system import this_system

        return Ports(self.home, self.store, self.lineage, self.link if self.in_dsh else None, this_system())

    @_Once
    def rules(self) -> Rules:
        from dsh_reins.rules.service import Rules

        return Rules(self.home, self.config, self.store, self.lineage, self.link, in_dsh=self.in_dsh)

    @_Once
    def handoff(self) -> Handoff:
        from dsh_reins.dsh.calls import Call
        from dsh_reins.handoff.journal import Journal
        from dsh_reins.handoff.service import Handoff
        from dsh_reins.handoff.writer import Writer

        def effects_of(tool: str, arguments: dict[str, Any], cwd: str) -> Sequence[Effect]:
            call = Call(tool=tool, arguments=arguments, cwd=cwd, workspace=cwd, sandbox="workspace-write")
            return self.policy.assess(call, disk=False).effects

        journal = Journal(self.store, self.lineage)
        writer = Writer(self.home, self.link, self.lineage, journal, lambda: self.rules, effects_of)
        return Handoff(writer, self.config, lambda: self.language)

    @_Once
    def aside(self) -> Asides:
        from dsh_reins.aside.service import Asides

        return Asides(self.store, self.lineage, self.link)

    @_Once
    def sessions(self) -> Sessions:
        from dsh_reins.sessions.service import Sessions

        return Sessions(self.home, lambda: self.handoff.unfinished())

    @_Once
    def plugins(self) -> Plugins:
        from dsh_reins.plugins import service
        from dsh_reins.setup import install

        setup = service.Setup(partial(install.create_profile, self.home), install.add_repair)
        return service.Plugins(self.home, self.store, self.config, setup)

    def health(self) -> list[Check]:
        """Read-only. A part that cannot even report becomes a failed row, and so does any unusable setting."""
        from dsh_reins.health import Check

        rows: list[Check] = []
        for name in _REPORTING:
            try:
                rows += getattr(self, name).health()
            except Problem as problem:
                rows.append(Check(name, Text(f"base.part_{name}"), "fail", problem.reason, problem.hint))
        for name, kind in settings_sections().items():
            try:
                self.config.section(name, kind)
            except Problem as problem:
                broken = Check("settings", Text("base.part_policy"), "fail", problem.reason, problem.hint)
                return [broken if row.id == "settings" and row.state == "ok" else row for row in rows]
        return rows


def settings_sections() -> dict[str, type[Struct]]:
    """Each section of config.toml, and the Struct that it must fit."""
    from dsh_reins.handoff.settings import HandoffSettings
    from dsh_reins.plugins.settings import PluginSettings
    from dsh_reins.review.policy.settings import GuardSettings, ReviewSettings
    from dsh_reins.review.settings import ReviewerSettings
    from dsh_reins.rules.settings import Settings as RulesSettings

    return {
        "guard": GuardSettings,
        "review": ReviewSettings,
        "reviewer": ReviewerSettings,
        "rules": RulesSettings,
        "handoff": HandoffSettings,
        "plugins": PluginSettings,
    }
