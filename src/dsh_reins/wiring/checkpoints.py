"""Builds checkpoints."""

from dsh_reins.app import App
from dsh_reins.checkpoints.service import CheckpointNeeds, Checkpoints
from dsh_reins.checkpoints.settings import CheckpointSettings
from dsh_reins.review.disk.git import known_objects
from dsh_reins.vault import Vault


def build(app: App) -> Checkpoints:
    needs = CheckpointNeeds(
        settings=lambda: app.config.section("checkpoints", CheckpointSettings),
        chain=app.lineage.chain,
        further_folders=lambda call: app.sandbox.writable_folders(call),
        git_has=known_objects,
        in_dsh=app.in_dsh,
    )
    return Checkpoints(Vault(app.home.path), app.link, needs)
