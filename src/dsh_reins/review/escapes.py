"""Backslash escapes, which bash and `printf` read alike."""

import re

from dsh_reins.review.values import UNKNOWN, unmarked

_ESCAPE = re.compile(r"\\(x[0-9A-Fa-f]{1,2}|u[0-9A-Fa-f]{1,4}|U[0-9A-Fa-f]{1,8}|[0-7]{1,3}|.)", re.DOTALL)
_ESCAPED = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))


def unescape(text: str) -> str:
    """The backslash escapes of `$'…'` and `printf`."""
    return unmarked(_ESCAPE.sub(_character, text))


def _character(escape: re.Match[str]) -> str:
    body = escape[1]
    if body[0] in "01234567":
        code = int(body, 8) & 0xFF
    elif len(body) > 1:
        code = int(body[1:], 16)
    else:
        return UNKNOWN if body == "c" else _ESCAPED.get(body, escape[0])
    return chr(code) if 0 < code < 0xD800 else UNKNOWN
