"""What a book of rules says of a call, and of the paths that must stay as they are."""

import os
from collections.abc import Iterator, Sequence

from dsh_reins.effects import Effect
from dsh_reins.rules.bans import Ban
from dsh_reins.rules.matching import breaks
from dsh_reins.rules.places import MAX_PLACES, places_of
from dsh_reins.rules.rule import Book, Rule


def objection(book: Book, effects: Sequence[Effect], workspace: str) -> Rule | None:
    """The first rule that the effects may break. Rewriting the file that states a ban would lift it, so that counts."""
    for rule in book.enforced:
        if any(breaks(effects, ban, workspace) for ban in rule.bans):
            return rule
    changed = {os.path.basename(effect.target) for effect in effects if effect.kind in ("write", "delete")}
    return next((rule for rule in book.from_files if os.path.basename(rule.file) in changed), None)


def protected_paths(book: Book, workspace: str) -> tuple[str, ...]:
    """Never a folder that holds the workspace: no call could then run."""
    named = (path for rule in book.enforced for ban in rule.bans if ban.kind == "change" for path in ban.what)
    places = dict.fromkeys(place for path in named for place in places_of(path, workspace))
    inside = os.path.join(workspace, "")
    return tuple(place for place in places if not inside.startswith(os.path.join(place, "")))[:MAX_PLACES]


def guards_paths(book: Book) -> bool:
    return any(_guarding(rule) for rule in book.enforced)


def broken_by(book: Book, changed: Sequence[str], workspace: str) -> Iterator[tuple[Rule, list[str]]]:
    """Each rule that these changes, which have happened, go against, with its share of them."""
    changes = {path: Effect("write" if os.path.lexists(path) else "delete", path) for path in changed}
    for rule in book.enforced:
        bans = _guarding(rule)
        if paths := [path for path, change in changes.items() if any(_broke(change, ban, workspace) for ban in bans)]:
            yield rule, paths


def _guarding(rule: Rule) -> list[Ban]:
    return [ban for ban in rule.bans if ban.kind in ("change", "delete", "change_outside")]


def _broke(change: Effect, ban: Ban, workspace: str) -> bool:
    return (ban.kind != "delete" or change.kind == "delete") and breaks([change], ban, workspace)
