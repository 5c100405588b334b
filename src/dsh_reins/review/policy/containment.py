"""What need not be reviewed when the tight sandbox holds a call and a checkpoint covers all that it can write."""

import re
from itertools import takewhile

from dsh_reins.review import environment
from dsh_reins.review.programs import unknown
from dsh_reins.review.reasons import REASONS
from dsh_reins.review.trace import Concern, Trace

_LOOPBACK = re.compile(r"(?:\w+://)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?:[:/]|$)")
_DELETES = re.compile(r"(?i)(?:-[a-z]*X|-[-a-z]+[=:])?delete")
_LOOKS_LIKE_A_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}[:/].*")
_LISTS_FILES = frozenset(("ls", "find", "fd", "get-childitem", "git ls-files", "git status"))


def waives(trace: Trace, concern: Concern) -> bool:
    if not REASONS[concern.rule].contained:
        return False
    if concern.rule == "unknown-program":
        return not unknown.says_it_does_more(concern.argv)
    if concern.rule == "network":
        return _stays_on_this_machine(concern) and not any(map(_DELETES.fullmatch, concern.argv))
    if concern.rule == "other-project":
        return not trace.writes_where_it_runs(concern.argv)  # The sandbox would make that fail.
    if concern.rule == "unknown-path":
        return not _deletes_what_it_listed(trace, concern)
    return True


def _deletes_what_it_listed(trace: Trace, concern: Concern) -> bool:
    """As in `git status -s | cut -c4- | xargs rm`. We have lost the names, but they came from the user's folder."""
    deletes = any(each.kind == "delete" and each.path == concern.subject for each in trace.accesses)
    before = takewhile(lambda argv: argv != concern.argv, trace.commands)
    return deletes and any(argv[0] in _LISTS_FILES or " ".join(argv[:2]) in _LISTS_FILES for argv in before)


def _stays_on_this_machine(concern: Concern) -> bool:
    """The sandbox itself asks about a local service that the agent did not start."""
    addresses = [word for word in concern.argv if not any(map(str.isspace, word)) and not word.startswith("{")]
    leaves = any(environment.remote_address(word) or _LOOKS_LIKE_A_HOST.fullmatch(word) for word in addresses)
    return not leaves and any(map(_LOOPBACK.match, addresses))
