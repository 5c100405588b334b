"""What a tool call would do. Review works these out; standing rules, ports and asides match on them."""

import os
import re
from typing import Literal, get_args

from msgspec import Struct

from dsh_reins.locale import Text

Kind = Literal["read", "search", "write", "delete", "run", "network", "signal", "unknown"]
Action = Literal[
    "commit", "amend", "push", "force_push", "pull", "merge", "rebase", "rewrite", "stash", "branch",
    "install", "test", "publish", "kill", "network", "write", "delete",
]  # fmt: skip
"""What a person would call an effect. `rewrite` changes history, `branch` makes or switches one, `install` adds or
updates packages, and `publish` is a release or a deployment."""
ACTIONS: tuple[Action, ...] = get_args(Action)
_KINDS: dict[str, tuple[Kind, ...]] = {
    "network": ("network",),
    "kill": ("signal",),
    "delete": ("delete",),
    "write": ("write", "delete"),
}
_UNCLEAR_NAME = re.compile(r"/[^/]*[*?\[…][^/]*")


def fixed_part(target: str) -> str:
    """A target up to its first name that is a pattern or unknown. One that exists with its brackets is neither."""
    for name in _UNCLEAR_NAME.finditer(target):
        if any(sign in name[0] for sign in "*?…") or not os.path.lexists(target[: name.end()]):
            return target[: name.start()]
    return target


class Effect(Struct, frozen=True):
    kind: Kind
    """Every simple command has one `run` effect, beside whatever else it does. `unknown` is a part not understood."""
    target: str
    """For read, search, write and delete, an absolute path. It has forward slashes on Windows too (`C:/src/a.py`),
    may hold a glob, and has `…` for a part that is known only at run time. For run, the program's bare name in lower
    case, or the tool's. For network, a host, or empty. For signal, a process id or a name, as `by` says."""
    recursive: bool = False
    argv: tuple[str, ...] = ()
    """The simple command that causes it, without wrappers such as `env` or `sudo`, and with the program's bare name
    first: `("git", "commit", "-m", "x")`. Git's own options (`-C dir`) are left out. Empty for other tools."""
    by: Literal["", "pid", "name", "pattern", "port"] = ""
    """How a signal picks its processes. A `pattern` is matched against whole command lines."""
    actions: frozenset[Action] = frozenset()
    """What a `run` effect means, as its program's row says."""

    def does(self, action: str) -> bool:
        return action in self.actions or self.kind in _KINDS.get(action, ())

    def describe(self) -> Text:
        tree = "_tree" if self.recursive and self.kind in ("read", "write", "delete") else ""
        return Text(f"policy.effect_{self.kind}{tree}", target=self.target or "…")
