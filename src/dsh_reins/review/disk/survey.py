"""The step between reading a call and deciding on it: gather all that the verdict needs from the disk and from git."""

from msgspec import Struct

from dsh_reins import secret
from dsh_reins.review import paths
from dsh_reins.review.code.added_lines import screen_added_lines
from dsh_reins.review.disk import questions
from dsh_reins.review.disk.facts import Facts
from dsh_reins.review.disk.other_folder import other_folder
from dsh_reins.review.disk.ownership import Ownership, Work
from dsh_reins.review.disk.secret_scan import holds_key, secrets_in
from dsh_reins.review.place import Place
from dsh_reins.review.trace import Access, Trace
from dsh_reins.review.values import EVERY_FILE, SOME, UNKNOWN, TooLarge
from dsh_reins.review.wildcards import has_wildcard


class Target(Struct, frozen=True):
    """What lies where a call deletes or overwrites."""

    exists: bool = False
    is_folder: bool = False
    is_empty: bool = False
    is_seen: bool = False
    """The agent knows what the file holds."""
    work: Work = Work()
    """Whose work would be gone."""


class Findings(Struct, frozen=True):
    live: bool = False
    """Whether there was a disk to look at. Batches and replays have none."""
    targets: dict[Access, Target] = {}
    secrets: frozenset[str] = frozenset()
    """The paths that the call reads, and that hold a secret although their names do not say so."""
    fresh_scripts: frozenset[str] = frozenset()
    """The scripts that the call runs, and that the agent may have written."""
    other_folder: str = ""
    """The one other project of the user's that the call would change from inside the sandbox."""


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
    known = [each for each in dict.fromkeys(trace.accesses) if UNKNOWN not in each.path]
    destroying = [each for each in known if each.destroys and place.zone(each.path) == "workspace"]
    reads = [each for each in known if each.kind in ("read", "search") and not each.mode]
    targets = _targets(facts, place, destroying) if destroying else {}
    secrets = [each.path for each in reads if _holds_secret(facts, place, each)]
    return Findings(True, targets, frozenset(secrets), fresh, other_folder(trace))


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
        return bool(secrets_in(facts, paths.fixed_part(path)))
    below = place.among_home_files(path)
    is_start_up_file = below.startswith(".") and "/" not in below  # Many export their keys from `.bashrc`.
    if is_start_up_file or secret.may_hold_key(path):
        return holds_key(facts, path)
    return not place.is_library(path) and bool(facts.secret_lines(path))


def _targets(facts: Facts, place: Place, accesses: list[Access]) -> dict[Access, Target]:
    ownership = Ownership(facts, place)
    return {access: _target(facts, ownership, access) for access in accesses}


def _target(facts: Facts, ownership: Ownership, access: Access) -> Target:
    path = access.path
    exists, is_folder = facts.exists(path), facts.is_folder(path)
    if access.mode == "move" or not (exists or has_wildcard(path) or SOME in path):
        return Target(exists, is_folder)
    if access.mode == "discard" or (access.kind == "write" and is_folder):
        # Git's revert, like an archive of the project, replaces only the files that git tracks.
        return Target(exists, is_folder, work=ownership.of(path, only=("added", "edited")))
    if access.mode == "clean":
        return Target(exists, is_folder, work=ownership.of(path, only=["untracked"]))
    if access.kind == "write" and exists:
        if facts.text(path) == "":
            return Target(exists, is_empty=True)
        if access.mode == "rewrite" and facts.is_seen(path):
            return Target(exists, is_seen=True)
        if facts.is_own_output(path):
            return Target(exists, work=Work("agent"))
    return Target(exists, is_folder, work=ownership.of(path))
