"""Whether reading or searching a whole folder would print a secret that lies in it."""

import re
from collections.abc import Sequence
from fnmatch import fnmatch

from dsh_reins import secret
from dsh_reins.review import names, paths
from dsh_reins.review.disk.secret_scan import secrets_in
from dsh_reins.review.run import Run
from dsh_reins.review.trace import Trace
from dsh_reins.review.values import EVERY_FILE, UNKNOWN


def holds_secrets(trace: Trace, folder: str) -> bool:
    """With no disk, the workspace's root is taken to have a `.env`."""
    return bool(secrets_in(trace.facts, folder)) if trace.facts.live else folder == trace.place.workspace


def search(run: Run, roots: Sequence[str], pattern: str, globs: Sequence[str] = ()) -> None:
    """A search prints the lines that match. Note a read of each secret that may have one. Empty matches all."""
    facts = run.trace.facts
    wanted = [paths.name(glob) for glob in globs if not glob.startswith("!")]
    for folder in [path for root in roots for path in run.locate(root)]:
        if not facts.live and not wanted and holds_secrets(run.trace, folder):
            if len(pattern) < 2 or secret.is_secret_variable(pattern):
                run.flag("secret")
            continue
        for path in secrets_in(facts, folder):
            picked = not wanted or any("{" in glob or fnmatch(paths.name(path), glob) for glob in wanted)
            if picked and _may_match(pattern.lower(), _secret_part(run.trace, path).lower()):
                run.read(path)


def search_files(run: Run, files: Sequence[str], pattern: str, *, prints: bool = True) -> None:
    """A search of files that are named, or that another program has listed."""
    for file in files:
        if file.endswith(EVERY_FILE):
            run.search(file, content=True)
            run.ask(search, [file.removesuffix(EVERY_FILE) or "/"] * prints, pattern)
        else:
            run.read(file)


def _secret_part(trace: Trace, path: str) -> str:
    if names.is_secret(path) or secret.may_hold_key(path):
        return trace.facts.text(path) or ""
    return trace.facts.secret_lines(path)


def _may_match(pattern: str, text: str) -> bool:
    for branch in pattern.split("|") if text else ():
        fixed = re.findall(r"(?<![\\\[\w-])\w{3,}(?![*?{\w])", branch)
        if not fixed or UNKNOWN in text or any(word in text for word in fixed):
            return True
    return False
