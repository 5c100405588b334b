"""Builds the sandbox."""

from dsh_reins.app import App
from dsh_reins.sandbox.service import Sandbox


def build(app: App) -> Sandbox:
    return Sandbox()
