"""Builds checkpoints."""

from dsh_reins.app import App
from dsh_reins.checkpoints.service import CheckpointNeeds, Checkpoints
from dsh_reins.checkpoints.settings import CheckpointSettings
from dsh_reins.review.disk.git import known_objects
from dsh_reins.sandbox.git import repository_of
from dsh_reins.vault import Vault


def git_folder(folder: str) -> str | None:
    """The one that the sandbox makes writable."""
    repository = repository_of(folder)
    return repository.common if repository else None


def build(app: App) -> Checkpoints:
    needs = CheckpointNeeds(
        settings=lambda: app.config.section("checkpoints", CheckpointSettings),
        chain=app.lineage.chain,
        further_folders=lambda call: app.sandbox.writable_folders(call),
        git_has=known_objects,
        git_folder=git_folder,
        judge_job=lambda changes: app.rules.judge_job(changes),
        in_dsh=app.in_dsh,
    )
    return Checkpoints(Vault(app.home.path), app.link, needs)
