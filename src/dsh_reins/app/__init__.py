"""Builds each capability on first use, and hands it what it needs of another."""

import threading
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from dsh_reins.dsh.home import Home
from dsh_reins.dsh.host import Absent, Link
from dsh_reins.errors import Problem
from dsh_reins.locale import Language, Text, system_language

if TYPE_CHECKING:
    from msgspec import Struct

    from dsh_reins.config import Config
    from dsh_reins.health import Check
    from dsh_reins.lineage import Lineage
    from dsh_reins.store import Store


class App:
    def __init__(self, home: Home, link: Link | None = None) -> None:
        self.home = home
        self.link = link or Absent()
        self.in_dsh = link is not None
        self.language: Language = system_language()
        """The locale's, until a browser reports its own."""
        self._building = threading.RLock()

    @cached_property
    def config(self) -> "Config":
        from dsh_reins.config import Config

        return Config(self.home.reins / "config.toml")

    @cached_property
    def store(self) -> "Store":
        from dsh_reins.store import Store

        return Store(self.home.reins / "state.db")

    @cached_property
    def lineage(self) -> "Lineage":
        from dsh_reins.lineage import Lineage

        return Lineage(self.store)

    def has(self, name: str) -> bool:
        return find_spec(f"{__name__}.{name}") is not None

    def health(self) -> list["Check"]:
        """Read-only. A part that cannot even report becomes a failed row."""
        from dsh_reins.health import Check

        rows: list[Check] = []
        for name in ("store", "policy", "review", "ports", "rules", "handoff", "aside", "sessions", "plugins"):
            try:
                if name == "store" or self.has(name):
                    rows += getattr(getattr(self, name), "health", list)()
            except Problem as problem:
                rows.append(Check(name, Text("base.plain", text=name), "fail", problem.reason, problem.hint))
        return rows

    def __getattr__(self, name: str) -> Any:
        with self._building:
            if name not in self.__dict__:
                self.__dict__[name] = import_module(f"{__name__}.{name}").build(self)
            return self.__dict__[name]


def settings_sections() -> dict[str, type["Struct"]]:
    """Each section of config.toml, and the Struct that it must fit."""
    from dsh_reins.handoff.settings import HandoffSettings
    from dsh_reins.plugins.settings import PluginSettings
    from dsh_reins.review.local.settings import GuardSettings, ReviewSettings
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
