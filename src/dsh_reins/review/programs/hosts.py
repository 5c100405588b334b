"""The hosts that a command names."""

import re
from collections.abc import Sequence

_URL = re.compile(r"[a-z][\w+]*://(?:[^/@\s]*@)?([\w.-]+|\[[\da-f:]+\])(?::\d+)?(?![^/?#\s\"'])", re.IGNORECASE)
_REMOTE_PATH = re.compile(r"(?:[\w.-]+@)?([\w.-]{2,}):(?!//)")
_HOST = re.compile(r"(?:[\w.-]+@)?([\w.-]+)")


def in_urls(args: Sequence[str]) -> list[str]:
    """Only an argument that is a URL, or an option set to one. A URL in a message or a request's body is no target."""
    found = (_URL.match(re.sub(r"^[\w-]+=", "", arg)) for arg in args if "://" in arg)
    return [each[1] for each in found if each]


def in_remote_paths(args: Sequence[str]) -> list[str]:
    """As in `git@github.com:a/b` and `scp a host:b`."""
    return [found[1] for found in map(_REMOTE_PATH.match, args) if found]


def plain(args: Sequence[str]) -> list[str]:
    """As in `ssh user@host` and `psql -h host`."""
    return [found[1] for found in map(_HOST.fullmatch, args) if found]


def with_port(url: str) -> str:
    found = re.match(r"(?:\w+://)?(?:[^/@]*@)?([^/?#]*)", url)
    return found[1] if found else ""
