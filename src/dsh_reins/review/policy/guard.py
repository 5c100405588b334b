"""The hard guard: the three things that are refused in every permission mode."""

from dsh_reins.review import names, paths
from dsh_reins.review.place import Place
from dsh_reins.review.reasons import Reason
from dsh_reins.review.trace import Access
from dsh_reins.review.values import UNKNOWN
from dsh_reins.review.wildcards import has_wildcard


def refusal(place: Place, access: Access) -> Reason | None:
    """Why this access is refused; None if it is not."""
    path = access.path
    if access.kind in ("read", "search"):
        is_wide = access.tree and UNKNOWN not in path and place.is_wide(path)
        return "wide-search" if is_wide and not place.is_opened(path) else None
    destroys = access.tree and (access.kind == "delete" or access.mode == "permissions")
    if destroys and access.mode != "discard":
        if UNKNOWN not in path and _is_beyond(place, path):
            return "destroys-outside"
        if access.if_empty and UNKNOWN not in access.if_empty and _is_beyond(place, access.if_empty):
            return "empty-variable"
    # Moving or removing a folder takes all that is in it.
    whole = destroys or (access.kind == "delete" and not has_wildcard(path))
    if place.is_ours(path, tree=whole) or (access.named != path and place.is_ours(access.named, tree=whole)):
        return "changes-reins"
    return None


def _is_beyond(place: Place, path: str) -> bool:
    if place.is_opened(path) or place.in_temp_folder(path):
        return False
    if place.zone(path) != "workspace":
        return True
    # A workspace at the home folder earns no exemption, except for its build output.
    below = place.below_home(path)
    return place.at_home and not (below and not below.startswith(".") and names.is_build_output(paths.name(below)))
