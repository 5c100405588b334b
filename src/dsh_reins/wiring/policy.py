"""Builds review's local rules."""

from dsh_reins.app import App
from dsh_reins.review.policy.service import Policy


def build(app: App) -> Policy:
    return Policy(app.home, app.config)
