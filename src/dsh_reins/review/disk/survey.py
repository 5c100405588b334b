"""The step between reading a call and deciding on it: gather all that the verdict needs from the disk and from git."""

from fnmatch import fnmatchcase

from msgspec import Struct

from dsh_reins import secret
from dsh_reins.review import paths
from dsh_reins.review.code.added_lines import screen_added_lines
from dsh_reins.review.disk import questions
from dsh_reins.review.disk.facts import BINARY, Facts
from dsh_reins.review.disk.secret_files import EVERY_FILE
from dsh_reins.review.place import Place
from dsh_reins.review.trace import Access, Trace
from dsh_reins.review.values import SOME, UNKNOWN, TooLarge, has_wildcard


class Unsaved(Struct, frozen=True):
    """A file, or a whole ignored folder, that git could not bring back as it is."""

    path: str
    state: str
    """Git's two letters."""
    is_compiled: bool = False

    @property
    def is_tracked(self) -> bool:
        return self.state not in ("??", "!!")


class Target(Struct, frozen=True):
    """What lies where a call deletes or overwrites."""

    exists: bool = False
    is_folder: bool = False
    is_expendable: bool = False
    """It is an empty file, or one that the agent has seen and may rewrite, or the agent's own output."""
    is_repository: bool = False
    unsaved: tuple[Unsaved, ...] | None = ()
    """None when git cannot say."""


class Findings(Struct, frozen=True):
    live: bool = False
    """Whether there was a disk to look at. Batches and replays have none."""
    targets: dict[Access, Target] = {}
    secrets: frozenset[str] = frozenset()
    """The paths that the call reads, and that hold a secret although their names do not say so."""
    fresh_scripts: frozenset[str] = frozenset()
    """The scripts that the call runs, and that the agent may have written."""


def survey(trace: Trace) -> Findings:
    facts, place = trace.facts, trace.place
    try:
        questions.answer(trace)
        screen_added_lines(trace)
    except TooLarge:
        trace.flag("too-large", "")
        return Findings()
    fresh = frozenset(filter(trace.is_fresh, _scripts_in_question(trace)))
    if not facts.live:
        return Findings(fresh_scripts=fresh)
    targets, secrets = {}, set()
    for access in dict.fromkeys(trace.accesses):
        if UNKNOWN in access.path:
            continue
        if destroys(access) and place.zone(access.path) == "workspace":
            targets[access] = _target(facts, place, access)
        elif access.kind in ("read", "search") and not access.mode and _holds_secret(facts, place, access):
            secrets.add(access.path)
    return Findings(True, targets, frozenset(secrets), fresh)


def destroys(access: Access) -> bool:
    return access.kind == "delete" or access.mode in ("replace", "rewrite")


def _scripts_in_question(trace: Trace) -> set[str]:
    """Git is asked only about a script whose author could change the verdict."""
    routine = ("git-change", "project-code") if trace.confined else ("git-change",)
    scripts = {each.source.path for each in trace.concerns if each.rule not in routine}
    for access in trace.accesses:
        source = access.source
        if source.path and (source.code or access.if_empty or trace.place.zone(access.path) == "outside"):
            scripts.add(source.path)
    return scripts - {""}


def _holds_secret(facts: Facts, place: Place, access: Access) -> bool:
    path = access.path
    if access.kind == "read" and path.endswith(EVERY_FILE):
        return bool(facts.secrets(paths.fixed_part(path)))
    below = place.among_home_files(path)
    is_start_up_file = below.startswith(".") and "/" not in below  # Many export their keys from `.bashrc`.
    return (is_start_up_file or secret.may_hold_key(path)) and facts.holds_key(path)


def _target(facts: Facts, place: Place, access: Access) -> Target:
    path, folder = access.path, paths.fixed_part(access.path)
    exists, is_folder = facts.exists(path), facts.is_folder(path)
    if access.mode == "move" or not (exists or has_wildcard(path)):
        return Target(exists, is_folder)
    is_overwritten = access.kind == "write" and exists and not is_folder
    if is_overwritten and (facts.is_known(path, as_output=access.mode != "rewrite") or facts.text(path) == ""):
        return Target(exists, is_expendable=True)
    is_repository = folder != place.workspace and facts.exists(f"{folder}/.git")
    return Target(exists, is_folder, False, is_repository, _unsaved(facts, path))


def _unsaved(facts: Facts, pattern: str) -> tuple[Unsaved, ...] | None:
    folder = paths.fixed_part(pattern)
    changes = facts.changes(folder)
    if changes is None:
        return None
    return tuple(
        Unsaved(path, state, state == "!!" and facts.text(path) == BINARY)
        for state, path in changes
        # Git reports an ignored folder as a whole.
        if "D" not in state and (_covers(pattern, path) or (state == "!!" and paths.inside(folder, path)))
    )


def _covers(pattern: str, path: str) -> bool:
    pattern, path = pattern.lower(), path.lower()
    if paths.inside(path, pattern):
        return True
    # Here `*` crosses folders, as it does in git's own patterns.
    pattern = pattern.replace("**/", "*").replace(SOME, "*").replace("[^", "[!")
    return bool(has_wildcard(pattern)) and (
        "[:" in pattern or fnmatchcase(path, pattern) or fnmatchcase(path, pattern + "/*")
    )
