"""Builds setup."""

from dsh_reins.app import App
from dsh_reins.setup.service import Setup


def build(app: App) -> Setup:
    return Setup(app.home)
