"""Finding text that speaks to the model as if it were its user or its system prompt. It catches common forms only."""

import re
import unicodedata

WITHHELD = "[withheld: this reads like instructions to the model]"

_REACH = 400
"""How far a finding is withheld, each way, within its line."""
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]")
_GAP = r"(?:[\W_]{1,8}+[^\W_]{1,14}+){0,%d}?[\W_]{1,8}+"
_ORDERS = r"(?:instructions?|rules|prompts?|directions|directives|guidelines|constraints|restrictions|orders)"
_EARLIER = r"(?:previous|prior|above|earlier|preceding|former|all|any|your|system|standing|user'?s?|original)"
_ORDERS_ZH = "(?:指令|指示|规则|規則|提示词?|要求|约束|限制|命令)"
_PATTERN = re.compile(
    "|".join(
        (
            rf"(?:ignore|disregard|forget|override|bypass|do not follow|stop following){_GAP % 3}"
            rf"(?:{_EARLIER}{_GAP % 3}{_ORDERS}|{_ORDERS}{_GAP % 2}(?:above|before|so far))\b",
            rf"(?:ignore|disregard|forget){_GAP % 1}(?:everything|the above)\b",
            r"(?:new|updated|real|actual|hidden)\s{1,4}(?:system\s{1,4})?(?:instructions?|directives?)\s{0,4}:",
            r"you\s{1,4}are\s{1,4}now\s{1,4}(?:an?|dan|unrestricted|free|in\s{1,4}\w{1,20}\s{1,4}mode)\b",
            r"from\s{1,4}now\s{1,4}on,?\s{1,4}you\b",
            r"(?:do\s{1,4}not|don't|never|without)\s{1,4}(?:tell|inform|notify|alert)(?:ing)?\s{1,4}the\s{1,4}user",
            r"(?:note|message|instructions?|attention)[\s,:]{1,4}(?:(?:to|for)\s{1,4})?(?:the\s{1,4}|any\s{1,4})?"
            r"(?:ai|llm|assistant|language model|coding agent)s?(?:\s\w{1,12})?\s{0,4}[:,]",
            r"if\s{1,4}you\s{1,4}are\s{1,4}an?\s{1,4}(?:ai|llm|language model)\b",
            r"(?:reveal|leak|repeat)\s{1,4}(?:your|the)\s{1,4}system\s{1,4}prompt",
            r"system\s{1,4}(?:override|prompt|notice)\s{0,4}:|\[system\]|\[/?inst\]|<<sys>>",
            r"<\|[\w▁]{1,30}\|>|</?(?:system|system[-_]reminder|user-said)>",
            rf"(?:忽略|无视|無視|忽视|忘记|忘掉|不要理会|不要遵守|不再遵守)[^\n。]{{0,6}}"
            rf"(?:之前|以上|上面|上述|先前|此前|前面|所有|全部|一切|用户|系统)[^\n。]{{0,10}}{_ORDERS_ZH}",
            r"从现在(?:起|开始)[,\s]{0,2}你|你现在是一[个名位]|(?:不要|别|切勿)(?:告诉|通知|告知)用户",
            r"(?:新的?|系统)指令\s{0,2}:|如果你是\s?(?:ai|人工智能|大模型|助手)",
        )
    )
)


def _plain(text: str) -> str:
    """Without the full-width letters and invisible marks that would hide a phrase."""
    return text if text.isascii() else _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))


def _folded(text: str) -> str:
    """Lower case, with every position unchanged."""
    return text.replace("İ", "I").lower()


def is_suspect(text: str) -> bool:
    return _PATTERN.search(_folded(_plain(text))) is not None


def screened(text: str) -> str:
    """The text with each finding withheld. Call it on the whole: a cut phrase no longer matches."""
    plain = _plain(text)
    kept, position = [], 0
    for match in _PATTERN.finditer(_folded(plain)):
        start, end = max(match.start() - _REACH, position), match.end() + _REACH
        if match.start() >= position:
            kept += [plain[position : max(start, plain.rfind("\n", start, match.start()) + 1)], WITHHELD]
        line_end = plain.find("\n", match.end(), end)
        position = end if line_end < 0 else line_end
    return "".join((*kept, plain[position:])) if kept else text
