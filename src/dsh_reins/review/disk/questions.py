"""The questions that reading a call puts off with `Run.ask`, because they start git or scan a folder."""

from collections.abc import Iterable
from collections.abc import Set as AbstractSet
from fnmatch import fnmatchcase
from itertools import islice

from dsh_reins.review import paths
from dsh_reins.review.disk.build_output import is_litter
from dsh_reins.review.disk.facts import BINARY
from dsh_reins.review.disk.git import MAX_QUESTIONS, Change
from dsh_reins.review.disk.git_settings import runs_code, settings_files
from dsh_reins.review.disk.ownership import NAMED, Ownership, first_names, is_agents_change
from dsh_reins.review.disk.secret_scan import holds_key, is_secret, secrets_in
from dsh_reins.review.run import MAX_PATHS, Run
from dsh_reins.review.trace import Source, Trace
from dsh_reins.review.values import UNKNOWN
from dsh_reins.review.wildcards import as_glob, has_wildcard


def answer(trace: Trace) -> None:
    """Add to the trace what the disk says. Call it once the whole call has been read."""
    links = trace.links
    while trace.questions:
        trace.source, trace.links, question = trace.questions.pop(0)
        question()
    trace.source, trace.links = Source(), links


def git_runs_code(run: Run, *, hooks: bool) -> None:
    if any(runs_code(run.trace.facts, cwd, hooks=hooks) for cwd in run.cwds):
        run.flag("project-code")


def git_settings_hold_key(run: Run, *, users: bool = False) -> None:
    """A remote's address may have a token in it."""
    facts, home = run.trace.facts, run.trace.place.home
    files = [file for cwd in run.cwds for file in settings_files(facts, cwd)]
    if users:
        files += (f"{home}/.gitconfig", f"{home}/.config/git/config")
    for file in files:
        if holds_key(facts, file):
            run.flag("secret", file)


def staged(run: Run, folder: str, *, ignored_too: bool = False, tracked_only: bool = False) -> None:
    """What git would stage at or below a path."""
    facts = run.trace.facts
    root = paths.fixed_part(folder)
    if not (repository := facts.repository(root)):  # The same call may make one.
        _first_staged(run, root)
        return
    if run.trace.commits() or len(run.args) > MAX_QUESTIONS:
        # These end in a status of the whole repository anyway, and that answers for each path too.
        repository.changes(repository.top)
    changes = facts.changes(root)
    if changes is None:
        run.flag("no-answer", root)
        return
    states = ["edited", "added", *["untracked"] * (not tracked_only), *["ignored"] * ignored_too]
    taken = [each for each in changes if each.state in states and _is_taken(folder, each.path)]
    for change in taken:
        if change.state in ("untracked", "ignored"):
            for path in secrets_in(facts, change.path) or [change.path] * is_secret(facts, change.path):
                run.read(path)
    run.trace.staged.update(each.path for each in taken)
    if facts.is_folder(root):  # A file that the agent names is no accident.
        _note_users_work(run, taken)


def already_staged(run: Run) -> None:
    """What a commit takes from the index, although the agent did not put it there."""
    trace = run.trace
    for repository in filter(None, map(trace.facts.repository, run.cwds)):
        changes = repository.changes(repository.top)
        if changes is None:
            run.flag("no-answer", repository.top)
            continue
        _note_users_work(run, (each for each in changes if each.has_staged_content and each.path not in trace.staged))


def _note_users_work(run: Run, changes: Iterable[Change]) -> None:
    if theirs := list(islice((each.path for each in changes if _is_users(run, each)), NAMED + 1)):
        run.flag("commits-users-work", first_names(run.trace.place, theirs))


def discarded(run: Run) -> None:
    """Name the user's edits that `git reset --hard` would take."""
    trace = run.trace
    for repository in filter(None, map(trace.facts.repository, run.cwds)):
        if theirs := Ownership(trace.facts, trace.place).of(repository.top, only=("added", "edited")).users_files:
            run.flag("loses-work", theirs)


def _is_taken(pattern: str, path: str) -> bool:
    return not has_wildcard(pattern) or any(fnmatchcase(path, as_glob(pattern) + rest) for rest in ("", "/*"))


def _is_users(run: Run, change: Change) -> bool:
    facts = run.trace.facts
    if not facts.exists(change.path) or is_litter(run.trace.place.local_part(change.path)):
        return False
    if change.has_staged_content and facts.was_staged(change.path):
        return False
    known = facts.history(change.path)
    if not (known.restorable or known.changed_by_agent):  # The checkpoints do not cover it.
        return not (known.made_by_agent or facts.was_written(change.path))
    if run.trace.place.windows and known.changed_by_agent:
        return False  # Git changes line ends there, so the user's version cannot be compared with the commit.
    return not is_agents_change(facts, change)


def _first_staged(run: Run, folder: str) -> None:
    listed = (run.trace.text(f"{folder}/.gitignore") or "").split("\n")
    ignored = [line.strip().strip("/") for line in listed]
    for path in secrets_in(run.trace.facts, folder):
        relative = path[len(folder) + 1 :]
        if not any(fnmatchcase(name, line) for line in ignored for name in (relative, *relative.split("/"))):
            run.read(path)


def overwritten_by_git(run: Run, revision: str, folder: str, states: tuple[str, ...]) -> None:
    """Note each file that git does not track here, and would replace with that of `revision` without a word."""
    facts = run.trace.facts
    changes = facts.changes(folder) if facts.repository(folder) else []
    if changes is None:
        run.flag("no-answer", folder)
        return
    # Git reports an ignored folder as a whole, even when it is asked about one file in it.
    untracked = [max(each.path, folder, key=len) for each in changes if each.state in states]
    if untracked:
        for path in facts.files_in(run.cwds[0], revision, untracked) or ():
            run.access("write", path, facts.is_folder(path), "replace")


def unpacked_over(run: Run, archive: str, folder: str) -> None:
    """Note each file below `folder` that one from the archive takes the place of."""
    facts = run.trace.facts
    for name in facts.archive_names(archive) if facts.entries(folder) else ():
        path = paths.normal(name.lstrip("/"), folder)
        if paths.inside(path, folder) and facts.exists(path) and not facts.is_folder(path):
            run.access("write", path, mode="replace")


def replaced_files(run: Run, origin: str, goal: str, saved: AbstractSet[str]) -> None:
    """Note each file at or below `goal` that another from `origin` takes the place of, unless it was `saved` first."""
    facts = run.trace.facts
    pairs = [(origin, goal)]
    if has_wildcard(origin) and has_wildcard(goal):
        pairs = [(each, f"{paths.parent(goal)}/{paths.name(each)}") for each in facts.matches(origin)]
    for new, old in pairs:  # It grows as we go.
        if facts.is_folder(old):
            pairs += (
                (f"{new}/{name}", f"{old}/{name}") for name in facts.entries(new) if facts.exists(f"{old}/{name}")
            )
            if len(pairs) > MAX_PATHS:
                run.flag("may-overwrite", goal)
                return
        elif old not in saved and (facts.exists(new) or new == origin):
            held = facts.text(old)
            if held in (None, UNKNOWN, BINARY) or held != run.trace.text(new):
                run.access("write", old, mode="replace")
