"""Builds the care of unattended runs."""

from dsh_reins.app import App
from dsh_reins.unattended.service import Unattended


def build(app: App) -> Unattended:
    return Unattended()
