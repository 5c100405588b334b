"""Builds asides."""

from dsh_reins.app import App
from dsh_reins.aside.service import Asides


def build(app: App) -> Asides:
    return Asides(app.home, app.store, app.lineage, app.link)
