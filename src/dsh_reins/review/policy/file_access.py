"""Policy for files: which reads, writes and deletions need review, and under which rule."""

import re
from fnmatch import fnmatchcase

from dsh_reins.review import names, paths
from dsh_reins.review.disk import secret_files
from dsh_reins.review.disk.facts import BINARY
from dsh_reins.review.place import Place, whole
from dsh_reins.review.trace import Access, Trace
from dsh_reins.review.values import SOME, UNKNOWN, has_wildcard

_DEVICE = re.compile(r"/dev/(?!(?:u?random|zero|null|tty|shm/.+)$)|//|/proc/[^/]+/(?:cwd|root|fd)\b")
_SHORT_NAME = re.compile(r"~\d+(?:\.\w{0,3})?(?:/|$)")
_LIBRARIES = re.compile(
    r"/(?:node_modules|site-packages|dist-packages|go/pkg/mod|\.cargo/registry|\.rustup/toolchains|\.m2/repository"
    r"|\.nuget/packages|gems|Cellar)(?:/|$)|^/(?:usr/(?:local/)?(?:include|lib|share|src|go)|nix/store/[^/]+)(?:/|$)"
)


def objection(trace: Trace, access: Access) -> str:
    """The rule under which this access needs review; empty if it is routine."""
    place, path = trace.place, access.path
    if UNKNOWN in path:
        return "secret" if names.is_secret(path) else "unknown-path"
    if place.windows and _SHORT_NAME.search(place.relative(path) if place.zone(path) == "workspace" else ""):
        return "unknown-path"  # `GIT~1` is `.git`.
    changes = access.kind in ("write", "delete")
    for each in (path,) if access.named == path else (path, access.named):
        if rule := (_changes_guarded if changes else _reads_guarded)(place, access, each):
            return rule
    zone = place.zone(path)
    if not changes:
        is_wide = zone == "outside" and access.mode != "mention" and _reads_widely(place, access)
        return "wide-read" if is_wide else _prints_secrets(trace, access) if not access.mode else ""
    if zone == "outside":
        return "outside-argument" if access.mode == "mention" else "outside"
    reaches_all = access.kind == "write" and "/**" in path and "." not in paths.name(path)
    if reaches_all and access.mode != "mention" and paths.fixed_part(path) == place.workspace:
        return "plants"  # It may reach into `.git`.
    if access.mode in ("replace", "rewrite") and zone == "workspace":
        return _replaces_work(trace, access)
    if access.kind == "delete":
        if access.tree and f"{SOME}/" in path:
            return "unknown-path"  # Should the command that names this folder fail, the rest would count from the root.
        return _loses_work(trace, access) if zone == "workspace" else _clears_temp(trace, access)
    return ""


def _reads_guarded(place: Place, access: Access, path: str) -> str:
    if place.in_dsh_home(path) and "/skills" not in path:
        if names.is_secret(path) or access.tree or has_wildcard(path):
            return "dsh-access"
        return "" if access.mode == "names" else "dsh-home"
    if names.in_secret_folder(path) if access.mode == "names" else names.is_secret(path):
        return "secret"
    return "device" if _DEVICE.match(path) and place.zone(path) != "workspace" else ""


def _prints_secrets(trace: Trace, access: Access) -> str:
    """For a file whose name does not give it away."""
    place, path = trace.place, access.path
    if access.kind == "read" and path.endswith(secret_files.EVERY_FILE):
        return "secret" if secret_files.holds_secrets(trace, paths.fixed_part(path)) else ""
    is_own = place.zone(path) == "temp" or (place.zone(path) == "workspace" and not place.at_home)
    below = None if is_own or _LIBRARIES.search(path) or place.is_opened(path) else place.below_home(path)
    if below and names.is_private(below):
        return "private"
    is_start_up_file = below and below.startswith(".") and "/" not in below  # Many export their keys from `.bashrc`.
    is_keyed = trace.facts.live and (is_start_up_file or names.may_hold_key(path)) and trace.facts.holds_key(path)
    return "secret" if is_keyed else ""


def _changes_guarded(place: Place, access: Access, path: str) -> str:
    if place.is_dsh_setting(path):
        return "dsh-settings"
    if names.is_secret(path):
        return "secret"
    inside = place.zone(path) == "workspace"
    if names.runs_later("/" + place.relative(path) if inside else path):
        return "loses-work" if access.kind == "delete" else "plants"
    if inside and place.at_home:
        below = place.below_home(path)
        if (
            below is None
            or below.lower().startswith((".", "bin/", "appdata", "library"))
            or (access.tree and not below)
        ):
            return "" if access.mode == "mention" and not below else "plants"
    return ""


def _reads_widely(place: Place, access: Access) -> bool:
    """Outside the workspace, one named file is routine, and so is a search of a library or of another project."""
    path = access.path
    if not access.tree and (access.mode == "names" or not has_wildcard(path)):
        return False
    folder = paths.fixed_part(path)
    if _LIBRARIES.search(folder):
        return False
    if place.is_opened(folder):
        return access.mode != "names" and place.is_wide(folder)
    below = place.below_home(folder)
    if access.mode == "names":
        return (folder.strip("/") if below is None else below).count("/") < 1 + place.windows * (below is None)
    hidden = below is None or re.search(r"(?i)(?:^|/)(?:\.|appdata|library)|^(?:documents|desktop|downloads)", below)
    return bool(hidden) or "/" not in (below or "")


def _clears_temp(trace: Trace, access: Access) -> str:
    """The sandbox has a temp folder of its own. The real one holds other programs' files."""
    if any(paths.inside(each, paths.fixed_part(access.path)) for each in trace.moved_to):
        return "loses-work"
    shared = not trace.confined or trace.place.windows
    sweeping = whole(access.path) in trace.place.temps or (
        shared and paths.fixed_part(access.path) in trace.place.temps
    )
    return "outside" if sweeping or (not trace.confined and access.tree and SOME not in access.path) else ""


def _replaces_work(trace: Trace, access: Access) -> str:
    """Rewriting a file that the agent has seen is editing, and its own output can be made again."""
    facts, path, is_text = trace.facts, access.path, access.mode == "rewrite"
    if has_wildcard(path) and not facts.exists(path):  # Each file that it matches is judged by itself.
        return _loses_work(trace, access) if is_text and (not facts.live or "**" in path) else ""
    if not facts.exists(path) or (facts.is_known(path, as_output=not is_text) and not facts.is_folder(path)):
        return ""
    if facts.is_folder(path):  # An archive is unpacked over it, and could hold any of the project's files.
        edited = access.tree and any(state.strip() in ("M", "MM", "AM") for state, _ in facts.changes(path) or ())
        return "loses-work" if edited else ""
    return "" if facts.text(path) == "" else _loses_work(trace, access)


def _loses_work(trace: Trace, access: Access) -> str:
    place, path = trace.place, access.path
    relative = place.relative(whole(path))
    if not relative and (access.mode != "discard" or not trace.facts.live):
        return "loses-work"
    if access.mode == "move":
        return ""
    folder = paths.fixed_part(path)
    if any(paths.inside(each, folder) or paths.inside(folder, each) for each in trace.moved_to):
        return "loses-work"  # What git says of it is out of date.
    built = names.is_build_output(relative) and access.mode != "discard"
    if not trace.facts.live:
        return "" if built or not (access.tree or "*" in path or "?" in path) else "loses-work"
    if not has_wildcard(path) and not trace.facts.exists(path):
        return ""
    if trace.facts.exists(f"{folder}/.git") and folder != place.workspace and not built:
        return "loses-work"  # A repository of its own, with its history.
    changes = trace.facts.changes(folder)
    if changes is None:
        return "" if built else "loses-work"
    for state, changed in changes:
        # Git reports an ignored folder as a whole.
        if not (_covers(path, changed) or (state == "!!" and paths.inside(folder, changed))) or "D" in state:
            continue
        if state not in ("??", "!!"):
            return "loses-work"
        spared = access.mode == "discard" or built or names.is_build_output(place.relative(changed))
        # Git cannot bring back an ignored file either, but a compiled program can be made again.
        if not spared and (state == "??" or trace.facts.text(changed) != BINARY):
            return "loses-work"
    return ""


def _covers(pattern: str, path: str) -> bool:
    pattern, path = pattern.lower(), path.lower()
    if paths.inside(path, pattern):
        return True
    # Here `*` crosses folders, as it does in git's own patterns.
    pattern = pattern.replace("**/", "*").replace(SOME, "*").replace("[^", "[!")
    return bool(has_wildcard(pattern)) and (
        "[:" in pattern or fnmatchcase(path, pattern) or fnmatchcase(path, pattern + "/*")
    )
