"""A call that the local rules did not settle, as the reviewer and the user are asked about it."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from dsh_reins.dsh.calls import Call
from dsh_reins.locale import Text
from dsh_reins.review.audit.logged_calls import in_full
from dsh_reins.review.policy.assessment import Assessment
from dsh_reins.store import is_in_use

_HASHED_BYTES = 1 << 20
_MOST_WORDS = 1000
_MOST_FOLDERS = 16
_WORD = re.compile(r"""'([^']*)'|"([^"]*)"|([^\s;&|()<>'"]+)""")
# The arguments in which the agent argues its case. In any other tool an argument so named is part of the action.
_PLEAS = {
    **dict.fromkeys(("bash", "pwsh", "run_code"), ("description", "justification")),
    **dict.fromkeys(("write", "edit", "str_replace_editor"), ("justification",)),
    "job_kill": ("reason",),
}


class Case(Struct, frozen=True):
    call: Call
    found: Assessment
    concerns: Sequence[Text] = ()
    """Every reason to look at it, the gravest first."""
    listeners: Sequence[Text] = ()
    """The servers that it would end."""
    standing_rule: str = ""
    """The user's rule that may forbid it."""
    connection: str = ""
    """Set when the question is not the call itself, but a host or a local service that its code tries to reach."""

    @property
    def action(self) -> str:
        """Redacted, for the user."""
        return self.connection or in_full(self.call.tool, self.call.arguments)

    def fingerprint(self) -> str:
        """The same only for the same call in the same place, with the same effects and the same code."""
        if self.connection:
            return self.connection
        call, found = self.call, self.found
        code = [each.digest for each in found.code]
        parts = (call.tool, without_pleas(call), call.cwd, found.effects, code, sorted(set(_named_files(self))))
        return hashlib.sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()


def without_pleas(call: Call) -> object:
    if not isinstance(call.arguments, dict):
        return call.arguments
    return {key: value for key, value in call.arguments.items() if key not in _PLEAS.get(call.tool, ())}


def _named_files(case: Case) -> Iterator[str]:
    """A digest of each file that the call reads or names, since any of them may be a script. A name is also tried in
    each folder that the command names, since it may have moved there."""
    effects = case.found.effects
    given = case.call.arguments if isinstance(case.call.arguments, dict) else {}
    typed = ["".join(parts) for parts in _WORD.findall(str(given.get("command", "")))[:_MOST_WORDS]]
    traced = [word for effect in effects for word in effect.argv] + [e.target for e in effects if e.kind == "read"]
    folders = [Path(case.call.cwd, str(given.get("workdir") or ""))]
    for name in dict.fromkeys([*typed, *traced]):
        for path in [folder / os.path.expanduser(name.replace("\0", "")) for folder in folders]:
            with suppress(OSError, ValueError):
                if path.is_file() and not is_in_use(path):
                    yield _digest(path)
                elif len(folders) < _MOST_FOLDERS and path.is_dir():
                    folders.append(path)


def _digest(path: Path) -> str:
    about = path.stat()
    with path.open("rb") as file:
        start = file.read(_HASHED_BYTES)
    rest = (about.st_size, about.st_mtime_ns) if about.st_size > _HASHED_BYTES else ()
    return hashlib.sha256(os.fsencode(path) + start + repr(rest).encode()).hexdigest()
