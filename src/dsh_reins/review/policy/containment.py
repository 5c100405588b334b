"""What need not be reviewed when the tight sandbox holds a call and a checkpoint covers all that it can write."""

import re

from dsh_reins.review import environment, names
from dsh_reins.review.disk.other_folder import writes_where_it_runs
from dsh_reins.review.reasons import REASONS
from dsh_reins.review.trace import Concern, Trace

_LOOPBACK = re.compile(r"(?:\w+://)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?:[:/]|$)")
_LOOKS_LIKE_A_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}[:/].*")
_PLAIN_WORD = re.compile(r"[\w:-]+")


def waives(trace: Trace, concern: Concern) -> bool:
    if not REASONS[concern.rule].contained:
        return False
    if concern.rule == "unknown-program":
        return not _says_it_does_more(concern)
    if concern.rule == "network":
        return _stays_on_this_machine(concern)
    if concern.rule == "other-project":
        return not writes_where_it_runs(trace, concern)  # The sandbox would make that fail.
    return True


def _says_it_does_more(concern: Concern) -> bool:
    """An unknown `frob deploy` may reach a service through a host that was allowed for something else."""
    name, *arguments = concern.argv or ("",)
    if "--help" in arguments:
        return False
    return bool(names.risky_word(name, tuple(filter(_PLAIN_WORD.fullmatch, arguments[:4]))))


def _stays_on_this_machine(concern: Concern) -> bool:
    """The sandbox itself asks about a local service that the agent did not start."""
    addresses = [word for word in concern.argv if not any(map(str.isspace, word)) and not word.startswith("{")]
    leaves = any(environment.remote_address(word) or _LOOKS_LIKE_A_HOST.fullmatch(word) for word in addresses)
    return not leaves and any(map(_LOOPBACK.match, addresses))
