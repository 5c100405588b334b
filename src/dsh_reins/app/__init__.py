"""Builds each capability on first use, and hands it what it needs of another."""

from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

from dsh_reins.dsh.home import Home

if TYPE_CHECKING:
    from dsh_reins.config import Config
    from dsh_reins.lineage import Lineage
    from dsh_reins.store import Store


class App:
    def __init__(self, home: Home) -> None:
        self.home = home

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

    def __getattr__(self, name: str) -> Any:
        built = self.__dict__[name] = import_module(f"{__name__}.{name}").build(self)
        return built
