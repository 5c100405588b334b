"""A session's title, fit to show. DSH cuts a title before Reins sees it, and half a secret no longer looks like one."""

from dsh_reins.redact import excerpt, redact

_CUT_AT_BYTES = (40, 80)
"""DSH's limits for a title made of the first words of a prompt, and for any other."""
_REST_OF_A_SECRET = "Zq7Xw3Kv9J" * 4
_ENDINGS = (_REST_OF_A_SECRET, f"{_REST_OF_A_SECRET}@host")
_CHARACTERS = 100


def shown_title(title: str) -> str:
    if len(title.encode(errors="replace")) in _CUT_AT_BYTES:
        title = _without_cut_secret(title)
    return excerpt(" ".join(title.split()), _CHARACTERS)


def _without_cut_secret(title: str) -> str:
    """Its last word is masked if it would be a secret had it gone on."""
    for ending in _ENDINGS:
        if _REST_OF_A_SECRET not in (masked := redact(title + ending)):
            return masked.removesuffix("@host")
    return title
