"""Finding a real credential in a file whose name does not give it away, such as `wp-config.php`.

Redaction masks whatever may be a secret. Here a false alarm costs a review, so a stock value such as `postgres`, a
template and a test's made-up key do not count.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from dsh_reins import secret

_MAX_PLACES = 50
_MADE_UP_FILE = re.compile(
    r"(?:^|[/._-])(?:tests?|specs?|testdata|fixtures?|mocks?|examples?|samples?|templates?|lock)[/._-]"
    r"|\.(?:example|sample|template|dist|lock|sum|map|svg|po|snap|min\.js)$"
)
_PLAIN_SETTINGS = re.compile(r"\.(?:ya?ml|ini|conf|cfg|cnf|properties|toml|xml|config)$|/\.\w+rc$")
_NAMED_AS_SETTINGS = re.compile(r"(?:config|settings|secret|credential|database|conf\b|\bdb\b|\benv\b|/local\.)[^/]*$")
_LABELLED = re.compile(
    rf"""{secret.LABEL_ENDING}(?P<sign>["'\]]{{0,2}}[ \t]{{0,40}}(?:=>|:=|[=:>])|["'],)[ \t]{{0,40}}"""
    r"""(?:["'](?P<quoted>[!#-&(-~]{6,200})["']|(?P<bare>[!#-&(-;=?-~]{6,200})(?=[ \t]*(?:$|#|<)))""",
    re.IGNORECASE | re.MULTILINE,
)
_NAME_BEFORE = re.compile(r"[\w.-]*$")
_FIRST_ARGUMENT = re.compile(r"""\(\s*["'][\w.-]*$""")
_IN_URL = re.compile(r"://[^\s/:@]{0,64}:([^\s/@]{6,200})@(?!localhost|127\.)")
_STAND_IN = re.compile(
    r"(?i)example|change.?me|insecure|your[-_]|placeholder|xxxx|[-_]here$|^[./~<%{\[^]|\$[{(]|\{\w*\}"
)
_ONLY_A_NAME = re.compile(r"(?i)[^\d]*(?:password|secret|key|token)[^\d]*|(?:dev|test|local)[\w-]*|[A-Za-z]+\W?")
_KEY_BODY = re.compile(r"[A-Za-z0-9+/]{40}")


@lru_cache(maxsize=4096)
def is_settings_file(local_path: str) -> bool:
    """`local_path` counts from the workspace, here and below."""
    path = local_path.lower()
    return bool(_PLAIN_SETTINGS.search(path) or _NAMED_AS_SETTINGS.search(path)) and not is_made_up(path)


def is_made_up(local_path: str) -> bool:
    return bool(_MADE_UP_FILE.search(local_path.lower()))


def secret_lines(local_path: str, text: str) -> str:
    """The lines that hold a credential."""
    places = islice(_places(local_path, text), _MAX_PLACES)
    spans = ((text.rfind("\n", 0, at) + 1, text.find("\n", at)) for at in places)
    return "\n".join(text[start : end if end >= 0 else None] for start, end in dict.fromkeys(spans))


def _places(local_path: str, text: str) -> Iterator[int]:
    for found in secret.TOKEN_SHAPES.finditer(text):
        token = found[0]
        if _KEY_BODY.search(token) if token.startswith("-") else _is_generated(token):
            yield found.start()
    for found in _IN_URL.finditer(text):
        if _is_chosen(found[1]):
            yield found.start()
    is_settings, takes_bare = is_settings_file(local_path), bool(_PLAIN_SETTINGS.search(local_path.lower()))
    for found in _LABELLED.finditer(text):
        value = found["quoted"] or (found["bare"] if takes_bare else "")
        label = _label(text[max(0, found.start() - 60) : found.start("sign")], found["sign"])
        is_password = label == "password" and is_settings and _is_chosen(value)
        if is_password or (label in ("password", "token") and _is_generated(value)):
            yield found.start()


def _label(before: str, sign: str) -> secret.Label:
    if sign.endswith(",") and not _FIRST_ARGUMENT.search(before):
        return ""  # A list of words, and no `define('DB_PASSWORD', …)`.
    name = _NAME_BEFORE.search(before)
    return secret.label_of(name[0] if name else "")


def _is_generated(value: str) -> bool:
    has_digit = any(map(str.isdigit, value))
    return len(value) >= 16 and has_digit and secret.looks_random(value) and not _STAND_IN.search(value)


def _is_chosen(value: str) -> bool:
    """Whether a person may have picked this as a password."""
    if secret.is_placeholder(value) or _STAND_IN.search(value) or _ONLY_A_NAME.fullmatch(value):
        return False
    return any(map(str.isalpha, value))
