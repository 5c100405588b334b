from dsh_reins.app import App
from dsh_reins.review.local.service import Policy


def build(app: App) -> Policy:
    return Policy(app.home, app.config)
