"""Builds ports."""

from dsh_reins.app import App
from dsh_reins.ports.current import this_system
from dsh_reins.ports.service import Ports


def build(app: App) -> Ports:
    return Ports(app.home, app.store, app.lineage, app.link if app.in_dsh else None, this_system())
