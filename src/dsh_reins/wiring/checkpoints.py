"""Builds checkpoints."""

from dsh_reins.app import App
from dsh_reins.checkpoints.service import Checkpoints


def build(app: App) -> Checkpoints:
    return Checkpoints()
