"""The questions that reading a call puts off with `Run.ask`, because they start git or scan a folder."""

from collections.abc import Set as AbstractSet

from dsh_reins.review import names, paths
from dsh_reins.review.disk.facts import BINARY
from dsh_reins.review.trace import Run, Source, Trace
from dsh_reins.review.values import UNKNOWN, has_wildcard


def answer(trace: Trace) -> None:
    """Add to the trace what the disk says. Call it once the whole call has been read."""
    links = trace.links
    while trace.questions:
        trace.source, trace.links, question = trace.questions.pop(0)
        question()
    trace.source, trace.links = Source(), links


def git_runs_code(run: Run, *, hooks: bool) -> None:
    if any(run.trace.facts.git_runs_code(cwd, hooks=hooks) for cwd in run.cwds):
        run.flag("project-code")


def git_settings_hold_key(run: Run, *, users: bool = False) -> None:
    """A remote's address may have a token in it."""
    facts, home = run.trace.facts, run.trace.place.home
    files = [file for cwd in run.cwds for file in facts.git_settings(cwd)]
    if users:
        files += (f"{home}/.gitconfig", f"{home}/.config/git/config")
    for file in filter(facts.holds_key, files):
        run.flag("secret", file)


def staged_secrets(run: Run, folder: str, *, ignored_too: bool) -> None:
    if run.trace.facts.secrets(folder):  # That is quicker to ask than git.
        for state, path in run.trace.facts.changes(folder) or ():
            if names.is_secret(path) and (state == "??" or (state == "!!" and ignored_too)):
                run.read(path)


def replaced_files(run: Run, origin: str, goal: str, saved: AbstractSet[str]) -> None:
    """Note each file at or below `goal` that another from `origin` takes the place of, unless it was `saved` first."""
    facts = run.trace.facts
    pairs = [(origin, goal)]
    if has_wildcard(origin) and has_wildcard(goal):
        pairs = [(each, f"{paths.parent(goal)}/{paths.name(each)}") for each in facts.matches(origin)]
    for new, old in pairs:  # It grows as we go.
        if facts.is_folder(old):
            pairs += ((new + each[len(old) :], each) for _, each in facts.changes(old) or () if len(each) > len(old))
        elif old not in saved and (facts.exists(new) or new == origin):
            held = None if facts.is_known(old, as_output=True) else facts.text(old)
            if held in (None, UNKNOWN, BINARY) or held != run.trace.text(new):
                run.access("write", old, mode="replace")
