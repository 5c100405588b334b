"""Whether deleting or overwriting in the workspace would lose someone's work."""

from dsh_reins.review import names, paths
from dsh_reins.review.disk.survey import Findings, Target, Unsaved
from dsh_reins.review.place import Place, whole
from dsh_reins.review.trace import Access, Trace
from dsh_reins.review.values import has_wildcard


def loses_work(trace: Trace, findings: Findings, access: Access) -> bool:
    target = findings.targets.get(access)
    if access.kind == "delete":
        return _removal_loses(trace, access, target)
    path = access.path
    if not (target and target.exists):  # Each file that a pattern matches is judged by itself.
        is_unlisted = bool(has_wildcard(path)) and (not findings.live or "**" in path)
        return access.mode == "rewrite" and is_unlisted and _removal_loses(trace, access, target)
    if target.is_folder:  # An archive is unpacked over it, and could hold any of the project's files.
        return access.tree and any(each.state.strip() in ("M", "MM", "AM") for each in target.unsaved or ())
    return not target.is_expendable and _removal_loses(trace, access, target)


def _removal_loses(trace: Trace, access: Access, target: Target | None) -> bool:
    """`target` is None where there is no disk."""
    path, is_discard = access.path, access.mode == "discard"
    relative, folder = trace.place.relative(whole(path)), paths.fixed_part(path)
    if not relative and not (is_discard and target):
        return True
    if access.mode == "move":
        return False
    if any(paths.inside(each, folder) or paths.inside(folder, each) for each in trace.moved_to):
        return True  # What git says of it is out of date.
    is_built = names.is_build_output(relative) and not is_discard
    if target is None:
        return not is_built and (access.tree or "*" in path or "?" in path)
    if not is_built and (target.is_repository or target.unsaved is None):
        return True
    return any(_is_work(trace.place, each, tracked_only=is_discard or is_built) for each in target.unsaved or ())


def _is_work(place: Place, file: Unsaved, *, tracked_only: bool) -> bool:
    if file.is_tracked:
        return True
    # Git cannot bring back an ignored file either, but a compiled program can be made again.
    return not (tracked_only or file.is_compiled or names.is_build_output(place.relative(file.path)))
