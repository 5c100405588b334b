"""Builds the overview of what the agents have changed."""

from dsh_reins.app import App
from dsh_reins.checkpoints.overview import Overview
from dsh_reins.vault import Vault


def build(app: App) -> Overview:
    return Overview(Vault(app.home.path).store, app.lineage, app.link)
