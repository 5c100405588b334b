"""Policy for files: which reads and changes need review, and for which reason."""

import re

from dsh_reins import secret
from dsh_reins.review import names, paths
from dsh_reins.review.disk.survey import Findings
from dsh_reins.review.place import PERSONAL_FOLDERS, Place, holds_settings, whole
from dsh_reins.review.policy import losses
from dsh_reins.review.reasons import Reason
from dsh_reins.review.trace import Access, Trace
from dsh_reins.review.values import EVERY_FILE, SOME, UNKNOWN
from dsh_reins.review.wildcards import has_wildcard

_DEVICE = re.compile(r"/dev/(?!(?:u?random|zero|null|tty|shm/.+)$)|//|/proc/[^/]+/(?:cwd|root|fd)\b")
_SHORT_NAME = re.compile(r"~\d+(?:\.\w{0,3})?(?:/|$)")


def objection(trace: Trace, findings: Findings, access: Access) -> Reason | None:
    """Why this access needs review; None if it is routine."""
    place, path = trace.place, access.path
    if UNKNOWN in path:
        return "secret" if names.is_secret(path) else "unknown-path"
    if place.windows and place.zone(path) == "workspace" and _SHORT_NAME.search(place.relative(path)):
        return "unknown-path"  # `GIT~1` is `.git`.
    changes = access.kind in ("write", "delete")
    protection = _protected_from_change if changes else _protected_from_reading
    for each in dict.fromkeys((path, access.named)):
        if reason := protection(place, access, each):
            return reason
    return _against_change(trace, findings, access) if changes else _against_reading(place, findings, access)


def _protected_from_reading(place: Place, access: Access, path: str) -> Reason | None:
    if place.in_dsh_home(path) and not place.is_dsh_skill(path):
        if names.is_secret(path) or access.tree or has_wildcard(path):
            return "dsh-access"
        return None if access.mode == "names" else "dsh-home"
    is_secret = secret.in_credential_folder if access.mode == "names" else names.is_secret
    if is_secret(path):
        return "secret"
    return "device" if _DEVICE.match(path) and place.zone(path) != "workspace" else None


def _against_reading(place: Place, findings: Findings, access: Access) -> Reason | None:
    path = access.path
    if place.zone(path) == "outside" and access.mode != "mention" and _reads_widely(place, access):
        return "wide-read"
    if access.mode:
        return None
    if access.kind == "read" and path.endswith(EVERY_FILE):
        if not findings.live and paths.fixed_part(path) == place.workspace:
            return "secret"  # With no disk, the workspace's root is taken to have a `.env`.
    elif secret.is_private_at_home(place.among_home_files(path)):
        return "private"
    return "secret" if path in findings.secrets else None


def _reads_widely(place: Place, access: Access) -> bool:
    """Outside the workspace, one named file is routine, and so is a search of a library or of another project."""
    names_only, folder = access.mode == "names", paths.fixed_part(access.path)
    if not access.tree and (names_only or not has_wildcard(access.path)):
        return False
    if place.is_library(folder):
        return False
    if place.is_opened(folder):
        return not names_only and place.is_wide(folder)
    below = place.below_home(folder)
    if below is None:
        return not names_only or folder.strip("/").count("/") < 1 + place.windows
    parts = below.lower().split("/")
    if len(parts) == 1:
        return True
    return not names_only and (parts[0] in PERSONAL_FOLDERS or any(map(holds_settings, parts)))


def _protected_from_change(place: Place, access: Access, path: str) -> Reason | None:
    if place.is_dsh_setting(path):
        return "dsh-settings"
    if names.is_secret(path):
        return "secret"
    inside = place.zone(path) == "workspace"
    if names.runs_later(place.local_part(path) if inside else path):
        return "loses-work" if access.kind == "delete" else "plants"
    return "plants" if inside and place.at_home and _sets_up_the_home(place, access, path) else None


def _sets_up_the_home(place: Place, access: Access, path: str) -> bool:
    """For a workspace that is the home folder, or above it."""
    below = place.below_home(path)
    if not below:
        return access.mode != "mention" and (below is None or access.tree)
    first, _, rest = below.lower().partition("/")
    return holds_settings(first) or (first == "bin" and bool(rest))


def _against_change(trace: Trace, findings: Findings, access: Access) -> Reason | None:
    place, path = trace.place, access.path
    zone = place.zone(path)
    if zone == "outside":
        return "outside-argument" if access.mode == "mention" else "outside"
    if _may_write_into_git(place, access):
        return "plants"
    if access.kind == "delete" and access.tree and f"{SOME}/" in path:
        return "unknown-path"  # Should the command that names this folder fail, the rest would count from the root.
    if zone == "temp":
        return _clears_temp(trace, access) if access.kind == "delete" else None
    return losses.objection(trace, findings, access) if access.destroys else None


def _may_write_into_git(place: Place, access: Access) -> bool:
    path = access.path
    reaches_all = access.kind == "write" and "/**" in path and "." not in paths.name(path)
    return reaches_all and access.mode != "mention" and not place.relative(paths.fixed_part(path))


def _clears_temp(trace: Trace, access: Access) -> Reason | None:
    """The sandbox has a temp folder of its own. The real one holds other programs' files."""
    place, folder = trace.place, paths.fixed_part(access.path)
    if any(paths.inside(each, folder) for each in trace.moved_to):
        return "loses-work"
    is_sandboxes = trace.confined and not place.is_lasting_temp(folder)
    if whole(access.path) in place.temps or (folder in place.temps and (place.windows or not is_sandboxes)):
        return "outside"
    takes_many = access.tree or has_wildcard(access.path)
    return "outside" if takes_many and not is_sandboxes and SOME not in access.path else None
