"""Every reason for which a call is refused or reviewed: how grave it is, and who may approve it."""

from typing import Literal, get_args

from msgspec import Struct

from dsh_reins import locale

# fmt: off
Reason = Literal[
    "internal", "changes-reins", "wide-search", "destroys-outside", "empty-variable", "too-large", "user-deny",
    "state-unusable", "settings", "users-sandbox", "dsh-settings", "dsh-access", "standing-rule", "secret",
    "privilege", "force-push", "publish", "loses-work", "plants", "rewrites-history", "outside", "link", "remote",
    "signal", "risky-script", "screened-code", "unseen-code", "system", "large", "private", "skips-hooks", "device",
    "dsh-home", "wide-read", "network", "environment", "other-project", "schedule", "mcp-tool", "unknown-tool",
    "bad-arguments", "terminal", "not-understood", "unknown-program", "unknown-path", "unknown-argument",
    "outside-argument", "project-code", "user-review", "git-change", "production", "may-overwrite",
    "no-answer", "own-work", "commits-users-work", "shares-credentials", "calls-service",
]
# fmt: on

Approver = Literal["nobody", "user", "model", "unasked"]
"""`nobody`: the call is refused. `user`: the model may not decide. `model`: the model or the user. `unasked`: it needs
no approval, and only says that the call does more than read."""


class Row(Struct, frozen=True):
    name: Reason
    approver: Approver = "model"
    allow_rule: Literal["", "prefix", "exact"] = ""
    """Which of the user's allow rules answers it: one for the command's first words, or only one that spells out the
    whole command. No rule answers for the files that a command names, or for code that it is given."""
    project_knows: bool = False
    """In a committed script this is the project's own business, and only means that we know less than it does."""
    contained: bool = False
    """It needs no review when the call is contained. `policy/containment.py` has the exceptions."""
    message: str = ""
    """The key of its message, where that is not `policy.NAME`."""

    @property
    def key(self) -> str:
        return self.message or f"policy.{self.name}"


_GRAVEST_FIRST = (
    Row("internal", "nobody", message="base.internal"),
    Row("changes-reins", "nobody"),
    Row("wide-search", "nobody"),
    Row("destroys-outside", "nobody"),
    Row("empty-variable", "nobody", project_knows=True),
    Row("too-large", "nobody"),
    Row("user-deny", "nobody"),
    Row("state-unusable", "user", message="review.narrowed"),
    Row("settings", "user", message="base.settings"),
    Row("users-sandbox", "user", message="review.users_sandbox"),
    Row("dsh-settings", "user"),
    Row("dsh-access", "user"),
    Row("standing-rule", message="review.standing_rule"),
    Row("secret"),
    Row("privilege"),
    Row("force-push", allow_rule="exact"),
    Row("publish", allow_rule="prefix"),
    Row("loses-work", allow_rule="exact"),
    Row("no-answer"),
    Row("plants"),
    Row("rewrites-history", allow_rule="prefix"),
    Row("outside"),
    Row("link"),
    Row("remote", allow_rule="prefix"),
    Row("production", allow_rule="prefix"),
    Row("signal", allow_rule="prefix"),
    Row("risky-script", allow_rule="prefix"),
    Row("commits-users-work", allow_rule="exact"),
    Row("calls-service", allow_rule="prefix", contained=True),
    Row("may-overwrite", allow_rule="prefix", contained=True),
    Row("screened-code", contained=True),
    Row("unseen-code", contained=True),
    Row("system", allow_rule="prefix"),
    Row("large", contained=True),
    Row("private"),
    Row("skips-hooks", allow_rule="exact"),
    Row("device"),
    Row("dsh-home"),
    Row("wide-read"),
    Row("network", allow_rule="prefix", contained=True),
    Row("environment", project_knows=True, contained=True),
    Row("other-project", allow_rule="prefix", contained=True),
    Row("schedule", allow_rule="prefix"),
    Row("own-work", allow_rule="exact", contained=True),
    Row("mcp-tool", allow_rule="prefix"),
    Row("unknown-tool", allow_rule="prefix"),
    Row("bad-arguments"),
    Row("terminal"),
    Row("not-understood"),
    Row("unknown-program", allow_rule="prefix", project_knows=True, contained=True),
    Row("unknown-path", contained=True),
    Row("unknown-argument", allow_rule="prefix", project_knows=True, contained=True),
    Row("outside-argument", allow_rule="prefix", project_knows=True, contained=True),
    Row("project-code", allow_rule="prefix"),
    Row("shares-credentials"),
    Row("user-review"),
    Row("git-change", "unasked", message="policy.local-git"),
)


def checked(rows: tuple[Row, ...]) -> dict[Reason, Row]:
    """The rows by name. Raises ValueError unless each reason has exactly one row, and a message."""
    names = [row.name for row in rows]
    for name in {*names, *get_args(Reason)}:
        if names.count(name) != 1 or name not in get_args(Reason):
            raise ValueError(f"The review reason {name!r} must be in `Reason`, and have exactly one row.")
    for row in rows:
        if not locale.has(row.key):
            raise ValueError(f"The review reason {row.name!r} has no message {row.key!r}.")
    return {row.name: row for row in rows}


REASONS = checked(_GRAVEST_FIRST)
RANK = {name: rank for rank, name in enumerate(REASONS)}
"""The gravest is 0."""
