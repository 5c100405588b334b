"""What the user changed in a brief. It is kept with that brief in the new session's log, and holds for later ones."""

import re

from dsh_reins.dsh.events import BriefEdit
from dsh_reins.handoff.quote import untagged
from dsh_reins.redact import redact

_QUOTED = re.compile(r'<(?P<tag>[a-z-]+) ref="(?P<ref>g\d+:\d+)"[^>]*>.*?</(?P=tag)>', re.DOTALL)


def edit_between(original: str, edited: str) -> BriefEdit:
    """A quoted entry that was changed counts as removed, and the changed lines as the user's own."""
    known = set(_lines(original))
    removed = []
    for quoted in _QUOTED.finditer(original):
        if quoted[0] not in edited:
            removed.append(quoted["ref"])
            if quoted["tag"] == "user-edit":  # What is left of an earlier edit must go on with this one.
                known.difference_update(_lines(quoted[0]))
    added = "\n".join(line for line in _lines(edited) if line not in known)
    return BriefEdit(redact(added), tuple(removed))


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in untagged(text).splitlines() if line.strip()]
