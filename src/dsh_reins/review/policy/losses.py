"""Whether deleting or overwriting in the workspace would lose someone's work."""

from dsh_reins.review import names, paths
from dsh_reins.review.disk.survey import Findings, Target
from dsh_reins.review.place import whole
from dsh_reins.review.reasons import Reason
from dsh_reins.review.trace import Access, Trace
from dsh_reins.review.wildcards import has_wildcard


def objection(trace: Trace, findings: Findings, access: Access) -> Reason | None:
    reason = _objection(trace, findings, access)
    if reason and access.implied:
        return None if reason == "own-work" else "may-overwrite"
    return reason


def subject(findings: Findings, access: Access) -> str:
    """What would be lost: the user's files, where the command names only a folder or a pattern."""
    target = findings.targets.get(access)
    return (target and target.work.users_files) or access.path


def _objection(trace: Trace, findings: Findings, access: Access) -> Reason | None:
    target = findings.targets.get(access)
    if access.kind == "delete":
        return _against_removal(trace, access, target)
    if target and target.exists:
        if target.is_folder:  # An archive is unpacked over it.
            return _against_loss(target, is_output=False) if access.tree else None
        if target.is_empty or (access.mode == "rewrite" and target.is_seen):
            return None  # Rewriting what the agent has seen is editing.
        return _against_removal(trace, access, target)
    # Each file that a pattern matches is judged by itself.
    is_unlisted = bool(has_wildcard(access.path)) and (not findings.live or "**" in access.path)
    return _against_removal(trace, access, target) if access.mode == "rewrite" and is_unlisted else None


def _against_removal(trace: Trace, access: Access, target: Target | None) -> Reason | None:
    """`target` is None where there is no disk."""
    path, is_discard = access.path, access.mode in ("discard", "clean")
    relative, folder = trace.place.relative(whole(path)), paths.fixed_part(path)
    if not relative and not (is_discard and target):
        return "loses-work"
    if access.mode == "move":
        return None
    if any(paths.inside(each, folder) or paths.inside(folder, each) for each in trace.moved_to):
        return "loses-work"  # What the disk says of it is out of date.
    is_named_as_output = names.is_build_output(relative) and not is_discard
    if target:
        return _against_loss(target, is_output=is_named_as_output or access.kind == "write")
    takes_many = access.tree or "*" in path or "?" in path
    return "loses-work" if takes_many and not is_named_as_output else None


def _against_loss(target: Target, *, is_output: bool) -> Reason | None:
    """The agent may always make its own output again."""
    match target.work.owner:
        case "user":
            return "loses-work"
        case "no-answer":
            return "no-answer"
        case "agent" if not is_output:
            return "own-work"
    return None
