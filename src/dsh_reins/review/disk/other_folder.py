"""Finding the other project, such as a sibling worktree, that a call would change."""

from collections.abc import Iterator

from dsh_reins import secret
from dsh_reins.review import paths
from dsh_reins.review.trace import Trace
from dsh_reins.review.values import UNKNOWN
from dsh_reins.review.wildcards import has_wildcard


def other_folder(trace: Trace) -> str:
    """Empty unless there is exactly one, and it is a folder that one approval may open for the session."""
    if not trace.confined:
        return ""
    changed = dict.fromkeys(_changed_outside(trace))
    folders = {_project_of(trace, path) for path in changed}
    return folders.pop() if len(folders) == 1 else ""


def _changed_outside(trace: Trace) -> Iterator[str]:
    zone = trace.place.zone
    for access in trace.accesses:
        if access.kind in ("write", "delete") and access.mode != "mention" and zone(access.path) == "outside":
            yield access.path
    for concern in trace.concerns:
        is_elsewhere = concern.rule == "other-project" and zone(concern.cwd) == "outside"
        if is_elsewhere and trace.writes_where_it_runs(concern.argv):
            yield concern.cwd


def _project_of(trace: Trace, path: str) -> str:
    """Its repository, or else the folder beside the workspace that holds it."""
    place, facts = trace.place, trace.facts
    if UNKNOWN in path or not path:
        return ""
    repository = facts.repository(paths.fixed_part(path))
    above = paths.parent(place.workspace).rstrip("/")
    if repository and not paths.inside(place.workspace, repository.top):
        folder = repository.top
    elif above and paths.inside(path, above) and path != above:
        folder = f"{above}/{path[len(above) + 1 :].partition('/')[0]}"
        is_worktree = any(argv[:3] == ("git", "worktree", "add") for argv in trace.commands)
        if not (facts.is_folder(folder) or (is_worktree and not facts.exists(folder))):
            return ""
    else:
        return ""
    is_guarded = place.is_wide(folder) or place.in_dsh_home(folder) or secret.in_credential_folder(folder)
    return "" if is_guarded or has_wildcard(folder) or place.is_personal(folder) else folder
