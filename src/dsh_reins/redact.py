"""Removing secrets from text. Redact first, then cut: half a secret no longer looks like one.

`secret.py` says what a secret is. This finds the places where text gives one, and tells them from prose and code.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from dsh_reins import secret
from dsh_reins.secret import LABEL_ENDING, LABEL_WORDS

MASK = "[redacted]"

_JUDGED_CHARS = 200
_VALUE = r"""\\?(?:"(?>(?:[^"\\\n]|\\.)*)"?|'[^'\n]*+'?|[^\s"'&;|,)}<>，。；]++)"""
_SAME_COMMAND = r"[^\n|;&]{0,300}?"
_NAME_SO_FAR = re.compile(r"[\w./\\-]*", re.ASCII)
_UNQUOTED = re.compile(r"""\\?"((?:[^"\\]|\\[^"])*)(?:\\?")?|'([^']*)'?""")
_CODE = re.compile(
    r"[A-Za-z_]+(?:\.[A-Za-z_]+)*[(\[][A-Za-z_.(\[\]]*|await|async|new|void|lambda|function"
    r"|(?:self|this|cls|args|opts|options|config|conf|cfg|settings|props|params|req|request|res|response|data|user|form"
    r"|ctx|env|os|process|import|secrets|vars?|inputs)(?:\.[A-Za-z_]\w*)+!?"
)
_EXPRESSION = re.compile(
    r"""[A-Za-z_][\w.]*+(?:\([\w.]*+[),"'(](?![\w!])|\([a-z_]++=|\[[\w"':-]*+\](?!\w))|[(\[][A-Za-z_.]++[ ,)\]]|`\$\{"""
)
_STRING_GOES_ON = re.compile(r" ?[+%,] |\)(?!\S)")  # As in `"token=" + value`, where the quote ends a string.
_TYPE_NAME = re.compile(r"Secret(?:Str|Bytes|String)|Token|Password|Credentials?")
_IDENTIFIER = re.compile(r"[A-Za-z_]+(?:[._][A-Za-z_]+)+|[a-z]+(?:[A-Z][a-z]+)+")
_FILE_PATH = re.compile(r"(?:~|\.\.?)?/[\w./-]+")
_SENTENCE_WORD = re.compile(
    r"a|an|the|it|its|is|are|was|be|to|of|in|for|from|with|and|or|if|as|at|by|not|this|that|these|we|you|your|i|they"
    r"|must|should|can|cannot|will|may|do|does|don|has|have|please|too|use|see|add|fix|set|enter|only|never|when"
    r"|flag|option|argument|field|value|authentication|authorization|incorrect|wrong|changed?|reset",
    re.IGNORECASE,
)
_MORE_WORDS = re.compile(r"[,']? ?[A-Za-z]+(?![\w=:])")
_OBJECT_OF_A_VERB = re.compile(r" (?:the|it|them|an?|your|this)\b")
_OPAQUE = re.compile(r"(?=[A-Za-z]*+\d)(?=\d*+[A-Za-z])[A-Za-z\d]{12}")
_PUBLIC_KEY_ID = re.compile(r"(?:0x)?[0-9A-F]{8,40}!?|(?:key::)?ssh-.*")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class _Found(NamedTuple):
    """A place where a secret may stand."""

    name: str
    """With any path that it ends, as in `src/auth`."""
    sign: str
    """What lies between the name and the value."""
    value: str
    is_quoted: bool
    after: str


def _any_value(found: _Found) -> bool:
    return True


def _random_value(found: _Found) -> bool:
    return secret.looks_random(found.value)


def _opaque_value(found: _Found) -> bool:
    return secret.looks_random(found.value) and bool(_OPAQUE.search(found.value)) and not found.after.startswith("(")


def _header_value(found: _Found) -> bool:
    """`Bearer …`, `name=…` or one opaque word, but not a sentence about cookies."""
    first, _, rest = found.value.partition(" ")
    if first.lower() in ("basic", "bearer", "token", "digest", "bot", "apikey") and rest:
        return not secret.is_placeholder(rest.strip())
    if _CODE.fullmatch(first.rstrip(",)")):
        return False
    return "=" in first or not rest or any(map(secret.looks_random, found.value.split()[:2]))


def _bearer_value(found: _Found) -> bool:
    word = found.value.rstrip(".")
    is_prose = word.isalpha() and word.islower() and len(word) < 16 and _MORE_WORDS.match(found.after)
    return not (is_prose or _SENTENCE_WORD.fullmatch(word) or word.startswith("credential"))


def _labelled_value(found: _Found) -> bool:
    """The weaker the name, the more the value must look like a secret."""
    folder, _, name = found.name.replace("\\", "/").rpartition("/")
    label, value = secret.label_of(name), found.value
    if not label or name.startswith("--no-") or (name.lower().endswith("signingkey") and _PUBLIC_KEY_ID.match(value)):
        return False
    is_setting = found.is_quoted or name.startswith("-") or (name.isupper() and found.sign == "=")
    if _STRING_GOES_ON.match(value) if found.is_quoted else not is_setting and _reads_as_code(found):
        return False
    if not found.is_quoted and "=" not in found.sign and not any(map(str.isascii, value)):
        return False  # Chinese goes on after a colon with no space.
    if secret.looks_random(value):
        return True
    is_path = bool(folder.strip("/")) and ":" in found.sign
    if label == "key" or is_path or _FILE_PATH.fullmatch(value) or _reads_as_prose(found, label):
        return False
    if label == "token" and value.isdigit():
        return len(value) > 5
    return is_setting or not _names_a_variable(found, label)


def _reads_as_code(found: _Found) -> bool:
    is_spaced = found.sign.endswith(" ") and found.sign.strip() != ""
    if found.sign == ": " and _TYPE_NAME.fullmatch(found.value):
        return True
    return bool(_CODE.fullmatch(found.value) or (is_spaced and _EXPRESSION.match(found.value + found.after)))


def _reads_as_prose(found: _Found, label: secret.Label) -> bool:
    if found.is_quoted or "=" in found.sign:
        return False
    goes_on = bool(_MORE_WORDS.match(found.after))
    if _SENTENCE_WORD.fullmatch(found.value.rstrip(".")) or (found.name == "PASS" and ":" in found.sign):
        return True
    if not found.value.isalpha() or found.name.startswith("-"):
        return False
    is_verb = ":" in found.sign and bool(_OBJECT_OF_A_VERB.match(found.after))
    return is_verb or (label == "token" and goes_on and (":" in found.sign or found.name == "token"))


def _names_a_variable(found: _Found, label: secret.Label) -> bool:
    """As in `token = next_token` and `connect(password=password)`."""
    is_code = found.sign == " = " or found.after.startswith((",", ")"))
    last_word = re.split(r"[_.-]", found.name)[-1].lower()
    if is_code and found.value.lower().endswith(last_word) and found.value.replace("_", "").isalpha():
        return True
    return is_code and label == "token" and bool(_IDENTIFIER.fullmatch(found.value))


class _Carrier(NamedTuple):
    """One way in which text gives a secret. Every repeat is bounded or possessive, so the cost is linear."""

    words: tuple[str, ...]
    """Any match has one of these. They spare most text the pattern, and most commands its compilation."""
    lead: str
    """What comes before the value. Its group, if it has one, is the sign that follows a name."""
    value: str = _VALUE
    is_secret: Callable[[_Found], bool] = _any_value


# Code and prose are full of `=>` and 是, so these count only before a quoted value, or a word with a digit in it.
_GIVEN = (
    r"""(?:(?::=|=>|: ?[\w\[\]]{1,30}+ ?=)(?= ?["'])"""
    r"|(?<=[码钥令牌])[是为][:：]?(?= ?(?=[!-~]{0,64}\d)[!-~]{6})|[=:：])"
)
# XML, SQL, tables, calls and sentences each join a name to its value in their own way. So any punctuation will do,
# where the name is beyond doubt and a machine made the value.
_NEAR_A_LABEL = (
    r"(?=[apsti密令])(?:pass(?:word|wd|phrase)|secret|token|(?:api|access|secret|private)[ _-]?keys?|密[码钥]|令牌"
    r"|identified by)(?-i:\d{1,2}|_(?!ID|SHA|HASH|NAME|FILE|PATH)[A-Z\d]{1,12})?"
    r"""(?>(?:\s{1,20}+value\b|[ \t"'`*|:：=>,(\[\]]|\b(?:is|was)\b){1,40})"""
)
_CARRIERS = (
    _Carrier(("://",), r"://[^\s/:@]{0,256}+:(?!\d{2,5}\?\w++=)", r"[^\s/]{1,512}(?=@)"),
    _Carrier(("://",), r"://(?=[\w-]{20,512}+@)", r"[\w-]++"),
    _Carrier(
        ("authorization", "cookie"),
        r"(?:authorization|cookie)[\"']?[ \t]?[:=][ \t]?[\"']?",
        r"[^\"'\n]++",
        _header_value,
    ),
    _Carrier(("bearer",), r"\bbearer[ \t]", r"[\w.~+/=-]{8,}+", _bearer_value),
    _Carrier(
        LABEL_WORDS, rf"{LABEL_ENDING}(\\?[\"']?[ \t]{{0,4}}+{_GIVEN}[ \t]{{0,4}}+)(?![=:])", _VALUE, _labelled_value
    ),
    _Carrier(LABEL_WORDS, rf"-(?<![\w-]-)-?[\w-]{{0,40}}?{LABEL_ENDING}([ \t]++)(?!-)", _VALUE, _labelled_value),
    _Carrier(("set",), rf"\b(?:set|setx|setenv)[ \t][\w.:/-]{{0,80}}?{LABEL_ENDING}([ \t]++)", _VALUE, _labelled_value),
    _Carrier((*LABEL_WORDS, "identified"), _NEAR_A_LABEL, r"[A-Za-z\d][A-Za-z\d_+/.~-]{15,}+=*+", _opaque_value),
    _Carrier(("?", "&"), r"[?&](?:sig|signature|code)=", _VALUE, _random_value),
    _Carrier(("curl", "wget"), rf"\b(?:curl|wget)\b{_SAME_COMMAND}[ \t](?:-u|--user)[ \t=]?[\"']?[^\s:]{{0,128}}+:"),
    _Carrier(("mysql", "mariadb"), rf"\b(?:mysql\w{{0,8}}|mariadb)\b{_SAME_COMMAND}[ \t](?-i:-p)(?=\S)"),
    _Carrier(
        ("sshpass", "login", "mongo"),
        rf"\b(?:sshpass|(?:docker|podman|az) login|mongo(?:sh|dump|restore)(?= ))\b{_SAME_COMMAND}[ \t](?-i:-p)[ \t]?",
    ),
    _Carrier(("sqlcmd", "zip"), rf"\b(?:sqlcmd|(?<![\w.])(?:un)?zip)\b{_SAME_COMMAND}[ \t](?-i:-P)[ \t]"),
    _Carrier(
        ("-stdin", "--with-token"),
        r"\becho[ \t](?:-n[ \t])?(?=\S{1,200}+ ?\|[^\n|]{0,200}?(?:password-stdin|--with-token))",
    ),
    _Carrier(("secret set",), rf"\bgh secret set\b{_SAME_COMMAND}[ \t](?:-b|--body)[ \t=]"),
    _Carrier(("/bot",), r"/bot\d{6,12}+:", r"[\w-]{30,}+"),
    _Carrier(
        ("hook",), r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks|/bot/v2/hook)/", r"[\w/-]{16,}+"
    ),
    _Carrier(("redis-cli",), rf"\bredis-cli\b{_SAME_COMMAND}[ \t]-a[ \t]"),
)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def _found(text: str, lead: re.Match[str], value: re.Match[str]) -> _Found:
    name, sign = "", ""
    if lead.lastindex:
        before = text[max(0, lead.start(1) - 80) : lead.start(1)]
        spelled = _NAME_SO_FAR.match(before[::-1])
        name, sign = (spelled and spelled[0][::-1]) or before[-2:], lead[1]
    quoted = _UNQUOTED.match(value[0])
    inner = quoted[quoted.lastindex or 0] if quoted else value[0]
    return _Found(name, sign, inner, bool(quoted), text[value.end() : value.end() + 40])


def _masked(text: str, carrier: _Carrier) -> str:
    """A value that stays is searched too: it may give a secret of its own."""
    pieces, done, values = [], 0, _compiled(carrier.value)
    for lead in _compiled(carrier.lead).finditer(text):
        start = lead.end()
        if start < done or not (value := values.match(text, start, start + 3 * _JUDGED_CHARS)):
            continue
        found = _found(text, lead, value)
        if len(found.value) > _JUDGED_CHARS or (not secret.is_placeholder(found.value) and carrier.is_secret(found)):
            pieces += [text[done:start], MASK]
            done = (values.match(text, start) or value).end()
    return "".join(pieces) + text[done:]


def redact(text: str) -> str:
    text = secret.TOKEN_SHAPES.sub(MASK, text)
    lowered = text.lower()
    for carrier in _CARRIERS:
        if any(map(lowered.__contains__, carrier.words)):
            text = _masked(text, carrier)
    return text


def holds_secret(text: str) -> bool:
    return redact(text) != text


def excerpt(text: str, limit: int) -> str:
    """Redacted, printable text of at most `limit` characters."""
    text = printable(redact(text).replace("\r\n", "\n"))
    return text if len(text) <= limit else text[: limit - 1] + "…"


def printable(text: str) -> str:
    """Text with terminal escapes and direction overrides spelled out. Newlines and tabs stay."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
