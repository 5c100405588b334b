from dsh_reins.app import App
from dsh_reins.review.gate import Gate


def build(app: App) -> Gate:
    return Gate(app.policy, app.link)
