"""What review adds to Reins."""

from dsh_reins.capability import Capability
from dsh_reins.review.policy.settings import GuardSettings, ReviewSettings
from dsh_reins.review.settings import HostSettings, ReviewerSettings

CAPABILITY = Capability(
    name="review",
    order=10,
    settings={"guard": GuardSettings, "review": ReviewSettings, "reviewer": ReviewerSettings, "hosts": HostSettings},
    health={"policy": "base.part_policy", "review": "base.part_review"},
    commands={"review": "cli.review"},
    read_only=(
        "review",
        "review check ...",
        "review batch ...",
        "review log ...",
        "review stats ...",
        "review replay ...",
        "review rules",
    ),
    chat=("status", "history", "check", "approve", "allow", "forget"),
    needs_user=("review",),
    routes=("review",),
    messages=("review", "policy"),
)
