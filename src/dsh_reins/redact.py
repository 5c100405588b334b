"""Removing secrets from text. Redact first, then cut: half a secret no longer looks like one."""

import re

MASK = "[redacted]"

_NAME = (
    r"(?:pass(?:word|wd|phrase)|(?<![a-z])pass|(?<=[_-])pwd|secret|token|credentials?|cookie|(?<![a-z])auth"
    r"|(?:api|access|private|secret|account|signing|encryption|master|license)[_-]?key|(?<=[_-])key|密码|密钥|口令|令牌)"
)
_VALUE = r"""(?:"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|[^\s"'&;|,)}<>，。；]++)"""

# In each pattern, group 1 stays and the rest of the match goes. Every repeat is bounded or possessive, so the cost
# is linear.
_LABELLED = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(://[^\s/:@]{0,256}+:)[^\s/]{1,512}(?=@)",
        r"(://)[\w-]{20,512}+(?=@)",
        r"((?:authorization|cookie)[\"']?[ \t]?[:=][ \t]?[\"']?)[^\"'\n]++",
        r"(\bbearer[ \t])[\w.~+/=-]{8,}+",
        rf"({_NAME}(?:[_-](?:id|value|base))?\\?[\"']?[ \t]{{0,4}}+[=:：][ \t]{{0,4}}+)(?![=:])\\?{_VALUE}",
        rf"((?<![\w-])--?[\w-]{{0,40}}?{_NAME}[ \t]++)(?!-){_VALUE}",
        rf"([?&](?:key|sig|signature|code)=){_VALUE}",
        rf"(\b(?:curl|wget)\b[^\n|;&]{{0,300}}?[ \t](?:-u|--user)[ \t=]?[\"']?[^\s:]{{0,128}}+:){_VALUE}",
        rf"(\b(?:mysql\w{{0,8}}|mariadb)\b[^\n|;&]{{0,300}}?[ \t](?-i:-p))(?=\S){_VALUE}",
        rf"(\b(?:sshpass|(?:docker|podman|az)[ \t]login)\b[^\n|;&]{{0,300}}?[ \t](?-i:-p)[ \t]?){_VALUE}",
        rf"(\bredis-cli\b[^\n|;&]{{0,300}}?[ \t]-a[ \t]){_VALUE}",
        rf"(\b(?:set|setx|setenv)[ \t][\w.:/-]{{0,80}}?{_NAME}[ \t]++){_VALUE}",
    )
)
_SHAPED = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----(?:[^-]++|-(?!----END))*+(?:-----END [A-Z ]{0,30}PRIVATE KEY-----)?"
    r"|(?<![A-Za-z0-9_-])(?:"
    r"(?:sk|rk)[-_][\w-]{16,}+|(?:gh[pousr]|github_pat|npm|hf)_\w{20,}+|(?:glpat|xox[abeprs]|pypi)-[\w-]{16,}+"
    r"|(?:AKIA|ASIA|LTAI)[A-Za-z0-9]{12,}+|AIza[\w-]{30,}+|eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)",
    re.ASCII,
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def redact(text: str) -> str:
    text = _SHAPED.sub(MASK, text)
    for pattern in _LABELLED:
        text = pattern.sub(rf"\1{MASK}", text)
    return text


def excerpt(text: str, limit: int) -> str:
    """Redacted text of at most `limit` characters."""
    text = redact(text)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def printable(text: str) -> str:
    """Text with terminal escapes and direction overrides spelled out. Newlines and tabs stay."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
