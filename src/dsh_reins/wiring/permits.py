"""Builds the list of what the user has allowed."""

from dsh_reins.app import App
from dsh_reins.review.permits import Permits, WritableFolders


def build(app: App) -> Permits:
    folders = WritableFolders(
        added=lambda session: app.sandbox.folders.added(session),
        remove=lambda session, path: app.sandbox.remove_folder(session, path),
    )
    return Permits(app.review, app.policy, folders)
