"""Finding the files that hold a secret, by their names and by what is in them."""

from itertools import islice

from dsh_reins import secret
from dsh_reins.redact import holds_secret
from dsh_reins.review import names, paths
from dsh_reins.review.disk import secret_content
from dsh_reins.review.disk.facts import Facts
from dsh_reins.review.wildcards import has_wildcard

_MAX_SCANNED = 1000


def holds_key(facts: Facts, path: str) -> bool:
    """Whether a tool's settings have anything in them that may be a credential."""
    return holds_secret(facts.text(path) or "")


def secrets_in(facts: Facts, folder: str) -> list[str]:
    """The secret files in and below a folder, among the entries nearest to it."""
    found: list[str] = []
    waiting, left = [] if has_wildcard(folder) else [folder], _MAX_SCANNED
    for each in waiting:  # It grows as we go.
        for name, is_folder in islice(facts.entries(each).items(), _MAX_SCANNED):
            left -= 1
            path = f"{each}/.git/config" if is_folder and name == ".git" else f"{each}/{name}"
            if is_folder and name != ".git":
                waiting += [] if names.is_build_output(name) else [path]
            elif is_secret(facts, path):
                found.append(path)
        if left <= 0:
            break
    return found


def is_secret(facts: Facts, path: str) -> bool:
    """For one of many files: only those that look like settings are opened."""
    if names.is_secret(path):
        return True
    if secret.may_hold_key(path):
        return holds_key(facts, path)
    return secret_content.is_settings_file("/" + paths.name(path)) and bool(facts.secret_lines(path))
