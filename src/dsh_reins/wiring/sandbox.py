"""Builds the sandbox."""

from dsh_reins.app import App
from dsh_reins.sandbox.service import Sandbox
from dsh_reins.sandbox.settings import SandboxSettings


def build(app: App) -> Sandbox:
    return Sandbox(app.home, app.store, app.lineage, lambda: app.config.section("sandbox", SandboxSettings))
