"""What a call says it will do, in the terms that its step is recorded in."""

import glob
import os
import tempfile
from collections.abc import Iterator, Sequence
from itertools import islice

from dsh_reins.checkpoints import states
from dsh_reins.checkpoints.location import Location
from dsh_reins.dsh.calls import Call
from dsh_reins.effects import Effect, fixed_part
from dsh_reins.redact import excerpt

FILE_TOOLS = ("write", "edit", "str_replace_editor")
"""They change the file that they name, and no other."""
_PLAIN_PROGRAMS = frozenset(
    ": [ [[ cat cd cp date echo false grep head ls mkdir mv printf rm sed seq sleep tail tee test touch true wc".split()  # noqa: SIM905
)
_ACTION_CHARS = 200
_READ_AHEAD = 8192
_MOST_TARGETS = 2000
_MOST_BEYOND = 10


def text_of(call: Call) -> str:
    """Its path, command or code."""
    given = call.arguments if isinstance(call.arguments, dict) else {}
    texts = (given.get(key) for key in ("file_path", "path", "command", "text", "code"))
    return next((text for text in texts if isinstance(text, str)), "")


def action(call: Call) -> str:
    return excerpt(text_of(call)[: _ACTION_CHARS + _READ_AHEAD], _ACTION_CHARS)


def targets(effects: Sequence[Effect]) -> list[str]:
    """The places that the call names as written or deleted, as the disk resolves them now."""
    written = dict.fromkeys(effect.target for effect in effects if effect.does("write") and "…" not in effect.target)
    return list(islice((place for target in written for place in _places(target)), _MOST_TARGETS))


def _places(target: str) -> Iterator[str]:
    fixed = fixed_part(target)
    is_pattern = fixed != target and not os.path.lexists(target)
    matching = glob.iglob(glob.escape(fixed) + target[len(fixed) :]) if is_pattern else ()
    for path in (target, *islice(matching, _MOST_TARGETS)):
        while not os.path.exists(parent := os.path.dirname(path)) and parent != path:
            path = parent  # The folders that are made for a new file belong to the call too.
        yield without_linked_parents(path)
        if os.path.islink(path):
            yield os.path.realpath(path)


def without_linked_parents(path: str) -> str:
    parent, name = os.path.split(os.path.normpath(path))
    return os.path.join(os.path.realpath(parent), name)


def named_in(folder: Location, places: Sequence[str]) -> frozenset[bytes]:
    return frozenset(path for place in places if (path := folder.path_of(place)))


def deletes_widely(effects: Sequence[Effect], places: Sequence[str], root: str) -> bool:
    deleted = [effect.target for effect in effects if effect.kind == "delete"]
    is_unlisted = root in places or len(places) == _MOST_TARGETS or any("…" in target for target in deleted)
    return bool(deleted) and is_unlisted


def mostly_waits(effects: Sequence[Effect]) -> bool:
    """See `About.mostly_waits`."""
    programs = {effect.target for effect in effects if effect.kind == "run"}
    if "sleep" not in programs or not programs <= _PLAIN_PROGRAMS:
        return False
    unclear = (effect.target for effect in effects if effect.does("write") and not _is_one_path(effect.target))
    return not any(unclear) and all(effect.kind != "unknown" for effect in effects)


def _is_one_path(target: str) -> bool:
    return "…" not in target and fixed_part(target) == target


def beyond(effects: Sequence[Effect], places: Sequence[str], roots: Sequence[str]) -> tuple[tuple[str, str], ...]:
    """What the call is known to do that no undo takes back."""
    found = [(kind, "") for kind in ("push", "publish") if any(effect.does(kind) for effect in effects)]
    kept_or_scratch = (*roots, "/dev", "/tmp", os.path.realpath(tempfile.gettempdir()))
    for place in places:
        if all(states.relative(root, place) is None for root in kept_or_scratch):
            found.append(("outside", excerpt(place, _ACTION_CHARS)))
    return tuple(dict.fromkeys(found))[:_MOST_BEYOND]
