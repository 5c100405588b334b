"""Removing secrets from text. Redact first, then cut: half a secret no longer looks like one."""

import re
from functools import cache

MASK = "[redacted]"

_NAME = (
    r"(?=[acek-mpst密口令])"  # Most places are ruled out by their first letter.
    r"(?:pass(?:word|wd|phrase)|(?<![a-z])pass|(?<=[_;-])pwd|secret|token|credentials?|cookie|(?<![a-z])auth"
    r"|(?:api|access|private|secret|account|signing|encryption|master|license)[_-]?key|(?<=[_-])key|密码|密钥|口令|令牌)"
)
_VALUE = r"""(?:"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|[^\s"'&;|,)}<>，。；]++)"""
# Code and prose are full of `=>` and 是, so these count only before a quoted value, or a word with a digit in it.
_GIVEN = r"""(?:(?::=|=>)(?= ?["'])|(?<=[码钥令牌])[是为][:：]?(?= ?(?=[!-~]{0,64}\d)[!-~]{6})|[=:：])"""

_NAMES = ("pass", "pwd", "secret", "token", "credential", "cookie", "auth", "key", "密", "令")
_SAME_COMMAND = r"[^\n|;&]{0,300}?"

# Words, one of which any match must contain, and a pattern. The words spare most text the pattern, and most commands
# its compilation. Group 1 stays and the rest of the match goes. Every repeat is bounded or possessive, so the cost is
# linear.
_LABELLED = (
    (("://",), r"(://[^\s/:@]{0,256}+:)[^\s/]{1,512}(?=@)"),
    (("://",), r"(://)[\w-]{20,512}+(?=@)"),
    (("authorization", "cookie"), r"((?:authorization|cookie)[\"']?[ \t]?[:=][ \t]?[\"']?)[^\"'\n]++"),
    (("bearer",), r"(\bbearer[ \t])[\w.~+/=-]{8,}+"),
    (_NAMES, rf"({_NAME}(?:[_-](?:id|value|base))?\\?[\"']?[ \t]{{0,4}}+{_GIVEN}[ \t]{{0,4}}+)(?![=:])\\?{_VALUE}"),
    (_NAMES, rf"(-(?<![\w-]-)-?[\w-]{{0,40}}?{_NAME}[ \t]++)(?!-){_VALUE}"),
    (("set",), rf"(\b(?:set|setx|setenv)[ \t][\w.:/-]{{0,80}}?{_NAME}[ \t]++){_VALUE}"),
    (("?", "&"), rf"([?&](?:key|sig|signature|code)=){_VALUE}"),
    (("curl", "wget"), rf"(\b(?:curl|wget)\b{_SAME_COMMAND}[ \t](?:-u|--user)[ \t=]?[\"']?[^\s:]{{0,128}}+:){_VALUE}"),
    (("mysql", "mariadb"), rf"(\b(?:mysql\w{{0,8}}|mariadb)\b{_SAME_COMMAND}[ \t](?-i:-p))(?=\S){_VALUE}"),
    (("sshpass", "login"), rf"(\b(?:sshpass|(?:docker|podman|az) login)\b{_SAME_COMMAND}[ \t](?-i:-p)[ \t]?){_VALUE}"),
    (("hook",), r"((?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks|/bot/v2/hook)/)[\w/-]{16,}+"),
    (("redis-cli",), rf"(\bredis-cli\b{_SAME_COMMAND}[ \t]-a[ \t]){_VALUE}"),
)
_SHAPED = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^-]++|-(?!----END))*+(?:-----END [A-Z ]{0,50}-----)?"
    r"|(?=[srgnhxpALe])(?:(?<![A-Za-z0-9_-])|(?<=\\[nrt]))(?:"  # In JSON, a line begins after the letter of its `\n`.
    r"(?:sk|rk)[-_][\w-]{16,}+|(?:gh[pousr]|github_pat|npm|hf)_\w{20,}+|(?:glpat|xox[abeprs]|pypi)-[\w-]{16,}+"
    r"|(?:AKIA|ASIA|LTAI)[A-Za-z0-9]{12,}+|AIza[\w-]{30,}+|eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)",
    re.ASCII,
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def _masked(match: re.Match[str]) -> str:
    return match[1] + MASK


def redact(text: str) -> str:
    text = _SHAPED.sub(MASK, text)
    lowered = text.lower()
    for words, pattern in _LABELLED:
        if any(map(lowered.__contains__, words)):
            text = _compiled(pattern).sub(_masked, text)
    return text


def excerpt(text: str, limit: int) -> str:
    """Redacted, printable text of at most `limit` characters."""
    text = printable(redact(text).replace("\r\n", "\n"))
    return text if len(text) <= limit else text[: limit - 1] + "…"


def printable(text: str) -> str:
    """Text with terminal escapes and direction overrides spelled out. Newlines and tabs stay."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
